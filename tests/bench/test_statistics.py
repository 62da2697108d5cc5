import random

import pytest

from zxbench import Image, InputError, Variant, Verdict, Workload, plan_cases, run_plan, run_sweep
from zxbench.bench.statistics import paired_ratio


class Turns(Workload):
    """A case of n takes 13 n + 5 T-states."""

    def build(self, settings):
        return Image(0x8000, b"\x10\xfe\xc9")

    def fixed_cases(self):
        return range(1, 8)

    def play(self, program, case):
        return program.call(b=case)

    def judge(self, case, answer):
        return Verdict()


@pytest.fixture(params=["results", "tally"])
def measured(request, tmp_path):
    variant = Variant(Turns())
    if request.param == "tally":
        return run_sweep(variant, tmp_path / "turns.json", workers=1).tally
    return run_plan(variant, plan_cases(variant.workload))


@pytest.mark.parametrize(
    ("percent", "turns"), [(0, 1), (1, 1), (14, 1), (15, 2), (50, 4), (85, 6), (86, 7), (100, 7)]
)
def test_a_percentile_is_the_least_time_that_covers_its_share(measured, percent, turns):
    assert measured.percentile(percent) == 13 * turns + 5


@pytest.mark.parametrize("percent", [-1, 101, float("nan"), "50"])
def test_a_percentile_is_from_0_to_100(measured, percent):
    with pytest.raises(InputError, match="from 0 to 100"):
        measured.percentile(percent)


def test_the_mean_and_the_worst(measured):
    assert (measured.mean_tstates, measured.max_tstates) == (57, 96)


def test_the_interval_is_1_96_standard_errors_each_way():
    chance = random.Random(1)
    ratio = paired_ratio([(1000, 1000 + chance.choice((-100, 100))) for _ in range(400)])
    standard_error = 0.1 / 400**0.5
    assert ratio.low < ratio.value < ratio.high
    assert (ratio.high - ratio.low) / 2 / standard_error == pytest.approx(1.96, abs=0.13)
