import random
from pathlib import Path

import pytest

from zxbench.bench.statistics import Ratio, paired_ratio

pytestmark = pytest.mark.usefixtures("project")


def test_the_figures_of_a_whole_space(cli):
    padded, bare = cli("compare --vary padding=on,off --cases 999 --json").records
    expected = {
        "options": {"method": "whole", "padding": "on", "idle": "on"},
        "cases": 100,
        "seed": None,
        "mean_tstates": 21 * 50.5 + 9,
        "median_tstates": 21 * 50.5 + 9,
        "p99_tstates": 21 * 99 + 9,
        "max_tstates": 21 * 100 + 9,
        "within_budget_rate": 0.5,
        "optimal_rate": 1,
        "bytes": 6,
        "stack_bytes": 2,
        "mean_counts": {"steps": 50.5},
        "tstates_per_unit": (21 * 50.5 + 9) / 50.5,
    }
    assert {key: padded[key] for key in expected} == expected
    assert bare["ratio_low"] == bare["ratio"] == (17 * 50.5 + 9) / (21 * 50.5 + 9)


def test_the_seed_alone_picks_the_cases(cli):
    def cases(flags):
        records = cli(f"compare --vary padding --by-case --json {flags}").records
        return [[one["case"] for one in record["by_case"]] for record in records]

    first, second = cases("--seed 1")
    assert first == second == cases("--seed 1 --workers 1")[0] != cases("--seed 2")[0]


def test_pairing_cancels_how_hard_a_case_is():
    assert paired_ratio([(n * n, 2 * n * n) for n in range(1, 30)]) == Ratio(2, 2, 2)
    assert paired_ratio([]) is None


def test_the_interval_mostly_holds_the_true_ratio():
    chance = random.Random(0)
    population = [(n, int(n * chance.uniform(0.5, 2))) for n in range(100, 1000)]
    truth = paired_ratio(population, is_sample=False).value
    ratios = [paired_ratio(chance.choices(population, k=50)) for _ in range(40)]
    assert sum(one.low <= truth <= one.high for one in ratios) >= 34
    assert max(one.high - one.low for one in ratios) < 0.4


def test_a_variant_that_loses_answers_is_never_the_fastest(cli):
    out = cli("compare --vary method=short,whole --case 2 --case 50").out
    assert (
        "! method=short loses 1 of 2 answers. Case 50: 44 from the best, where method=whole" in out
    )
    assert "Fastest that loses no answers: method=whole" in out
    replay = out.partition("replay: zxbench ")[2].splitlines()[0]
    assert "50: passes, but 44 from the best" in cli(replay).out


def test_a_fixed_case_can_be_the_counter_example(cli):
    with Path("count.py").open("a") as file:
        file.write("    def fixed_cases(self): return [200]\n")
        file.write("    def random_cases(self, count, seed): return [1, 2]\n")
    _, short = cli("compare --vary method=whole,short --json").records
    assert (short["optimal_rate"], short["lost"], short["counter_example"]) == (1, 1, "200")


def test_a_crash_is_not_a_quick_run(cli):
    _, crash = cli("compare --vary method=whole,crash --case 1 --case 9 --json").records
    assert (crash["wrong"], crash["optimal_rate"], crash["within_budget_rate"]) == (1, 0.5, 0.5)
    assert crash["mean_tstates"] == crash["max_tstates"] == 49


def test_variants_that_always_crash_are_given_up_and_still_reported(cli):
    ran = cli(
        "compare --option method=crash --vary padding --html page.html --csv out.csv --by-case"
    )
    assert ran.status == 0
    assert "and was then given up" in ran.out
    assert "none is called the fastest" in ran.out


@pytest.mark.parametrize(
    ("flags", "labels"),
    [
        ("", ["default"]),
        ("--each-off", ["default", "padding=off", "idle=off"]),
        ("--option idle=off --vary padding", ["padding=on idle=off", "padding=off idle=off"]),
        (
            "--vary method=whole,short --vary padding=on,off",
            [f"method={m} padding={p}" for m in ("whole", "short") for p in ("on", "off")],
        ),
    ],
)
def test_the_variants_that_flags_ask_for(cli, flags, labels):
    assert [one["variant"] for one in cli(f"compare {flags} --json").records] == labels


def test_the_same_bytes_get_a_warning(cli):
    warnings = cli("compare --each-off").err.splitlines()
    assert len(warnings) == 1
    assert warnings[0].startswith("warning: idle=off builds to the same bytes as default")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--vary paddin=on,off", "did you mean 'padding'?"),
        ("--vary padding=on,", "option padding cannot be ''"),
        ("--vary padding=on --vary padding=off", "given twice"),
        ("--vary padding --option padding=on", "given twice"),
        (
            "--each-off --option padding=off --option idle=off",
            "no option of count can be turned off",
        ),
        ("--solver classic --vary cap", "compare at most 256"),
        ("--cases -1", "--cases"),
        ("--cases 0", "no cases to run"),
        ("--csv out --html out", "--csv and --html would both write to out"),
    ],
)
def test_bad_flags_are_refused(cli, flags, message):
    ran = cli(f"compare {flags}")
    assert ran.status == 2
    assert message in ran.err


def test_a_bundled_solver_and_its_lossy_rule(cli):
    game = "100 10 5 1 4 7 939"
    sound, lossy = cli(
        f"compare --solver classic --vary cut=last,all --case '{game}' --json"
    ).records
    assert (sound["optimal_rate"], sound["counter_example"]) == (1, None)
    assert (lossy["optimal_rate"], lossy["counter_example"]) == (0, game)
