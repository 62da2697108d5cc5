"""Where the stack can go without meeting a program's bytes."""

from collections.abc import Sequence

from zxbench.formats.image import Segment

_ABOVE, _BELOW = 16, 128
"""The bytes on each side of SP that BASIC and a routine are sure to need."""


def stack_ceiling(sp: int, segments: Sequence[Segment], highest: int) -> int | None:
    """The address below which the stack must move, or None if it can stay."""
    ceiling = None
    if sp > highest:
        ceiling = sp = highest
    for segment in sorted(segments, key=lambda segment: -segment.address):
        top = sp + _ABOVE if ceiling is None else ceiling
        if segment.address < top and segment.end > sp - _BELOW:
            ceiling = sp = segment.address
    return ceiling
