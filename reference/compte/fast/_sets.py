"""Sets of tiles and what they make. A set is a bit mask, with the largest tile lowest."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from compte.rules import OPERATORS, Step, combine

# An operator that goes back from a value, then the one that leads to it: if the value is
# not below the tile, and if it is.
INVERSES = (("-", "+", "-"), ("+", "-", "-"), ("/", "*", "/"), ("*", "/", "/"))


class Pair(NamedTuple):
    """What two tiles make, with 0 for what they cannot. A tile is its own product."""

    product: int
    sum: int = 0
    difference: int = 0
    quotient: int = 0


@cache
def tiles_of(tile_set: int) -> tuple[int, ...]:
    """The set's single bits, first to last."""
    return tuple(1 << place for place in range(tile_set.bit_length()) if tile_set >> place & 1)


@cache
def subsets(tile_set: int, size: int) -> tuple[int, ...]:
    return tuple(
        subset
        for subset in range(tile_set + 1)
        if subset & tile_set == subset and subset.bit_count() == size
    )


def drop_last(tile_set: int, count: int = 1) -> int:
    """The set without its smallest tiles."""
    return sum(tiles_of(tile_set)[: tile_set.bit_count() - count])


class Sets:
    """The records of one game's sets, each filled in when it is first needed."""

    def __init__(self, tiles: Iterable[int], *, skip_twins: bool) -> None:
        self.tile = {1 << place: tile for place, tile in enumerate(sorted(tiles, reverse=True))}
        self.every_tile = sum(self.tile)
        self.twins = sum(
            bit for bit, tile in self.tile.items() if skip_twins and self.tile.get(bit >> 1) == tile
        )
        self.most = cache(self._most)
        self.pair = cache(self._pair)
        self.triple = cache(self._triple)

    def has_stray_twins(self, tile_set: int) -> bool:
        """Whether it holds a tile without the equal one that follows."""
        return bool(tile_set << 1 & self.twins & ~tile_set)

    def on_offer(self, tile_set: int, size: int) -> Iterator[int]:
        """Its subsets of one size, with one standing for all that are equal."""
        return (subset for subset in subsets(tile_set, size) if not self.has_stray_twins(subset))

    def explain(self, tile_set: int, value: int) -> list[Step]:
        """The steps by which a set of up to three tiles makes one of its values."""
        if tile_set in self.tile:
            return []
        return next(
            [*self.explain(tile_set ^ bit, other), step]
            for bit in tiles_of(tile_set)
            for other, step in _ways_back(value, self.tile[bit])
            if other in self.pair(tile_set ^ bit)
        )

    def _most(self, tile_set: int) -> int:
        """A value that the set cannot exceed: its product, but that a 1 is added."""
        if not tile_set:
            return 1
        others = drop_last(tile_set)
        smallest = self.tile[tile_set ^ others]
        if smallest == 1 and others:
            return self.most(others) + self.most(drop_last(others))
        return self.most(others) * smallest

    def _pair(self, tile_set: int) -> Pair:
        if tile_set in self.tile:
            return Pair(self.tile[tile_set])
        a, b = (self.tile[bit] for bit in tiles_of(tile_set))
        return Pair(a * b, a + b, a - b, combine(a, "/", b) or 0)

    def _triple(self, tile_set: int) -> list[int]:
        steps = (
            make_step(other, operator, self.tile[bit])
            for bit in tiles_of(tile_set)
            for other in self.pair(tile_set ^ bit)
            if other
            for operator in OPERATORS
        )
        return sorted({step.result for step in steps if step})


def _ways_back(value: int, tile: int) -> Iterator[tuple[int, Step]]:
    """Each number that makes the value with the tile, and the step that does it."""
    for inverse, from_above, from_below in INVERSES:
        if back := make_step(value, inverse, tile):
            operator = from_above if value >= tile else from_below
            yield back.result, Step(max(back.result, tile), operator, min(back.result, tile), value)


def make_step(one: int, operator: str, other: int) -> Step | None:
    """The step with the larger number first, if it is legal."""
    a, b = (one, other) if one > other else (other, one)
    result = combine(a, operator, b)
    return Step(a, operator, b, result) if result else None
