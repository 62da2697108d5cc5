import pytest

from compte import tiny
from compte.rules import Game
from zxbench import Hardware, Variant
from zxbench.machine.timing import Clock
from zxbench.numbers_game.block import Outcome
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.solving import disagreement
from zxbench.numbers_game.workloads import BasicSolver, Z80Solver

QUICK = Hardware(contended=False)
"""For the tests of which steps are taken, and not of when."""

RULE_MATTERS = {
    "reach": Game([2, 4, 9, 25], 19),
    "twins": Game([2, 2, 4, 25], 201),
    "ones": Game([1, 4, 4, 9], 46),
    "halves": Game([2, 2, 4, 9], 55),
    "kinds": Game([1, 3, 3, 3], 44),
    "runs": Game([1, 4, 4, 6], 174),
}


def assert_all_three_agree(game, settings, **basic_only):
    model = tiny.search(game, settings)
    basic = Variant(BasicSolver(SOLVERS["tiny"]), settings | basic_only, QUICK).measure(game)
    assert basic.answer == Outcome(model.answer, True, model.operations)
    z80 = Variant(Z80Solver(SOLVERS["tiny"]), settings, QUICK).measure_counting(game)
    assert (z80.answer.answer, z80.counts["operations"]) == (model.answer, model.operations)


@pytest.mark.parametrize(
    "game",
    [
        Game([100, 2, 5, 9, 8, 4], 100),
        Game([7, 3], 22),
        Game([5, 7, 10], 44),
        Game([2, 30, 100, 7], 13),
        Game([2, 2, 2, 2, 2, 2], 17),
        Game([9, 10, 11, 12], 701),  # Windows start between the rest's two bounds.
    ],
    ids=str,
)
def test_the_three_agree(game):
    assert_all_three_agree(game, {})


def test_the_three_agree_without_a_rule_that_matters(rule):
    game = RULE_MATTERS[rule]
    assert tiny.search(game, {rule: "off"}).operations > tiny.search(game).operations
    assert_all_three_agree(game, {rule: "off"}, arithmetic="rom")


@pytest.mark.parametrize("limit", [15, 50])
def test_a_time_limit_stops_it_on_an_answer_of_the_model(limit):
    game = Game([100, 100, 99, 99, 98, 97], 550)
    measured = Variant(BasicSolver(SOLVERS["tiny"], limit)).measure(game)
    assert not measured.answer.finished
    assert limit - 11 < Clock().seconds(measured.tstates) <= limit
    assert disagreement(measured.answer, tiny.search(game)) is None
