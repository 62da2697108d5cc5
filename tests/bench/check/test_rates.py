"""The gates on the share of optimal answers, at their edges."""

import pytest

from zxbench import (
    Budget,
    Image,
    Plan,
    Variant,
    Verdict,
    Workload,
    check_results,
    run_plan,
    run_sweep,
)


class Turns(Workload):
    """A case of n takes 13 n + 5 T-states."""

    def __init__(self, least=None, losses=None):
        self.budget, self.losses = Budget(optimal_rate=least), losses or {}

    def build(self, settings):
        return Image(0x8000, b"\x10\xfe\xc9")

    def space(self):
        return range(1, 201)

    def play(self, program, case):
        return program.call(b=case)

    def judge(self, case, answer):
        return Verdict(loss=self.losses.get(case, 0))


def results(workload, extremes=(), sample=(1, 2, 3, 10)):
    return run_plan(Variant(workload), Plan(extremes, sample))


@pytest.mark.parametrize(("least", "passes"), [(0.75, True), (0.76, False)])
def test_a_rate_that_equals_its_budget_passes(least, passes):
    assert check_results(results(Turns(least, {2: 1}))).passed is passes


@pytest.mark.parametrize(("least", "passes"), [(0.99, True), (1, False)])
def test_always_optimal_speaks_of_the_fixed_cases_too(least, passes):
    assert check_results(results(Turns(least, {9: 1}), extremes=[9])).passed is passes


def test_every_loss_of_a_proof_is_replayed_if_none_is_allowed(tmp_path):
    workload = Turns(1, {20: 5, 30: 1})
    workload.proof = tmp_path / "turns.json"
    run_sweep(Variant(workload), workload.proof, workers=1)
    del workload.losses[20]
    [failure] = check_results(results(workload)).gates["optimal_rate"]
    assert failure.case == "30"


def test_the_median_is_not_the_mean():
    found = results(Turns())
    assert (found.median_tstates, found.mean_tstates) == (37.5, 57)
