"""Judges a solver's outcome by the referee and the optimal solver."""

from functools import lru_cache

from compte import optimal
from compte.referee import IllegalAnswerError, referee
from compte.rules import TARGETS, Answer, Game
from zxbench.bench.workload import Verdict
from zxbench.numbers_game.block import Outcome

REVISION = 1
"""Raise this with any change that could alter a verdict, here or in the rules, the referee or the
optimal solver. That puts the solvers' sweeps out of date."""
LOSS_PER_STEP = 0.1
"""For each step too many. Five of them are still a smaller loss than a gap that is 1 too wide."""


def judge(game: Game, outcome: Outcome) -> Verdict:
    """The loss is how much wider the gap is than it need be. No answer counts as reaching 0."""
    if outcome.answer is None:
        return Verdict(loss=max(game.target - optimal.best_gap(game), 1))
    try:
        referee(game, outcome.answer)
    except IllegalAnswerError as error:
        return Verdict(fault=f"illegal answer: {error}")
    return Verdict(loss=game.gap(outcome.answer.value) - optimal.best_gap(game))


def judge_with_steps(game: Game, outcome: Outcome) -> Verdict:
    """For a solver that promises the fewest steps too."""
    verdict = judge(game, outcome)
    if not (verdict.is_optimal and outcome.answer):
        return verdict
    spare = _spare_steps(game, outcome.answer)
    return Verdict(loss=round(spare * LOSS_PER_STEP, 1)) if spare else verdict


def _spare_steps(game: Game, answer: Answer) -> int:
    """How much longer an answer with the best gap is than the shortest."""
    return len(answer.steps) - _fewest_steps(game.tiles)[game.target - TARGETS[0]]


@lru_cache(maxsize=256)
def _fewest_steps(tiles: tuple[int, ...]) -> list[int]:
    """For every target at once, because a sweep plays them all with the same tiles."""
    fewest: list[int] = optimal.fewest_steps(tiles, targets=TARGETS).tolist()
    return fewest
