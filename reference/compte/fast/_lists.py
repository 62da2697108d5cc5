"""The values that a triple makes. The Z80's twins are lists.asm and look_up.asm."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from compte.fast._sets import Sets, ratio, tiles_of
from compte.fast._undo import Window

LARGE = 256
"""The least value that does not fit in a byte."""
HUGE = 32768
"""The least value that no list holds. Only the product of three tiles can be so large."""
MOST_MARKS = 32
"""A wider window of small values is quicker to find in the list than by its marks."""
MOST_SHARED_MARKS = 8
"""A wider window has a mark of most triples."""
MARK_BITS = 16
"""The last four triples share the bits of the first four."""


def near_product(product: int, window: Window) -> bool:
    """Whether high bytes alone leave it open that the product is within a tile of the window."""
    return (product // LARGE - window.low // LARGE + 1) % LARGE <= window.slack // LARGE + 3


class Triple:
    """A triple's slot: its two lists, and an outline that turns most windows away."""

    def __init__(self, sets: Sets, tile_set: int) -> None:
        self.tile_set, self.bound = tile_set, sets.bound(tile_set)
        made = [value for value in _forms(sets, tile_set) if value]
        self.others_above = (max(made) // LARGE + 1) * LARGE
        """Above every value but the product."""
        if sets.tile[tiles_of(tile_set)[-1]] > 1:
            made.append(self.bound)
        self.small = [value for value in made if value < LARGE]
        self.marks = frozenset(value % LARGE for value in made)
        self.large = sorted(value for value in made if LARGE <= value < HUGE)

    def look_up(self, window: Window) -> Iterator[int]:
        """Its values in the window. A huge product that is only near it may come too."""
        if window.low >= self.others_above and not near_product(self.bound, window):
            return
        if window.low < LARGE and not self._may_be_marked(window):
            return
        yield from filter(window.holds, self.small + self.large)
        if min(self.bound, window.high) >= HUGE:
            yield self.bound

    def _may_be_marked(self, window: Window) -> bool:
        return window.slack >= MOST_MARKS or not self.marks.isdisjoint(_low_bytes(window))


class Marks:
    """For each low byte, a bit for each triple that may make a value which ends in it."""

    def __init__(self) -> None:
        self.bit: dict[Triple, int] = {}
        self.table = [0] * LARGE

    def add(self, triple: Triple) -> None:
        self.bit[triple] = 1 << len(self.bit) % MARK_BITS
        for low_byte in triple.marks:
            self.table[low_byte] |= self.bit[triple]

    def marked(self, triples: list[Triple], window: Window) -> list[Triple]:
        """Those of the triples that may have a value in the window."""
        if window.slack >= MOST_SHARED_MARKS:
            return triples
        marks = reduce(or_, (self.table[low_byte] for low_byte in _low_bytes(window)))
        return [triple for triple in triples if marks & self.bit[triple]]


def _low_bytes(window: Window) -> Iterator[int]:
    return (value % LARGE for value in range(window.low, window.high + 1))


def _forms(sets: Sets, triple: int) -> Iterator[int]:
    """Each tile with the other two, but for the product. A form that is left out of one
    tile's turn comes up in another's."""
    for bit in sets.distinct_tiles(triple):
        tile, pair = sets.tile[bit], sets.pair(triple ^ bit)
        yield from (abs(pair.sum - tile), ratio(pair.sum, tile), ratio(pair.difference, tile))
        if pair.quotient:
            yield from (pair.quotient + tile, abs(pair.quotient - tile))
        yield from (ratio(pair.product, tile), abs(pair.product - tile), pair.product + tile)
        larger, smaller = (sets.pair(bit | other).product for other in tiles_of(triple ^ bit))
        yield from (larger - smaller, larger + smaller)
    yield sum(sets.tile[bit] for bit in tiles_of(triple))
