import pytest

from zxbench import (
    Variant,
    check_project,
    check_results,
    load_project,
    plan_cases,
    run_plan,
    solver_workload,
)

PROJECT = """
version = 1
[programs.wait]
source = "wait.asm"
inputs = { b = { from = 1, to = 250 } }
random_cases = 3
interrupts = false
proof = "wait.sweep.json"
"""
# Slow for one value only, which neither a corner of the range nor the sample finds.
SOURCE = "ld a,b\ncp 77\nret nz\nturn: djnz turn\nret\n"
SAMPLE_ONLY = "--cases 3"


@pytest.fixture(autouse=True)
def project(tmp_path):
    (tmp_path / "zxbench.toml").write_text(PROJECT)
    (tmp_path / "wait.asm").write_text(SOURCE)


def check(cli, status=0):
    ran = cli(f"check --json {SAMPLE_ONLY}")
    assert ran.status == status
    return ran.records[0]


def test_the_slowest_cases_of_the_sweep_join_the_check(cli):
    assert check(cli, status=1)["max_tstates"] == 22
    cli("sweep")
    assert check(cli)["proof"] == {"current": True, "complete": True, "cases": 250}
    assert check(cli)["slowest_case"] == "b=77"
    assert "of all 250 cases, describes today's bytes." in cli("check").out
    assert cli("check --json").records[0]["cases"] == 250


def test_a_part_is_no_proof(cli, failures):
    cli("sweep --range 0:10")
    [failure] = failures()
    assert "has only 10 of 250 cases; finish it" in failure["message"]


def test_a_proof_of_other_bytes_fails(cli, tmp_path):
    cli("sweep")
    (tmp_path / "wait.asm").write_text(f"nop\n{SOURCE}")
    record = check(cli, status=1)
    assert (record["proof"]["current"], record["slowest_case"]) == (False, "b=77")
    assert "out of date: it was made with a different build" in record["failures"][0]["message"]


def test_an_experiment_with_an_option_needs_no_proof_of_its_own(cli, edit):
    edit("zxbench.toml", "proof =", "options.PAD = [0, 1]\nproof =")
    edit("wait.asm", "ld a,b", "ds PAD\nld a,b")
    cli("sweep")
    ran = cli("check --option PAD=1")
    assert (ran.status, "made with other options" in ran.out) == (0, True)
    assert cli("check --no-contended").status == 0


def test_cases_from_another_space_are_left_out(cli, tmp_path):
    cli("sweep")
    (tmp_path / "zxbench.toml").write_text(PROJECT.replace("250", "50"))
    record = check(cli, status=1)
    assert (record["proof"]["current"], record["max_tstates"]) == (False, 22)


def test_a_fault_that_only_the_sweep_found_fails_the_check(cli, failures, tmp_path):
    (tmp_path / "wait.asm").write_text("ld a,b\ncp 77\nret nz\nld (0),a\nret\n")
    cli("sweep")
    assert [(one["gate"], one["case"]) for one in failures(SAMPLE_ONLY)] == [("answers", "b=77")]


def test_a_missing_proof_fails(cli, failures):
    [failure] = failures()
    assert "wait.sweep.json does not exist" in failure["message"]
    assert "remove the `proof` key" in failure["message"]


def test_only_a_solver_that_was_swept_has_a_proof():
    assert [bool(solver_workload(name).proof) for name in ("descent", "fast")] == [False, True]


def test_a_proof_of_todays_bytes_that_has_failures_fails(cli, edit, failures):
    edit("zxbench.toml", "random_cases = 3", "random_cases = 3\nbudget = { mean_tstates = 23 }")
    cli("sweep")
    [failure] = failures()
    assert failure["gate"] == "proof"
    assert "wait.sweep.json fails: mean T-states: 26 is 3 over" in failure["message"]
    edit("zxbench.toml", "mean_tstates = 23", "mean_tstates = 26")
    assert "has failures" not in cli("check").out
    check(cli)


def test_every_fault_of_a_proof_is_replayed(cli, put, edit, failures):
    put(wait_asm="ld a,b\ncp 40\njr z,bad\ncp 201\nret nz\nbad: ld (0),a\nret")
    cli("sweep")
    edit("wait.asm", "cp 40", "cp 0")
    assert [one["case"] for one in failures(SAMPLE_ONLY)] == ["b=201", None]


def test_python_gives_the_verdict_of_the_command(cli, edit):
    def verdicts():
        workload = load_project().workloads[0]
        results = run_plan(Variant(workload), plan_cases(workload))
        by_parts = check_results(results, baseline="zxbench-baseline.json")
        return cli("check").status == 0, by_parts.passed, check_project(load_project())[0].passed

    cli("sweep")
    cli("check --update-baseline")
    assert verdicts() == (True, True, True)
    edit("wait.asm", "turn: djnz", "turn: nop\ndjnz")
    assert verdicts() == (False, False, False)


def test_a_case_given_by_hand_is_run_alone(cli):
    cli("sweep")
    assert cli("check --case b=3 --json").records[0]["cases"] == 1
