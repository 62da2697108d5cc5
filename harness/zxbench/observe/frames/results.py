"""The passes of one play."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from zxbench.errors import InputError
from zxbench.formats.numbers import checked_whole
from zxbench.machine.timing import Clock
from zxbench.observe.frames.meter import Pass
from zxbench.observe.frames.pacing import Interval
from zxbench.observe.frames.replay import Replayer
from zxbench.observe.frames.scenario import Scenario
from zxbench.observe.profile import Profile

_NAMED_ROUTINES, _MOST_TROUBLE_SPOTS = 3, 5
_LULL, _AS_HEAVY = 2, 0.9
"""A burst goes on over a lull of so many passes, to any with this share of its peak's work."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Frames:
    """Passes are numbered from 0. Work, halted and idle add up to the whole of each."""

    scenario: Scenario
    clock: Clock
    passes: Sequence[Pass]
    intervals: Sequence[Interval]
    """The stretch that gives each pass its length."""
    screen_digests: Sequence[bytes]
    """A hash of the screen as each pass left it."""
    torn_frames: Mapping[int, int] | None
    """If tearing was looked for, the top of the first torn frame of each pass that has one."""
    stack_depth: int | None
    warnings: Sequence[str]
    failures: Sequence[str]
    """What went wrong, apart from overruns and tearing."""
    replayer: Replayer = field(compare=False)

    @property
    def count(self) -> int:
        return len(self.passes)

    @cached_property
    def tstates(self) -> list[int]:
        """The work of each pass."""
        return [one.work for one in self.passes]

    @cached_property
    def halted_tstates(self) -> list[int]:
        return [one.halted for one in self.passes]

    @cached_property
    def idle_tstates(self) -> list[int]:
        return [one.idle for one in self.passes]

    @cached_property
    def frames(self) -> list[float]:
        """How long each pass lasts."""
        return [interval.frames for interval in self.intervals]

    @property
    def fps(self) -> float:
        """Passes a second, as the player sees them."""
        return 1 / self.clock.seconds(fmean(self._lengths) * self.clock.frame)

    @property
    def dropped_frames(self) -> int:
        allowed = max(self.scenario.per, 1)
        return sum(math.ceil(frames - allowed) for frames in self._lengths if frames > allowed)

    @cached_property
    def headroom_tstates(self) -> int:
        """The work that could be added to every pass with no overrun."""
        if self.overruns:
            return 0
        if self._is_work_judged:
            return self.budget_tstates - self.max_tstates
        return min(map(self._headroom, self.intervals))

    @property
    def budget_tstates(self) -> int:
        return self.scenario.budget_tstates(self.clock)

    @property
    def mean_tstates(self) -> float:
        return fmean(self.tstates)

    @property
    def max_tstates(self) -> int:
        return max(self.tstates)

    @cached_property
    def worst(self) -> int:
        """The longest overrun. Among equals, and with none, the first pass with the most work."""
        return max(range(self.count), key=self._severity)

    def is_overrun(self, index: int) -> bool:
        if self._is_work_judged:
            return self.passes[index].work > self.budget_tstates
        return self.intervals[index].frames > self.scenario.per

    @cached_property
    def overrunning(self) -> list[int]:
        return list(filter(self.is_overrun, range(self.count)))

    @property
    def overruns(self) -> int:
        return len(self.overrunning)

    @property
    def torn(self) -> list[int] | None:
        return None if self.torn_frames is None else sorted(self.torn_frames)

    @property
    def failure(self) -> str | None:
        return "\n".join(self.failures) or None

    @property
    def has_too_many_overruns(self) -> bool:
        return self.overruns > self.scenario.most_overruns

    @property
    def has_too_many_torn(self) -> bool:
        most = self.scenario.most_torn
        return most is not None and len(self.torn or ()) > most

    @property
    def passed(self) -> bool:
        return not (self.has_too_many_overruns or self.has_too_many_torn or self.failures)

    @property
    def seconds(self) -> float:
        """The emulated time of all the passes, waiting included."""
        return self.clock.seconds(self.passes[-1].end - self.passes[0].start)

    @cached_property
    def trouble_spots(self) -> list[int]:
        """The worst pass of each of the worst bursts, the worst first."""
        spots, covered = list[int](), set[int]()
        for index in sorted(
            self.overrunning or range(self.count), key=self._severity, reverse=True
        ):
            if index not in covered and len(spots) < _MOST_TROUBLE_SPOTS:
                spots.append(index)
                covered.update(range(self._burst_edge(index, -1), self._burst_edge(index, 1) + 1))
        return spots

    def profile(self, index: int | None = None) -> Profile:
        """The work of one pass, by default the worst. For an overrun, the work that caused it."""
        index = self.checked_pass(index)
        own = self.passes[index]
        if not self._is_too_long(index):
            return self.replayer.profile(own.start, own.end)
        start, end, *_ = self.intervals[index]
        if self.scenario.loop is None:  # It may never wait, and a second shows why.
            reach = self.clock.tstates(0.5)
            start, end = max(start, own.start - reach), min(end, own.end + reach)
        return self.replayer.profile(start, end)

    def screen(self, index: int) -> bytes:
        """The pixels and the attributes as one pass left them."""
        return self.replayer.screen(self.passes[self.checked_pass(index)].end)

    def screen_png(self, index: int | None = None, scale: int = 2, *, beam: bool = False) -> bytes:
        """The screen as one pass left it, by default the worst.

        With `beam`, it is the frame in which the pass ended, as the ULA drew it.
        """
        end, frame = self.passes[self.checked_pass(index)].end, self.clock.frame
        return self.replayer.screen_png(end + -end % frame if beam else end, scale, beam=beam)

    def torn_png(self, index: int, scale: int = 2) -> bytes:
        """The first torn frame of a pass."""
        top = (self.torn_frames or {})[index]
        return self.replayer.screen_png(top + self.clock.frame, scale, beam=True)

    def tear_culprit(self, index: int) -> str:
        """What a pass that tears was doing as the beam passed, in words."""
        name = self.replayer.late_drawer((self.torn_frames or {})[index], self.passes[index].end)
        return f"{name} was drawing" if name else "the screen was changed under the beam"

    def verdict(self, index: int) -> str:
        """A pass against the budget, in words."""
        work, budget, per = self.tstates[index], self.budget_tstates, self.scenario.per_in_words
        if self._is_work_judged:
            margin = f"{work - budget:,} over" if work > budget else f"{budget - work:,} under"
            return f"{work:,} T-states of work, {margin} the {budget:,} of {per}"
        frames = self.frames[index]
        length = f"{math.ceil(100 * frames) / 100:g} frame{'' if frames == 1 else 's'}"
        against = f"against a budget of {self.scenario.per:g}"
        return f"{work:,} T-states of work, and lasts {length} {against}"

    def culprits(self, index: int) -> str:
        """The routines with the most self time in a pass."""
        routines = list(self.profile(index).routines.values())[:_NAMED_ROUTINES]
        return ", ".join(f"{one.name} {one.own:,}" for one in routines)

    def __bool__(self) -> bool:
        """The verdict, so that `assert frames` can fail."""
        return self.passed

    def __repr__(self) -> str:
        """A summary, for pytest to show when an assertion fails."""
        worst = f"the worst is pass {self.worst}, with {self.verdict(self.worst)}"
        return f"<{self.overruns:,} of {self.count:,} passes overrun; {worst}>"

    def checked_pass(self, index: int | None) -> int:
        if index is None:
            return self.worst
        if checked_whole("a pass", index, least=0) >= self.count:
            raise InputError(f"there is no pass {index}; they go from 0 to {self.count - 1}")
        return index

    @property
    def _is_work_judged(self) -> bool:
        return self.scenario.per < 1

    @cached_property
    def _lengths(self) -> list[float]:
        return [interval.frames for interval in dict.fromkeys(self.intervals)]

    def _is_too_long(self, index: int) -> bool:
        return self.is_overrun(index) and not self._is_work_judged

    def _severity(self, index: int) -> tuple[float, int]:
        return self.frames[index] if self._is_too_long(index) else 0, self.tstates[index]

    def _burst_edge(self, peak: int, direction: int) -> int:
        edge = index = peak
        while 0 <= (index := index + direction) < self.count and abs(index - edge) <= _LULL + 1:
            if self.is_overrun(index) or self.tstates[index] >= _AS_HEAVY * self.tstates[peak]:
                edge = index
        return edge

    def _headroom(self, interval: Interval) -> int:
        frame = self.clock.frame
        if interval.slack is None:
            return round((self.scenario.per - interval.frames) * frame)
        spare_frames = math.floor(self.scenario.per - interval.frames)
        return interval.slack + (spare_frames and spare_frames * (frame - self._interrupt_tstates))

    @cached_property
    def _interrupt_tstates(self) -> int:
        """Work that goes on for another frame takes another interrupt."""
        return self.replayer.interrupt_tstates(self.passes[self.worst].start)
