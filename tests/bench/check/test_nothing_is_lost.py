"""No output destroys a user's file, and no update of the baseline undoes another."""

import json
from pathlib import Path

import pytest

from zxbench.project import gate

TWO = 'cases = [{}]\n[programs.g]\nsource = "f.asm"\ncases = [{}]'
OUTPUTS = [
    ("check --junit", "out.xml"),
    ("check --markdown", "out.md"),
    ("compare --markdown", "out.md"),
    ("compare --csv", "out.csv"),
    ("compare --by-case --csv", "out.csv"),
    ("compare --html", "out.html"),
    ("profile --callgrind", "out"),
    ("run f.asm --trace", "out.txt"),
    ("run f.asm --ports", "out.txt"),
    ("run f.asm --png", "out.png"),
    ("run f.asm --wav", "out.wav"),
    ("run f.asm --snapshot", "out.szx"),
    ("run f.asm --snapshot", "out.z80"),
    ("build f.asm -o f.bin --sld", "out.sld"),
]


@pytest.mark.parametrize(("command", "name"), OUTPUTS)
def test_an_output_replaces_only_its_own_kind_or_an_empty_file(cli, routine, command, name):
    routine(" org 32768\n ret", "cases = [{}]")
    Path(name).write_text("# My notes\n")
    ran = cli(f"{command} {name}")
    assert (ran.status, "would be lost" in ran.err) == (2, True)
    assert Path(name).read_text() == "# My notes\n"
    Path(name).write_text("")
    assert [cli(f"{command} {name}").status for _ in range(2)] == [0, 0]


def test_the_report_of_an_error_destroys_nothing_either(cli, routine):
    routine('ret\nincbin "level.dat"', "cases = [{}]")
    Path("level.dat").write_bytes(b"\1\2\3")
    assert cli("check --junit level.dat --program typo").status == 2
    assert Path("level.dat").read_bytes() == b"\1\2\3"


def test_two_updates_at_once_are_both_kept(cli, routine, monkeypatch):
    routine("ret", TWO)
    run_plan = gate.run_plan

    def meanwhile(*arguments, **keywords):
        monkeypatch.setattr(gate, "run_plan", run_plan)
        assert cli("check --program g --update-baseline").status == 0
        return run_plan(*arguments, **keywords)

    monkeypatch.setattr(gate, "run_plan", meanwhile)
    assert cli("check --program f --update-baseline").status == 0
    assert list(json.loads(Path("zxbench-baseline.json").read_text())["programs"]) == ["f", "g"]
    assert list(Path().glob(".zxbench-baseline*")) == []


@pytest.mark.parametrize("flag", ["", "--json", "--markdown -", "--junit -"])
def test_every_report_says_what_the_baseline_does_not_watch(cli, routine, flag):
    routine("ret", TWO)
    assert "regressions go unseen" in cli(f"check {flag}").out
    assert "Warning" not in cli("check --update-baseline").out
    assert "no longer" not in cli(f"check --program f {flag}").out
    routine("ret", "cases = [{}]")
    assert "has g, which is no longer in the project" in cli(f"check {flag}").out
