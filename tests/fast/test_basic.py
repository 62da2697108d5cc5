import pytest

from compte import fast
from compte.rules import Game
from zxbench import Variant
from zxbench.numbers_game.block import Outcome
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.solving import disagreement
from zxbench.numbers_game.workloads import BasicSolver, Z80Solver


def assert_all_three_agree(game, settings, **basic_only):
    model = fast.search(game, settings)
    basic = Variant(BasicSolver(SOLVERS["fast"]), settings | basic_only).measure(game)
    assert basic.answer == Outcome(model.answer, True, model.operations)
    assert Variant(Z80Solver(SOLVERS["fast"]), settings).measure(game).answer.answer == model.answer


@pytest.mark.parametrize(
    "game",
    [
        Game([100, 2, 5, 9, 8, 4], 100),
        Game([7, 3], 22),
        Game([5, 7, 10], 44),
        Game([2, 30, 100, 7], 13),
        Game([1, 1, 1, 3, 3, 3], 80),
        Game([100, 100, 100, 100, 100, 100], 550),
    ],
    ids=str,
)
def test_the_three_agree(game):
    assert_all_three_agree(game, {})


@pytest.mark.parametrize("rule", ["reach", "runs", "twins", "ones"])
def test_the_three_agree_without_a_rule_that_matters(rule):
    game = Game([5] * 6, 105) if rule == "runs" else Game([1, 6, 6, 6], 26)
    assert fast.search(game, {rule: "off"}).operations > fast.search(game).operations
    assert_all_three_agree(game, {rule: "off"}, arithmetic="rom")


def test_a_time_limit_stops_it_on_an_answer_of_the_model():
    game = Game([2, 30, 100, 7], 997)
    measured = Variant(BasicSolver(SOLVERS["fast"], 60)).measure(game)
    assert not measured.answer.finished
    assert 40 * 3.5e6 < measured.tstates <= 60 * 3.5e6
    assert disagreement(measured.answer, fast.search(game)) is None
