"""Judges a solver's outcome by the referee and the optimal solver."""

from functools import cache, lru_cache
from pathlib import Path

from compte import optimal
from compte.referee import IllegalAnswerError, referee
from compte.rules import TARGETS, Answer, Game
from zxbench.bench.imports import Sources, read_source
from zxbench.bench.workload import Verdict
from zxbench.numbers_game.block import Outcome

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


@cache
def judging_sources() -> Sources:
    """All the code that a verdict rests on. A change to it puts a solver's sweep out of date."""
    folder = Path(optimal.__file__).parent
    files = (folder / f"{name}.py" for name in ("rules", "referee", "optimal", "_tables"))
    return {file: read_source(file) for file in (Path(__file__), *files)}


def _spare_steps(game: Game, answer: Answer) -> int:
    """How much longer an answer with the best gap is than the shortest."""
    return len(answer.steps) - _fewest_steps(game.tiles)[game.target - TARGETS[0]]


@lru_cache(maxsize=256)
def _fewest_steps(tiles: tuple[int, ...]) -> list[int]:
    """For every target at once, because a sweep plays them all with the same tiles."""
    fewest: list[int] = optimal.fewest_steps(tiles, targets=TARGETS).tolist()
    return fewest
