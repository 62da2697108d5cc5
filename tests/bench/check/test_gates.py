from pathlib import Path

import pytest

from zxbench import Variant, check_results, load_project, plan_cases, run_plan
from zxbench.bench import parallel

pytestmark = pytest.mark.usefixtures("project")

# With h=255 every bit adds: 18 to set up, 8 * 42 - 5 in the loop, 10 to return.
WORST = 359


def test_a_sound_program_passes(cli):
    ran = cli("check")
    assert (ran.status, ran.err) == (0, "")
    assert "20 random cases (seed 0)" in ran.out
    assert "contention modelled" in ran.out
    record = cli("check --json").records[0]
    assert (record["passed"], record["max_tstates"], record["bytes"]) == (True, WORST, 12)


def test_the_mean_is_over_the_random_cases_and_the_worst_over_all(cli, edit):
    edit("zxbench.toml", "h = { from = 0, to = 255 }", "h = [255, 1, 2, 4, 8, 16, 32, 64]")
    record = cli("check --no-baseline --cases 2 --json").records[0]
    assert (record["mean_tstates"], record["max_tstates"]) == (WORST - 7 * 6, WORST)


def test_a_budget_may_be_met_exactly(cli, edit, failures):
    edit("zxbench.toml", "worst_tstates = 400", f"worst_tstates = {WORST}")
    assert cli("check").status == 0
    edit("zxbench.toml", f"= {WORST}", f"= {WORST - 1}")
    [failure] = failures()
    assert failure["message"] == (
        "worst T-states: 359 is 1 over the budget of 358, in case h=255, e=0"
    )
    assert failure["replay"] == "zxbench check --program multiply --case 'h=255, e=0'"


@pytest.mark.parametrize(
    ("old", "new", "gate"),
    [("mean_tstates = 350", "mean_tstates = 300", "mean_tstates"), ("= 48", "= 11", "bytes")],
)
def test_each_budget_is_held(edit, failures, old, new, gate):
    edit("zxbench.toml", old, new)
    assert [failure["gate"] for failure in failures()] == [gate]


def test_a_wrong_answer_fails(edit, failures):
    edit("multiply.asm", "ld b,8", "ld b,7")
    found = failures()
    assert found[0]["message"] == "case h=12, e=11: hl is 66, not 132"
    assert "answers are wrong in all" in found[-1]["message"]


def test_a_program_that_keeps_breaking_down_is_given_up(edit, failures):
    edit("multiply.asm", "ld d,0", "di\n halt")
    found = failures()
    assert "HALT with interrupts disabled" in found[0]["message"]
    assert found[-1]["message"] == "given up after 5 of 26 cases: 5 crashed or hung"


def test_a_replay_keeps_the_flags_that_matter(edit, failures, monkeypatch, tmp_path):
    edit("multiply.asm", "rept 8", "rept 7")
    folder = tmp_path / "else where"
    folder.mkdir()
    monkeypatch.chdir(folder)
    assert failures("--config .. --option unroll=on --contended --no-baseline")[0]["replay"] == (
        "zxbench check --config .. --program multiply --option unroll=on --contended "
        "--case 'h=12, e=11'"
    )


def test_a_case_alone_is_not_held_to_the_mean(cli):
    ran = cli("check --case h=255,e=3")
    assert ran.status == 0
    assert f"h=255, e=3: passes; {WORST} T-states" in ran.out


def test_contention_is_modelled_if_the_program_asks(cli, edit):
    edit("zxbench.toml", "random_cases", "contended = true\nrandom_cases")
    assert "; contention modelled" in cli("check --no-baseline").out


def test_workers_do_not_change_the_results(cli, monkeypatch):
    monkeypatch.setattr(parallel, "_ALONE_SECONDS", 0)
    assert cli("check --json --workers 2") == cli("check --json --workers 1")


def test_the_assemblers_warnings_are_shown(cli, edit):
    edit("multiply.asm", "ld b,8", "ld b,264")
    assert "warning: " in cli("check").err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--case h=1 --seed 2", "--case names the cases"),
        ("--case h=1 --update-baseline", "--case skips the baseline"),
        ("--case nonsense", "write it like 'h=12, e=11'"),
        ("--case H=1,h=2", "h is given twice"),
        ("--case h=256", "256 does not fit in h"),
        ("--no-baseline --update-baseline", "--no-baseline skips the baseline"),
        ("--no-baseline --threshold 5", "cannot be used with --threshold"),
        ("--threshold nan", "give a percentage"),
        ("--json --junit -", "--json and --junit would both write to stdout"),
        ("--solver classic --update-baseline", "give --baseline FILE"),
        ("--option unroll=maybe", "use off or on"),
    ],
)
def test_bad_flags_are_refused(cli, flags, message):
    before = Path("zxbench-baseline.json").read_text()
    ran = cli(f"check {flags}")
    assert ran.status == 2
    assert message in ran.err
    assert Path("zxbench-baseline.json").read_text() == before


def test_a_check_from_python_is_false_when_it_fails(edit):
    def check():
        [workload] = load_project(programs="multiply").workloads
        results = run_plan(Variant(workload), plan_cases(workload), workers=1)
        return check_results(results, baseline="zxbench-baseline.json", threshold_percent=0)

    assert check()
    edit("multiply.asm", "        ret", "        nop\n        ret")
    assert not check()
    assert "past the threshold" in check().gates["baseline"][0].message


@pytest.mark.parametrize("command", ["sweep", "profile"])
def test_a_second_program_is_not_dropped(cli, command):
    ran = cli(f"{command} --program other --program multiply")
    assert (ran.status, "takes one --program" in ran.err) == (2, True)
