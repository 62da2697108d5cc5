"""The rule `reach`, for a triple that is divided. The Z80's twin is divisors.asm.

A triple's product stands far above its other values, and most windows would land between them.
"""

from typing import NamedTuple

from compte.fast._lists import LARGE, Triple
from compte.fast._undo import LARGEST_WORD, Window

LARGEST_HUGE_QUOTIENT = 30
"""Three tiles over a huge product make no more."""


class Divisors(NamedTuple):
    """The divisors that can serve: up to the limit, and those that suit the product."""

    limit: int = LARGEST_WORD
    least: int = 0
    greatest: int = 0

    def allow(self, divisor: int) -> bool:
        return divisor <= self.limit or self.least <= divisor <= self.greatest


def limit_divisors(rest: Triple, window: Window, tile: int) -> Divisors:
    """For any window that is within the tile of this one."""
    lowest, highest = window.low - tile, window.high + tile
    if lowest <= LARGEST_HUGE_QUOTIENT:
        return Divisors()
    return Divisors(rest.others_above // lowest, rest.bound // highest, rest.bound // lowest)


def quotient_may_hit(triple: Triple, tile: int, window: Window) -> bool:
    """Only low words are compared, which lets a few more windows through."""
    low = window.low & LARGEST_WORD
    product_above_low = (triple.bound // tile - low) & LARGEST_WORD
    limit = triple.others_above // tile | tile  # The tile may be divided instead.
    return low <= limit or product_above_low // LARGE <= window.slack // LARGE
