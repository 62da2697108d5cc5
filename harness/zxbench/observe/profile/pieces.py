"""Cuts a program's bytes into pieces, none of which has a routine starting inside it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from zxbench.formats.image import Image, Span
from zxbench.machine.z80_engine import instructions


class Piece(NamedTuple):
    address: int
    size: int
    span: Span | None
    """None where there is no source."""
    instructions: tuple[tuple[int, bytes], ...] = ()
    """Each with its address, if the source says that this is code."""

    @property
    def end(self) -> int:
        return self.address + self.size


def pieces(view: Image) -> list[Piece]:
    """The pieces in the order of their addresses. `view` shows one bank."""
    cuts = sorted({label.address for label in view.landmarks if not label.is_local})
    stretches = [(span.address, span.address + span.size, span) for span in view.spans]
    found = []
    for start, end, span in [*stretches, *_gaps(view)]:
        code = _decoded(view, start, end) if span and span.is_code else ()
        if len(code) == 1:
            found.append(Piece(start, end - start, span, code))
            continue
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        for low, high in pairwise([start, *inside, end]):
            found.append(Piece(low, high - low, span, code and _decoded(view, low, high)))
    return sorted(found, key=lambda piece: piece.address)


def _decoded(view: Image, start: int, end: int) -> tuple[tuple[int, bytes], ...]:
    code = view.bytes_at(start, end - start)
    if len(code) == 1:
        return ((start, code),)
    return tuple((start + offset, one) for offset, one in instructions(code))


def _gaps(view: Image) -> Iterator[tuple[int, int, None]]:
    """The parts of the segments that no span covers."""
    spans = sorted((span.address, span.address + span.size) for span in view.spans)
    for segment in view.segments:
        covered = segment.address
        for start, end in [*spans, (segment.end, segment.end)]:
            if covered < min(start, segment.end):
                yield covered, min(start, segment.end), None
            covered = max(covered, end)
