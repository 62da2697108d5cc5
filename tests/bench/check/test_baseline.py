import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("project")

BASELINE = Path("zxbench-baseline.json")
OTHER = '\n[programs.other]\nsource = "multiply.asm"\ncases = [{}]\n[programs.multiply.budget]'


def test_a_regression_fails_until_it_is_accepted(cli, edit, failures):
    edit("multiply.asm", "ld d,0", "nop\n ld d,0")
    worst, mean, size = (failure["message"] for failure in failures())
    assert worst == (
        "worst T-states: up from 359 to 363 (+1.11%), past the threshold of 1%; slowest: h=255, e=0"
    )
    assert mean.startswith("mean T-states: up from")
    assert size.startswith("bytes: up from 12 to 13 (+8.33%)")
    assert len(failures("--threshold 2")) == 1
    assert cli("check --threshold 9").status == 0
    assert cli("check --update-baseline").status == 0
    assert cli("check --threshold 0").status == 0


def test_a_gain_passes_with_a_hint(cli, edit):
    edit("multiply.asm", "ld l,d", "ld l,0")
    cli("check --update-baseline")
    edit("multiply.asm", "ld l,0", "ld l,d")
    ran = cli("check")
    assert ran.status == 0
    assert "multiply beats the baseline" in ran.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--seed 5", "seed 0, not 5"),
        ("--cases 21", "cases 26, not 27"),
        ("--option unroll=on", 'option unroll "off", not "on"'),
        ("--no-contended", "contended true, not false"),
        ("--phase 5", "phase [0, 69887], not [5, 5]"),
    ],
)
def test_a_baseline_made_another_way_is_not_compared(cli, failures, flags, cause):
    [failure] = failures(flags)
    assert f"the baseline was made with {cause};" in failure["message"]
    assert cli(f"check {flags} --no-baseline").status == 0


def test_an_edited_case_is_noticed(edit, failures):
    edit("zxbench.toml", "h = 12, e = 11", "h = 11, e = 12")
    assert "made with other cases" in failures()[0]["message"]


def test_a_failing_check_saves_nothing(cli, edit):
    before = BASELINE.read_text()
    edit("zxbench.toml", "bytes = 48", "bytes = 12")
    edit("multiply.asm", "ld d,0", "nop\n ld d,0")
    ran = cli("check --update-baseline")
    assert (ran.status, BASELINE.read_text()) == (1, before)
    assert "was not updated" in ran.err


def test_an_update_touches_only_what_was_run(cli, edit, failures):
    before, config = BASELINE.read_text(), Path("zxbench.toml").read_text()
    edit("zxbench.toml", "\n[programs.multiply.budget]", OTHER)
    assert "no figures for this program" in failures()[0]["message"]
    cli("check --program other --update-baseline")
    assert list(json.loads(BASELINE.read_text())["programs"]) == ["multiply", "other"]
    Path("zxbench.toml").write_text(config)
    cli("check --update-baseline")
    assert BASELINE.read_text() == before


def test_a_missing_baseline_is_an_error_only_if_it_was_named(cli, edit):
    BASELINE.unlink()
    ran = cli("check")
    assert ran.status == 0
    assert "regressions go unseen" in ran.out
    assert cli("check --baseline gone.json").status == 2
    edit("zxbench.toml", "[check]", f'[check]\nbaseline = "{BASELINE}"')
    assert cli("check").status == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{", "<<<<<<< HEAD\n{", "not valid JSON"),
        ('"version": 1', '"version": 2', "reads version 1, not 2"),
        ('"programs"', '"other"', "not a zxbench baseline"),
        ('"bytes": 12', '"bytes": NaN', "figures.bytes: NaN is not a number"),
        ('"bytes": 12,', "", "figures.bytes: it is missing"),
        ('"bytes": 12,', '"bytes": 12, "bytes": 99,', "'bytes' is there twice"),
    ],
)
@pytest.mark.parametrize("flags", ["", "--update-baseline"])
def test_a_damaged_baseline_is_neither_trusted_nor_replaced(cli, edit, old, new, message, flags):
    edit(BASELINE, old, new)
    ran = cli(f"check {flags}")
    assert ran.status == 2
    assert message in ran.err
    assert new in BASELINE.read_text()
