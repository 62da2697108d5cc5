"""The optimal solver, against which every other answer is judged."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from compte._tables import Tiles, makes, results, subsets, values, ways
from compte.decks import DEALT_TARGETS
from compte.rules import TARGETS, Answer, Game, InvalidGameError, Step, checked_tiles

__all__ = ["best_gap", "fewest_steps", "gaps", "nearest_values", "solve"]

# No optimal value is larger: any tile is nearer to any target.
_HORIZON = 2 * TARGETS[-1]
_UNREACHED = 99


def solve(game: Game) -> Answer:
    """An optimal answer in the fewest steps. Of two as short, the one below the target."""
    tiles = tuple(sorted(game.tiles))
    steps_to = _steps_to_each_value(tiles, None)
    value = min(nearest_values(game), key=lambda value: steps_to[value])
    used = next(part for part in subsets(tiles, steps_to[value] + 1) if makes(part, value))
    return Answer(value, tuple(_steps(used, value)))


def best_gap(game: Game) -> int:
    """The smallest gap possible. Further games with the same tiles cost only a look-up."""
    return _gap_list(game.tiles)[game.target - TARGETS[0]]


def nearest_values(game: Game) -> list[int]:
    """What optimal answers reach: the target, or the nearest value on one side or both."""
    steps_to = _steps_to_each_value(tuple(sorted(game.tiles)), None)
    gap = best_gap(game)
    sides = sorted({game.target - gap, game.target + gap})
    return [value for value in sides if value > 0 and steps_to[value] != _UNREACHED]


def gaps(
    tiles: Sequence[int], *, cap: int | None = None, targets: Sequence[int] = DEALT_TARGETS
) -> NDArray[np.int64]:
    """The best gap for each target. With a cap, no step's result may be above it."""
    wanted = _checked_targets(targets)
    steps_to = _steps_to_each_value(tuple(sorted(checked_tiles(tiles))), cap)
    reached = np.flatnonzero(steps_to != _UNREACHED)
    place = np.searchsorted(reached, wanted)
    below, above = reached.take(place - 1, mode="clip"), reached.take(place, mode="clip")
    nearest: NDArray[np.int64] = np.minimum(abs(wanted - below), abs(wanted - above))
    return nearest


def fewest_steps(
    tiles: Sequence[int], *, targets: Sequence[int] = DEALT_TARGETS
) -> NDArray[np.int64]:
    """For each target, the number of steps in the shortest optimal answer."""
    wanted, gap = _checked_targets(targets), gaps(tiles, targets=targets)
    steps_to = _steps_to_each_value(tuple(sorted(checked_tiles(tiles))), None)
    below, above = steps_to.take(wanted - gap, mode="clip"), steps_to[wanted + gap]
    fewest: NDArray[np.int64] = np.minimum(below, above)
    return fewest


def _checked_targets(targets: Sequence[int]) -> NDArray[np.int64]:
    wanted = np.asarray(targets)
    if wanted.size and not (
        wanted.dtype.kind in "iu" and TARGETS[0] <= wanted.min() <= wanted.max() <= TARGETS[-1]
    ):
        raise InvalidGameError(f"targets are whole numbers from {TARGETS[0]} to {TARGETS[-1]}")
    return wanted.astype(np.int64)


@lru_cache(maxsize=256)
def _gap_list(tiles: Tiles) -> list[int]:
    found: list[int] = gaps(tiles, targets=TARGETS).tolist()
    return found


@lru_cache(maxsize=256)
def _steps_to_each_value(tiles: Tiles, cap: int | None) -> NDArray[np.int64]:
    """The fewest steps to each value up to the horizon, indexed by value."""
    steps_to = np.full(_HORIZON + 1, _UNREACHED, dtype=np.int64)
    limit = _HORIZON if cap is None else min(cap, _HORIZON)
    steps_to[results(tiles, cap, limit)] = len(tiles) - 1
    for size in range(len(tiles) - 1, 0, -1):
        made = np.concatenate([values(part, cap) for part in subsets(tiles, size)])
        steps_to[made[made <= _HORIZON]] = size - 1
    return steps_to


def _steps(tiles: Tiles, value: int) -> Iterator[Step]:
    if len(tiles) == 1:
        return
    step, a_tiles, b_tiles = next(ways(tiles, value))
    yield from _steps(a_tiles, step.a)
    yield from _steps(b_tiles, step.b)
    yield step._replace(a=max(step.a, step.b), b=min(step.a, step.b))
