"""How long each pass lasts for the player: from the end of one wait to the end of the next."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from zxbench.observe.frames.meter import Pass

_HALT_TSTATES = 4
_LATENESS = 0.05
"""In frames: how long after an interrupt a program may start, and still count as on it."""


class Interval(NamedTuple):
    """The stretch of the play that gives a pass its length."""

    start: int
    end: int
    frames: float
    """A whole number, unless there was no wait."""
    slack: int | None = None
    """The work that it has room for at this length. None if there was no wait."""


def intervals_of_a_loop(passes: Sequence[Pass], frame: int) -> list[Interval]:
    """An interval for each pass through a loop label."""
    intervals: list[Interval] = []
    for waits, run in groupby(passes, lambda one: one.wait_end is not None):
        if waits:
            intervals += _intervals_of_waiting_passes(list(run), frame)
        else:
            intervals += (
                Interval(one.start, one.end, (one.end - one.start) / frame) for one in run
            )
    return intervals


def intervals_of_interrupts(passes: Sequence[Pass], frame: int) -> list[Interval]:
    """With no label, passes share an interval while the work goes on from one to the next."""
    intervals: list[Interval] = []
    for index, one in enumerate(passes):
        if one.is_in_time or index == len(passes) - 1:
            start = passes[len(intervals)].start
            slack = max(one.slack - _HALT_TSTATES, 0) if one.is_in_time else None
            interval = Interval(start, one.end, round((one.end - start) / frame) or 1, slack)
            intervals += [interval] * (index + 1 - len(intervals))
    return intervals


def _intervals_of_waiting_passes(passes: Sequence[Pass], frame: int) -> Iterator[Interval]:
    """Each interval lies across two passes, and belongs to the one that does more of its work.

    A pass that comes to own two takes the longer, and leaves the other to the next that owns none.
    """
    owned: list[list[Interval]] = [[] for _ in passes]
    first, last = passes[0], passes[-1]
    owned[0].append(_part(first.start, first.wait_end or 0, first.early_work, first.slack, frame))
    for index, (earlier, later) in enumerate(pairwise(passes)):
        start, end = earlier.wait_end or 0, later.wait_end or 0
        late_work = earlier.work - earlier.early_work
        frames: float = round((end - start) / frame)
        slack: int | None = max(later.slack - _HALT_TSTATES, 0)
        if late_work + later.early_work > frames * frame:  # Its wait was over as soon as it began.
            frames, slack = (end - start) / frame, None
        # With little work in it, an interval is long only if the later pass chose to wait longer.
        more_waiting = later.halted + later.idle - earlier.halted - earlier.idle
        waits_longer = late_work < frame / 2 < more_waiting
        owned[index + (later.early_work > late_work or waits_longer)].append(
            Interval(start, end, frames, slack)
        )
    late_work = last.work - last.early_work
    owned[-1].append(_part(last.wait_end or 0, last.end, late_work, -late_work % frame, frame))
    spare = owned[0][0]
    for intervals in owned:
        intervals.sort(key=lambda interval: (interval.frames, interval.end - interval.start))
        yield intervals[-1] if intervals else spare
        spare = intervals[0] if len(intervals) > 1 else spare


def _part(start: int, end: int, work: int, slack: int, frame: int) -> Interval:
    """An interval with only one known end has the least length that it can have."""
    frames = max(math.floor((end - start) / frame + _LATENESS), math.ceil(work / frame), 1)
    return Interval(start, end, frames, max(slack - _HALT_TSTATES, 0))
