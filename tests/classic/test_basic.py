import pytest

from compte import classic
from compte.rules import Game
from zxbench import Hardware, Variant
from zxbench.numbers_game.block import Outcome
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.solving import disagreement
from zxbench.numbers_game.workloads import BasicSolver

# Between them, these feel every rule: 6/3, 4-2, * 1, a product over the cap, a near miss.
THREE_TILES = [Game([6, 1, 3], 13), Game([4, 100, 2], 47), Game([100, 9, 50], 555)]


def assert_follows_model(games, settings, **basic_only):
    variant = Variant(
        BasicSolver(SOLVERS["classic"]), settings | basic_only, Hardware(contended=False)
    )
    for game in games:
        measured, model = variant.measure(game), classic.search(game, settings)
        assert measured.verdict.fault is None
        assert measured.answer == Outcome(model.answer, True, model.operations), game


def test_each_option_value_follows_the_model(settings):
    assert_follows_model(THREE_TILES, settings)


def test_the_roms_arithmetic_gives_the_same():
    assert_follows_model(THREE_TILES, {}, arithmetic="rom")


@pytest.mark.parametrize(
    "game",
    [
        Game([100, 2, 5, 9, 8, 4], 100),
        Game([7, 3], 21),
        Game([2, 7, 1, 10], 997),
        Game([3, 5, 75, 9, 1, 10], 855),
    ],
    ids=str,
)
def test_other_sizes_of_game(game):
    assert classic.search(game).operations <= 4000
    assert_follows_model([game], {})


@pytest.mark.parametrize("settings", [{}, {"divide": "repeated", "sort": "down"}], ids=str)
def test_a_time_limit_stops_it_on_an_answer_of_the_model(settings):
    game = Game([2, 30, 100, 7], 997)
    measured = Variant(BasicSolver(SOLVERS["classic"], 20), settings).measure(game)
    assert not measured.answer.finished
    assert 15 * 3.5e6 < measured.tstates <= 20 * 3.5e6
    assert disagreement(measured.answer, classic.search(game, settings)) is None
