import re

import pytest

from compte import optimal
from compte.referee import referee
from compte.rules import Answer, Game

FAMOUS = [25, 50, 75, 100, 3, 6]


def keys_for(game):
    tiles = "".join(f"{tile}\n" for tile in game.tiles)
    return tiles + "\n" * (len(game.tiles) < 6) + f"{game.target}\n"


def solve(player, game):
    player.press("2")
    player.press(keys_for(game))
    return player.message(), player.row(21)


@pytest.mark.parametrize(
    "game",
    [
        Game(FAMOUS, 952),
        Game(FAMOUS, 340),
        Game([3, 3, 25, 50, 75, 100], 996),
        Game([2, 3, 2, 4, 1, 6], 999),
        Game([100, 100, 99, 98, 97, 100], 1000),
        Game([7, 8], 1),
        Game([11, 13, 17], 500),
    ],
    ids=str,
)
def test_the_best_answer_is_shown(player, game):
    verdict, effort = solve(player, game)

    value, gap = player.steps()[-1].result, optimal.best_gap(game)
    assert player.game() == game
    referee(game, Answer(value, player.steps()))
    assert game.gap(value) == gap
    assert verdict == (f"{value} is {gap} away" if gap else "Spot on: le compte est bon!")
    assert re.fullmatch(r"(Best possible,|Found) in \d+\.\d\d s", effort)
    assert effort.startswith("Found") == (gap == 0)


def test_in_french_one_game_after_another(load):
    player = load()
    player.press("f")
    verdict, effort = solve(player, Game([2, 3], 10))
    assert (verdict, effort) == ("6, à 4 du compte", "Meilleur possible, en 0,02 s")
    player.press(" ")
    assert (player.tiles(), player.target()) == ([None] * 6, None)
    player.press("100 7,,100 ")
    assert (player.message(), player.row(15)) == ("Le compte est bon !", "100")
    player.press("m")
    assert player.sees("1  Jouer")


def test_only_numbers_in_range_can_be_typed(player):
    player.press("2")
    player.press("z\n0a+101\n\n")
    assert player.message() == "Tile 2, from 1 to 100"
    player.press("1000\n\n\n01001")
    assert player.message() == "The target, from 1 to 1000"
    assert player.game() == Game([10, 100], 100)


def test_a_mistake_can_be_taken_back(player):
    player.press("2")
    player.press("25\n57\n\n9{delete}{delete}{delete}")
    assert player.tile_colours()[:3] == ["yellow", "green", "blue"]
    player.press("0\n4\n\n300\n")
    assert player.game() == Game([25, 50, 4], 300)
    assert player.steps()[-1].result == 300


@pytest.mark.parametrize(
    ("solver", "options", "game", "verdict", "effort"),
    [
        ("classic", {"cap": 100}, Game([25, 8], 200), "33 is 167 away", "Best it found"),
        ("descent", {}, Game([1, 2], 999), "No answer", "Nothing found"),
    ],
)
def test_a_solver_that_may_miss_claims_no_more(load, solver, options, game, verdict, effort):
    player = load(solver, **options)
    player.press("e")
    said = solve(player, game)
    assert said[0] == verdict
    assert said[1].startswith(effort)


def test_a_search_that_the_clock_stopped_is_not_called_the_best(player):
    player.press("2")
    player.spectrum.type_keys(keys_for(Game(FAMOUS, 340)))
    player.reach("SOLVER")
    limit = player.image.address("block_limit")
    player.spectrum.memory[limit : limit + 2] = bytes([4, 0])
    player.press("")
    assert player.row(21).startswith("Best it found")


@pytest.mark.parametrize(("keys", "limit", "target"), [("", 45, 952), ("44", 30, 340)])
def test_the_time_shown_is_the_time_taken_within_the_clock(load, keys, limit, target):
    player = load("classic")
    player.press("e{pause}" + keys + "2{pause}")
    player.spectrum.type_keys(keys_for(Game(FAMOUS, target)))
    player.reach("SOLVER")
    seconds = player.reach("say_verdict")
    player.press("")
    assert float(player.row(21).split()[-2]) == pytest.approx(seconds, abs=0.01)
    assert 10 < seconds <= limit
