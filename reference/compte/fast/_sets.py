"""Sets of tiles, and their records. A set is a bit mask, with the largest tile lowest.

The Z80's twins of this module are sets.asm, sort.asm, pairs.asm, bounds.asm and ratio.asm.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

LARGEST_LONG = 2**24 - 1
"""The Z80 holds 24 bits. asm/solvers/fast.md shows that no best answer needs more."""


class Pair(NamedTuple):
    """What two tiles make, with 0 for what they cannot."""

    product: int
    sum: int
    difference: int
    quotient: int


@cache
def tiles_of(tile_set: int) -> tuple[int, ...]:
    """The set's single bits, from the largest tile to the smallest."""
    return tuple(1 << index for index in range(tile_set.bit_length()) if tile_set >> index & 1)


@cache
def subsets(tile_set: int, size: int) -> tuple[int, ...]:
    return tuple(
        subset
        for subset in range(tile_set + 1)
        if subset & tile_set == subset and subset.bit_count() == size
    )


def largest_tiles(tile_set: int, count: int) -> int:
    return sum(tiles_of(tile_set)[:count])


def ratio(one: int, other: int) -> int:
    """The larger number divided by the smaller, or 0 unless that is whole. A 1 divides nothing."""
    smaller, larger = sorted((one, other))
    return larger // smaller if smaller > 1 and larger % smaller == 0 else 0


class Sets:
    """The records of one game's sets."""

    def __init__(self, tiles: Iterable[int], *, skip_twins: bool) -> None:
        self.tile = {1 << index: tile for index, tile in enumerate(sorted(tiles, reverse=True))}
        self.every_tile = sum(self.tile)
        self.twins = sum(
            bit for bit, tile in self.tile.items() if skip_twins and self.tile.get(bit >> 1) == tile
        )
        """The tiles that equal the one before."""
        self.bound = cache(self._bound)
        self.pair = cache(self._pair)

    def missing_twins(self, tile_set: int) -> int:
        """The twins that follow a tile of the set, but are not in it.

        Of all the sets that hold equal tiles, the one that misses none stands for the others.
        """
        return tile_set << 1 & self.twins & ~tile_set

    def representative(self, tile_set: int) -> int:
        """The set of equal tiles that misses no twin."""
        while missing := self.missing_twins(tile_set):
            tile_set ^= missing | missing >> 1
        return tile_set

    def distinct_subsets(self, tile_set: int, size: int) -> Iterator[int]:
        return (subset for subset in subsets(tile_set, size) if not self.missing_twins(subset))

    def distinct_tiles(self, tile_set: int) -> tuple[int, ...]:
        """Its tiles, with only the first of any that are equal."""
        return tiles_of(tile_set & ~(tile_set << 1 & self.twins))

    def _bound(self, tile_set: int) -> int:
        """A value that the set cannot exceed: its product, except that a 1 is added."""
        if tile_set.bit_count() < 2:
            return self.tile.get(tile_set, 1)  # The empty set's makes a pair's come out right.
        others = largest_tiles(tile_set, -1)
        smallest = self.tile[tile_set ^ others]
        if smallest == 1:
            return min(self.bound(others) + self.bound(largest_tiles(others, -1)), LARGEST_LONG)
        return min(self.bound(others) * smallest, LARGEST_LONG)

    def _pair(self, tile_set: int) -> Pair:
        a, b = (self.tile[bit] for bit in tiles_of(tile_set))
        # A value that is only the smaller tile again, as in 50 - 25, is idle.
        difference, quotient = (0 if value == b else value for value in (a - b, ratio(a, b)))
        return Pair(a * b, a + b, difference, quotient)

    def values(self, tile_set: int) -> list[int]:
        """What a tile or a pair makes. With a 1, the product is idle."""
        if tile_set in self.tile:
            return [self.tile[tile_set]]
        pair = self.pair(tile_set)
        return [value for value in (pair[1:] if pair.product < pair.sum else pair) if value]
