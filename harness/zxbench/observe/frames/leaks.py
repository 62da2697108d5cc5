"""Tells a stack that keeps growing from one that is only deeper at some times than at others."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

_MOST_MOVES = 2
"""A game may go deeper for good now and then, as from its title to its play."""
_PARTS = 4


def is_growing(sps: Sequence[int]) -> bool:
    """`sps` has the stack pointer at the end of each pass."""
    lowest_before = list(accumulate(sps, min))
    highest_after = list(accumulate(reversed(sps), max))[::-1]
    moves = sum(
        after < before for before, after in zip(lowest_before, highest_after[1:], strict=False)
    )
    if moves > _MOST_MOVES:
        return True
    # The loop may be reached at several depths, which hides each step of a leak but not its trend.
    size = len(sps) // _PARTS
    parts = [sps[n * size : (n + 1) * size] for n in range(_PARTS)] if size > 1 else []
    return bool(parts) and all(max(later) < max(earlier) for earlier, later in pairwise(parts))
