"""Times a call from the starts that a frame offers it, and finds the slowest.

The search is exact for a call whose path does not depend on the time. Such a call never ends
earlier for starting later, so no start between `a` and `b` takes longer than from `a` to the end
of the call that starts at `b`. Within the picture, the ULA's delays repeat with each scan line.
"""

import heapq
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.formats.numbers import checked_whole
from zxbench.machine.timing import Clock
from zxbench.machine.ula import picture_times

TimeFrom = Callable[[int], int]
"""The T-states of the call when it starts at some T-state of a frame."""

LONG_CALL_STARTS = 8
_GOLDEN_RATIO = 0.6180339887498949
_PROBES = (0, 4, 112, 116)
"""Whenever an access comes, the ULA delays it from at least one of these starts in a line."""


class Start(NamedTuple):
    phase: int
    tstates: int


def checked_phases(phase: int | range | None, clock: Clock) -> range:
    """The starts that a user allows: one, a range, or by default all."""
    if phase is None:
        return range(clock.frame)
    if not isinstance(phase, range):
        phase = range(checked_whole("phase", phase), phase + 1)
    if phase.step != 1 or not 0 <= phase.start < phase.stop <= clock.frame:
        raise InputError(
            f"phase is a T-state from 0 to {clock.frame - 1}, or a range of them with no step"
        )
    return phase


def spread_start(phases: range, index: int) -> int:
    """One of a series of starts, any stretch of which covers the phases evenly."""
    return phases[int(index * _GOLDEN_RATIO % 1 * len(phases))]


def starts_to_average(time_from: TimeFrom, phases: range, clock: Clock) -> range:
    """The starts from which the call ends before the next interrupt, or all if there are none."""

    def end(phase: int) -> int:
        return phase + time_from(phase)

    if end(phases[0]) > clock.frame:
        return phases
    # Near the bottom of a frame nothing is contended, so this is the answer for most calls.
    guess = phases[: clock.frame - end(phases[0]) + 1]
    if end(guess[-1]) == clock.frame or (guess == phases and end(guess[-1]) < clock.frame):
        return guess
    return phases[: bisect_right(phases, clock.frame, key=end)]


def slowest_start(time_from: TimeFrom, phases: range, clock: Clock, *, to_beat: int = 0) -> Start:
    """The slowest of the starts from which the call ends before the next interrupt.

    If there are none, it is the slowest of a spread of starts, with their interrupts.
    A result that is no slower than `to_beat` is found sooner, and may not be the slowest.
    """
    search = _Search(time_from, clock, to_beat)
    if search.end(phases[0]) > clock.frame:
        spread = (spread_start(phases, index) for index in range(LONG_CALL_STARTS))
        starts = (Start(phase, search.end(phase) - phase) for phase in spread)
        return max(starts, key=lambda start: start.tstates)
    return search.slowest(phases)


class _Search:
    def __init__(self, time_from: TimeFrom, clock: Clock, to_beat: int) -> None:
        self._time_from, self._frame, self._line = time_from, clock.frame, clock.model.line
        self._picture = picture_times(clock.model)
        self._best, self._to_beat = Start(0, -1), to_beat
        self._ends: dict[int, int] = {}

    def end(self, phase: int) -> int:
        if phase not in self._ends:
            tstates = self._time_from(phase)
            self._ends[phase] = phase + tstates
            if phase + tstates <= self._frame and tstates > self._best.tstates:
                self._best = Start(phase, tstates)
        return self._ends[phase]

    def slowest(self, phases: range) -> Start:
        # A start below the picture's first line meets less contention than the one a line above.
        first = phases[0]
        last = min(phases[-1], max(first, self._picture.start) + self._line - 1)
        if self.end(last) > self._frame:
            last = first + bisect_right(range(first, last), self._frame, key=self.end) - 1
        intervals = [self._interval(first, last)]
        if self._could_be_slower(intervals[0]) and self._is_never_delayed(first, last):
            return self._best
        while self._could_be_slower(intervals[0]):
            _, after, until = heapq.heappop(intervals)
            middle = (after + until) // 2
            heapq.heappush(intervals, self._interval(after, middle))
            heapq.heappush(intervals, self._interval(middle, until))
        return self._best

    def _interval(self, after: int, until: int) -> tuple[int, int, int]:
        """The starts between two others, led by the most that any of them can take, negated."""
        if self.end(until) <= self._picture.stop:
            # A call that ends within the picture meets more contention for starting a line later.
            after = max(after, until - self._line)
        return (after + 1 - self.end(until) if until - after > 1 else 0), after, until

    def _could_be_slower(self, interval: tuple[int, int, int]) -> bool:
        return -interval[0] > max(self._best.tstates, self._to_beat)

    def _is_never_delayed(self, first: int, last: int) -> bool:
        """Halving would try every start of such a call, since they all tie."""
        if last - first < self._line:
            return False
        lines = [last - self._line + 1]
        if self.end(last) > self._picture.stop:
            lines.append(first)
        probes = [line + offset for line in lines for offset in _PROBES]
        if self.end(first) > self._picture.start:
            # No start is known to be undelayed, but a delayed call ends no later for a step on.
            probes += [phase + 1 for phase in probes]
        return all(self.end(phase) - phase == self.end(first) - first for phase in probes)
