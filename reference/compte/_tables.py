"""The values that a handful of tiles can make, and the ways to make one of them.

Tiles are sorted tuples throughout, so that equal handfuls share one table.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compte.rules import Step

Tiles = tuple[int, ...]
Values = NDArray[np.int64]


class Way(NamedTuple):
    """A last step, with the tiles that make each of its operands."""

    step: Step
    a_tiles: Tiles
    b_tiles: Tiles


def subsets(tiles: Tiles, size: int) -> list[Tiles]:
    return list(dict.fromkeys(combinations(tiles, size)))


def splits(tiles: Tiles) -> list[tuple[Tiles, Tiles]]:
    """Each distinct way to part the tiles in two, the smaller part first."""
    found: dict[tuple[Tiles, Tiles], None] = {}
    for size in range(1, len(tiles) // 2 + 1):
        # Taking complements reverses the order of combinations.
        rests = reversed(list(combinations(tiles, len(tiles) - size)))
        for part, rest in zip(combinations(tiles, size), rests, strict=True):
            if (rest, part) not in found:
                found[part, rest] = None
    return list(found)


def values(tiles: Tiles, cap: int | None = None) -> Values:
    """What all of the tiles together can make with no result above the cap: sorted, distinct."""
    return (_small_table if len(tiles) <= 4 else _large_table)(tiles, cap)


def results(tiles: Tiles, cap: int | None, limit: int | None) -> Values:
    """Those of `values` that are at most the limit, in no order and with repeats."""
    if len(tiles) == 1:
        return np.array(tiles, dtype=np.int64)
    parts = [(values(part, cap), values(rest, cap)) for part, rest in splits(tiles)]
    left = np.concatenate([few.repeat(len(many)) for few, many in parts])
    right = np.concatenate([many for few, many in parts for _ in range(len(few))] or [left])
    a, b = np.maximum(left, right), np.minimum(left, right)
    # Floats divide faster, and are exact here: no value passes 10**12.
    quotient = (a / b).astype(np.int64)
    made = np.concatenate([a + b, a * b, (a - b)[a > b], quotient[quotient * b == a]])
    return made if limit is None else made[made <= limit]


def ways(tiles: Tiles, value: int) -> Iterator[Way]:
    """Every last step that makes the value from all of the tiles."""
    for part, rest in splits(tiles):
        others = _members(rest)
        for known in values(part).tolist():
            if value - known in others:
                yield Way(Step(value - known, "+", known, value), rest, part)
            if value + known in others:
                yield Way(Step(value + known, "-", known, value), rest, part)
            if known - value in others:
                yield Way(Step(known, "-", known - value, value), part, rest)
            if value % known == 0 and value // known in others:
                yield Way(Step(value // known, "*", known, value), rest, part)
            if value * known in others:
                yield Way(Step(value * known, "/", known, value), rest, part)
            if known % value == 0 and known // value in others:
                yield Way(Step(known, "/", known // value, value), part, rest)


def makes(tiles: Tiles, value: int) -> bool:
    return value in tiles if len(tiles) == 1 else any(ways(tiles, value))


@lru_cache(maxsize=128)
def _members(tiles: Tiles) -> frozenset[int]:
    return frozenset(values(tiles).tolist())


def _table(tiles: Tiles, cap: int | None) -> Values:
    made = np.sort(results(tiles, cap, limit=cap))
    is_first = np.ones(len(made), dtype=bool)
    is_first[1:] = made[1:] != made[:-1]
    return made[is_first]


# Tables of up to four tiles are small enough to keep a whole deck's. One of five is some 25 KB.
_small_table = lru_cache(maxsize=8192)(_table)
_large_table = lru_cache(maxsize=1024)(_table)
