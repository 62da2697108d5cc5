import json
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest
import reference
from workload import RULES, Berger, Rounds

SIX_PLAYERS = ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"]

# The rules that are on, by number: (calls, rounds listed) for 4, 6 and 8 players.
SEARCHES = {
    (): [(65, 24), (1957, 720), (109_601, 40_320)],
    (1,): [(33, 6), (550, 90), (16_201, 2520)],
    (2,): [(46, 12), (780, 120), (21_651, 1680)],
    (3,): [(19, 6), (271, 90), (7365, 2520)],
    (1, 3): [(19, 6), (271, 90), (7365, 2520)],
    (1, 2): [(26, 3), (291, 15), (5140, 105)],
    (2, 3): [(12, 3), (72, 15), (634, 105)],
    (1, 2, 3): [(12, 3), (72, 15), (634, 105)],
}


def zxbench(words, *paths):
    command = [sys.executable, "-m", "zxbench", *words.split(), *paths]
    return subprocess.check_output(command, cwd=Path(__file__).parent, encoding="utf-8")


def written(seats):
    return " ".join(f"{first}-{second}" for first, second in reference.matches(seats))


def test_the_table_for_six(zx):
    assert list(map(written, Berger().play(zx.load("berger.asm"), 6))) == SIX_PLAYERS


@pytest.mark.parametrize("players", range(2, 33))
def test_all_players_meet_once(zx, players):
    table = Berger().play(zx.load("berger.asm"), players)
    everyone = list(range(1, players + players % 2 + 1))
    assert table == reference.berger(players)
    assert all(sorted(seats) == everyone for seats in table)
    met = [tuple(sorted(match)) for seats in table for match in reference.matches(seats)]
    assert sorted(met) == list(combinations(everyone, 2))


@pytest.mark.parametrize("rules", SEARCHES, ids=str)
def test_calls_and_rounds_under_each_choice_of_rules(zx, rules):
    defines = {rule.upper(): int(number in rules) for number, rule in enumerate(RULES, 1)}
    program = zx.load("rounds.asm", defines=defines)
    for players, expected in zip((4, 6, 8), SEARCHES[rules], strict=True):
        calls = []
        program.call("rounds", a=players, watch=("seat_next", calls.append))
        listed = Rounds().play(program, players)
        assert (len(calls), len(listed)) == expected
        assert Rounds().judge(players, listed).fault is None


@pytest.mark.parametrize(("players", "count"), [(2, 1), (10, 945), (12, 10_395)])
def test_all_three_rules_list_each_round_once(zx, players, count):
    listed = Rounds().play(zx.load("rounds.asm"), players)
    assert len(listed) == count
    assert Rounds().judge(players, listed).is_optimal


def test_wrong_and_wasteful_answers_are_noticed():
    assert Berger().judge(2, [(2, 1)]).fault == "round 1 is (2, 1), not (1, 2)"
    assert Rounds().judge(4, [(1, 2, 3, 4), (1, 1, 3, 4)]).fault == "2 missing, 1 illegal"
    assert Rounds().judge(2, [(1, 2), (2, 1)]).loss == 1


@pytest.mark.parametrize("players", [5, 6])
def test_the_berger_prototype(zx, players):
    program = zx.load("berger.bas")
    program.enter(f"CLS : LET n={players}: GO TO 20")
    assert [row.strip() for row in program.spectrum.screen_text()[:5]] == SIX_PLAYERS


@pytest.mark.parametrize("rules", [(1,), (2,), (3,), (1, 2, 3)], ids=str)
def test_the_search_prototype(zx, rules):
    program = zx.load("rounds.bas")
    lower, order, gap = (int(number in rules) for number in (1, 2, 3))
    program.enter(f"LET lower={lower}: LET order={order}: LET gap={gap}: LET n=4: GO TO 30")
    variables = program.spectrum.variables()
    assert (variables["calls"], variables["rounds"]) == SEARCHES[rules][0]


def test_compare_shows_the_same_calls():
    varied = " ".join(f"--vary {rule}" for rule in RULES)
    found = {}
    for line in zxbench(f"compare --program rounds {varied} --case 6 --json").splitlines():
        row = json.loads(line)
        rules = tuple(n for n, rule in enumerate(RULES, 1) if row["options"][rule] == "on")
        found[rules] = (row["mean_counts"]["calls"], row["mean_counts"]["rounds"])
    assert found == {rules: figures[1] for rules, figures in SEARCHES.items()}


def test_the_tape(tmp_path):
    zxbench("build berger.asm show.bas -o", tmp_path / "tournament.tap")
    assert "7  4-8    5-3    6-2    7-1" in zxbench("run --json", tmp_path / "tournament.tap")
