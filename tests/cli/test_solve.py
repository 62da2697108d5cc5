import io
import sys
from dataclasses import replace

import pytest

from compte.model import Search
from compte.rules import Answer
from zxbench.numbers_game import block, solvers

SMALL = "5 7 10 --target 44"
CLASSIC = "--solver classic"


def test_json_has_the_promised_keys(cli):
    ran = cli(f"solve {SMALL} {CLASSIC} --json")
    (record,) = ran.records
    assert (ran.status, ran.err) == (0, "")
    assert record.pop("seconds") == record.pop("tstates") / 3.5e6
    assert record == {
        "tiles": [5, 7, 10],
        "target": 44,
        "solver": "classic",
        "on": "z80",
        "value": 45,
        "gap": 1,
        "steps": [[7, "*", 5, 35], [35, "+", 10, 45]],
        "best_gap": 1,
        "optimal": True,
        "finished": True,
        "contended": True,
        "operations": None,
        "fault": None,
    }


def test_all_three_agree_side_by_side(cli):
    z80, basic, python = cli(f"solve {SMALL} {CLASSIC} --on all --json").records
    assert [record["on"] for record in (z80, basic, python)] == ["z80", "basic", "python"]
    assert z80["steps"] == basic["steps"] == python["steps"]
    assert z80["operations"] == basic["operations"] == python["operations"] == 35
    assert basic["tstates"] > z80["tstates"]
    assert python["tstates"] is python["seconds"] is None

    shown = cli(f"solve {SMALL} {CLASSIC} --on all").out
    assert shown.count("35 + 10 = 45") == 3
    assert f"{z80['tstates']:,}" in shown
    assert "in agreement" in shown
    assert "contention modelled" in shown


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda search: replace(search, operations=24), "35 operations, and the model 24"),
        (lambda search: Search((Answer(10),), 35), "steps differ"),
    ],
)
def test_a_disagreement_exits_1(cli, monkeypatch, spoil, message):
    real = solvers.SOLVERS["classic"]
    spoilt = replace(real, model=lambda *given: spoil(real.model(*given)))
    monkeypatch.setitem(solvers.SOLVERS, "classic", spoilt)
    ran = cli(f"solve {SMALL} {CLASSIC} --on all")
    assert ran.status == 1
    assert message in ran.err
    assert "in agreement" not in ran.out


def test_an_illegal_answer_exits_1(cli, monkeypatch):
    monkeypatch.setattr(block, "unpack_outputs", lambda _: block.Outcome(Answer(45)))
    ran = cli(f"solve {SMALL} --json")
    assert (ran.status, ran.records[0]["optimal"]) == (1, False)
    assert "illegal answer: 45 is not a tile" in ran.err


def test_a_legal_answer_that_is_not_optimal_is_shown_and_exits_0(cli):
    ran = cli(f"solve 6 3 --target 2 {CLASSIC} --option parity=mixed")
    assert ran.status == 0
    assert "not optimal: the best is exact" in ran.out


def test_the_time_limit_applies_to_both_machines(cli):
    ran = cli(f"solve 2 3 2 4 1 6 --target 999 {CLASSIC} --on all --time-limit 5 --json")
    assert ran.status == 0
    assert [record["finished"] for record in ran.records] == [False, False, True]
    assert all(record["seconds"] <= 5 for record in ran.records[:2])


def test_a_faster_clock_takes_fewer_seconds(cli):
    slow, fast = (cli(f"solve {SMALL} --clock {mhz} --json").records[0] for mhz in (3.5, 14))
    assert fast["seconds"] == fast["tstates"] / 14e6 < slow["seconds"] / 3.9


def test_a_long_wait_for_basic_is_announced_first(cli, monkeypatch):
    monkeypatch.setattr(sys.modules["zxbench.cli.solve"], "_LONG_WAIT_SECONDS", 0.01)
    assert "--time-limit" in cli(f"solve {SMALL} {CLASSIC} --on basic").err


def test_games_come_from_a_file_or_stdin(cli, tmp_path, monkeypatch):
    games = b"tiles;target\r\n5;7;10;44\r\n100;2;100\r\n"
    (tmp_path / "games.csv").write_bytes(games)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(games)))
    for source in ("games.csv", "-"):
        assert [r["gap"] for r in cli(f"solve --games {source} --json").records] == [1, 0]
    assert len(cli("solve --games games.csv").out.splitlines()) == 2


@pytest.mark.parametrize("flag", ["--clock 7", "--contended", "--rom nowhere.rom"])
@pytest.mark.parametrize("mode", ["--on python", "--all"])
def test_python_says_which_flags_it_has_no_use_for(cli, mode, flag):
    ran = cli(f"solve {SMALL} {mode} {flag}")
    assert (ran.status, ran.out) == (0, cli(f"solve {SMALL} {mode}").out)
    assert f"ignores {flag.split()[0]}" in ran.err


def test_python_keeps_no_time_limit(cli):
    assert "ignores --time-limit" in cli(f"solve {SMALL} --on python --time-limit 1").err
    assert cli(f"solve {SMALL} --on python --time-limit none").err == ""


def test_all_solutions_and_chains(cli):
    (record,) = cli("solve 25 50 75 100 3 6 --target 952 --all --json").records
    assert (record["count"], len(record["solutions"]), record["gap"]) == (2, 2, 0)
    assert "no exact answer" in cli(f"solve {SMALL} --all").out
    chains = "solve 34 37 57 58 66 82 --target 431 --all --chains"
    assert cli(f"{chains} --json").records[0]["keeps_rules"] == [False] * 4
    assert cli(chains).out.count("breaks the rules") == 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 2 3", "--target"),
        ("1 --target 5", "2 to 6 tiles, not 1"),
        ("1 2 3 4 5 6 7 --target 5", "not 7"),
        ("1 101 --target 5", "tile 101"),
        ("1 x --target 5", "'x'"),
        ("1 2 --target 1001", "target 1001"),
        ("1 2 --target many", "--target"),
        (f"{SMALL} --solver quick", "no solver 'quick'"),
        (f"{SMALL} --on c64", "--on c64"),
        (f"{SMALL} {CLASSIC} --option party=off", "no option 'party'"),
        (f"{SMALL} {CLASSIC} --option cap=65536", "100 to 65535"),
        (f"{SMALL} {CLASSIC} --option cut=some --on python", "last or all or off"),
        (f"{SMALL} {CLASSIC} --option cut", "NAME=VALUE"),
        (f"{SMALL} {CLASSIC} --option cut=all --option cut=off", "both all and off"),
        (f"{SMALL} --option arithmetic=rom", "--on basic"),
        (f"{SMALL} --time-limit 0", "--time-limit"),
        (f"{SMALL} --time-limit nan", "--time-limit"),
        (f"{SMALL} --time-limit 0.001", "one frame"),
        (f"{SMALL} --time-limit 5000", "at most"),
        (f"{SMALL} --clock 0", "MHz"),
        (f"{SMALL} --rom nowhere.rom", "nowhere.rom"),
        (f"{SMALL} --chains", "--all"),
        (f"{SMALL} --games x", "not both"),
        ("--games nowhere.txt", "nowhere.txt"),
        (f"{SMALL} --frobnicate", "--frobnicate"),
    ],
)
def test_bad_input_exits_2_with_one_line(cli, line, cause):
    ran = cli(f"solve {line} --json")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err
