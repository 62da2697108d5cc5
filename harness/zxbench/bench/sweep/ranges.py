"""Sets of indexes into a space of cases, held as ranges."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

LARGEST_PIECE = 10_000
_STRIPES = 256


def joined(ranges: Iterable[range]) -> tuple[range, ...]:
    """The ranges in order, with neighbours made one. An overlap would count cases twice."""
    runs: list[range] = []
    for one in sorted(filter(None, ranges), key=lambda one: one.start):
        if runs and one.start < runs[-1].stop:
            raise ValueError(f"case {one.start} is counted twice")
        start = runs.pop().start if runs and one.start == runs[-1].stop else one.start
        runs.append(range(start, one.stop))
    return tuple(runs)


def without(wanted: Iterable[range], done: Sequence[range]) -> list[range]:
    """`done` is in order."""
    left = []
    for one in wanted:
        start = one.start
        for gone in done:
            if gone.start < one.stop and gone.stop > start:
                left.append(range(start, gone.start))
                start = gone.stop
        left.append(range(start, one.stop))
    return list(filter(None, left))


def stripes(part: range, share: float) -> list[range]:
    """The part cut into equal stripes, and the first `share` of each."""
    # A small part that is run in full gains nothing from stripes that would cramp its pieces.
    count = _STRIPES if share < 1 else min(_STRIPES, len(part) // LARGEST_PIECE + 1)
    edges = [len(part) * n // count for n in range(count + 1)]
    top, bottom = share.as_integer_ratio()

    def taken(cases: int) -> int:
        return (2 * cases * top + bottom) // (2 * bottom)

    cut = (part[start:stop][: taken(stop) - taken(start)] for start, stop in pairwise(edges))
    return list(filter(None, cut))


def spread(ranges: Sequence[range], count: int) -> set[int]:
    """Up to `count` indexes, evenly spread over the ranges."""
    starts = [0, *accumulate(map(len, ranges))]
    wanted = {starts[-1] * n // count for n in range(count)}
    return {
        one[index - start]
        for one, start in zip(ranges, starts, strict=False)
        for index in wanted
        if 0 <= index - start < len(one)
    }


def pieces(ranges: Iterable[range], size: Callable[[], int]) -> Iterator[range]:
    """A piece of each range in turn, so that what is done so far resembles the whole."""
    queue = deque(ranges)
    while queue:
        one, length = queue.popleft(), size()
        if rest := one[length:]:
            queue.append(rest)
        yield one[:length]
