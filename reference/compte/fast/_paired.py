"""What four tiles make as two pairs. The Z80's twins are paired.asm and look_up_paired.asm."""

from collections.abc import Iterator
from itertools import combinations

from compte.fast._lists import LARGE
from compte.fast._sets import Pair, Sets, ratio, tiles_of
from compte.fast._undo import Window

EVERY_VALUE, PAST_SMALL_FORMS, LARGE_VALUES, NOT_LISTED = 1, 101, LARGE, 65536
"""A floor: the lists are good for windows that start there or above."""


class Paired:
    """The lists are not made until a window needs them, and then only as far down as it does."""

    def __init__(self, sets: Sets, rest: int, *, keep: bool) -> None:
        self.sets, self.rest, self.keep = sets, rest, keep
        first, second, third, last = (sets.tile[bit] for bit in tiles_of(rest))
        self.ceiling = (first + last) * (second + third)
        """The two sums that are nearest to each other have the largest product."""
        self.floor = NOT_LISTED
        self.values: list[int] = []
        self.times_listed = 0

    def look_up(self, window: Window) -> list[int]:
        """The values in the window: the small ones first, each kind in the order it was made."""
        if window.low > self.ceiling:
            return []
        if window.low < self.floor or not self.keep:
            floors = (EVERY_VALUE, PAST_SMALL_FORMS, LARGE_VALUES) if self.keep else (EVERY_VALUE,)
            self.floor = max(floor for floor in floors if floor <= window.low)
            self.values = sorted(self._forms(), key=lambda value: value >= LARGE)
            self.times_listed += 1
        return list(filter(window.holds, self.values))

    def _forms(self) -> Iterator[int]:
        """The forms that are left out here are also made by a tile and a triple."""
        first, *others = tiles_of(self.rest)
        crossed = []
        for second in others:
            one, other = self.sets.pair(first | second), self.sets.pair(self.rest ^ first ^ second)
            if self.floor == EVERY_VALUE:
                yield from _small_forms(one, other)
            yield from self._join_product(one.product, other)
            yield from self._join_product(other.product, one)
            crossed.append(_both_ways(one.product, other.product))
            yield from crossed[-1]
        # (a + b)(c + d) is (ac + bd) + (ad + bc), so any two splits give the third's products.
        differences, sums = zip(*crossed, strict=True)
        for words in (sums, differences):
            for a, b in combinations(words, 2):
                yield from _both_ways(a, b)

    def _join_product(self, product: int, other: Pair) -> Iterator[int]:
        large_only = self.floor == LARGE_VALUES
        if large_only and product < LARGE // 2:
            return
        for divisor in (other.sum, other.difference):
            if not large_only or product // LARGE >= divisor:
                yield ratio(product, divisor)
        if other.quotient:
            yield from _both_ways(product, other.quotient)


def _small_forms(one: Pair, other: Pair) -> Iterator[int]:
    """None of these is above 100."""
    for divisor in (other.sum, other.difference):
        yield from (ratio(one.sum, divisor), ratio(one.difference, divisor))
    if one.quotient and other.quotient:
        yield from _both_ways(one.quotient, other.quotient)


def _both_ways(a: int, b: int) -> tuple[int, int]:
    return abs(a - b), a + b
