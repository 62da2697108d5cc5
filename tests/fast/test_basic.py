import pytest

from compte import fast
from compte.fast._search import Searcher
from compte.rules import Game
from zxbench import Hardware, Variant
from zxbench.numbers_game.block import Outcome
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.solving import disagreement
from zxbench.numbers_game.workloads import BasicSolver, Z80Solver

QUICK = Hardware(contended=False)
"""For the tests of which steps are taken, and not of when."""


def assert_all_three_agree(game, settings, **basic_only):
    model = fast.search(game, settings)
    basic = Variant(BasicSolver(SOLVERS["fast"]), settings | basic_only, QUICK).measure(game)
    assert basic.answer == Outcome(model.answer, True, model.operations)
    z80 = Variant(Z80Solver(SOLVERS["fast"]), settings, QUICK).measure_counting(game)
    assert (z80.answer.answer, z80.counts["operations"]) == (model.answer, model.operations)


@pytest.mark.parametrize(
    "game",
    [
        Game([100, 2, 5, 9, 8, 4], 100),
        Game([7, 3], 22),
        Game([5, 7, 10], 44),
        Game([1, 5, 6, 10], 121),
        Game([100, 100, 100, 100, 100, 100], 550),
    ],
    ids=str,
)
def test_the_three_agree(game):
    assert_all_three_agree(game, {})


def test_the_three_agree_after_every_kind_of_split_of_distinct_tiles():
    """Its answer is a later split of three against three, so every stage before has run in full."""
    game = Game([1, 3, 4, 5, 6, 7], 741)
    searcher = Searcher(game, {option.name for option in fast.OPTIONS})
    searcher.search()
    [half] = searcher.best.links
    first_rest = 0b000111
    assert half.part.bit_count() == 3
    assert half.part not in (first_rest, searcher.sets.every_tile ^ first_rest)
    assert_all_three_agree(game, {}, arithmetic="rom")


@pytest.mark.parametrize("rule", ["reach", "runs", "twins", "ones"])
def test_the_three_agree_without_a_rule_that_matters(rule):
    games = {"reach": Game([1, 6, 6, 6], 260), "runs": Game([5] * 5, 104)}
    game = games.get(rule, Game([1, 6, 6, 6], 26))
    assert fast.search(game, {rule: "off"}).operations > fast.search(game).operations
    assert_all_three_agree(game, {rule: "off"}, arithmetic="rom")


def test_the_three_agree_when_the_paired_lists_are_not_kept():
    assert_all_three_agree(Game([1, 6, 6, 6], 26), {"paired": "off"}, arithmetic="rom")


def test_a_time_limit_stops_it_on_an_answer_of_the_model():
    game = Game([2, 30, 100, 7], 997)
    measured = Variant(BasicSolver(SOLVERS["fast"], 60)).measure(game)
    assert not measured.answer.finished
    assert 40 * 3.5e6 < measured.tstates <= 60 * 3.5e6
    assert disagreement(measured.answer, fast.search(game)) is None
