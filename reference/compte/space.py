"""Figures about the whole space: each tile set once, with each target from 100 to 999.

Give the sets in the order of `decks.tile_sets`, where neighbours share most of their work.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from compte.decks import DEALT_TARGETS
from compte.optimal import gaps
from compte.rules import Game

__all__ = ["Survey", "games_made_worse", "largest_intermediate", "survey"]


@dataclass(frozen=True)
class Survey:
    """How well optimal play does."""

    tile_sets: int
    games: int
    exact: int
    gap_one: int
    gap_sum: int
    sets_solving_every_target: int


def survey(tile_sets: Iterable[Sequence[int]]) -> Survey:
    count = exact = gap_one = gap_sum = perfect = 0
    for tiles in tile_sets:
        best = gaps(tiles)
        count += 1
        exact += int(np.count_nonzero(best == 0))
        gap_one += int(np.count_nonzero(best == 1))
        gap_sum += int(best.sum())
        perfect += not best.any()
    return Survey(count, count * len(DEALT_TARGETS), exact, gap_one, gap_sum, perfect)


def games_made_worse(tile_sets: Iterable[Sequence[int]], cap: int) -> Iterator[Game]:
    """The games whose best gap grows when no result may be above the cap."""
    for tiles in tile_sets:
        for place in np.flatnonzero(gaps(tiles, cap=cap) > gaps(tiles)):
            yield Game(tiles, DEALT_TARGETS[place])


def largest_intermediate(tile_sets: Iterable[Sequence[int]]) -> int:
    """The largest result that an exact answer needs: the lowest cap that loses none."""
    cap = 0
    for tiles in tile_sets:
        if not _keeps_exact_answers(tiles, cap):
            cap = _lowest_sufficient_cap(tiles, above=cap)
    return cap


def _lowest_sufficient_cap(tiles: Sequence[int], above: int) -> int:
    low, high = above, 2 * above + 1
    while not _keeps_exact_answers(tiles, high):
        low, high = high, 2 * high
    caps = range(low + 1, high + 1)
    return caps[bisect_left(caps, True, key=lambda cap: _keeps_exact_answers(tiles, cap))]


def _keeps_exact_answers(tiles: Sequence[int], cap: int) -> bool:
    return not gaps(tiles, cap=cap)[gaps(tiles) == 0].any()
