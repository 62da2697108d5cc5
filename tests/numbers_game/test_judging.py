import pytest

from compte.rules import Answer, Game, Step
from zxbench import Verdict, solver_workload
from zxbench.numbers_game.block import Outcome

TILES = [2, 3, 5, 10, 100]
ONE_STEP = Answer(200, (Step(100, "*", 2, 200),))
TWO_STEPS = Answer(200, (Step(5, "-", 3, 2), Step(100, "*", 2, 200)))
THREE_STEPS = Answer(100, (Step(5, "-", 3, 2), Step(100, "*", 2, 200), Step(200, "/", 2, 100)))


@pytest.mark.parametrize(
    ("solver", "target", "answer", "loss"),
    [
        ("fast", 200, ONE_STEP, 0),
        ("fast", 200, TWO_STEPS, 0.1),
        ("fast", 100, THREE_STEPS, 0.3),
        ("fast", 203, TWO_STEPS, 3),
        ("tiny", 200, TWO_STEPS, 0.1),
        ("classic", 200, TWO_STEPS, 0),
    ],
)
def test_spare_steps_are_a_loss_if_the_fewest_are_promised(solver, target, answer, loss):
    verdict = solver_workload(solver).judge(Game(TILES, target), Outcome(answer))
    assert verdict == Verdict(loss=loss)
