"""The passes of one play."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest
from statistics import fmean

from zxbench.errors import InputError
from zxbench.formats.numbers import checked_whole
from zxbench.machine.timing import Clock
from zxbench.observe.frames.meter import SLOWEST_KEPT
from zxbench.observe.frames.replay import Replayer
from zxbench.observe.frames.scenario import Scenario
from zxbench.observe.profile import Profile

_NAMED_ROUTINES = 3


@dataclass(frozen=True, kw_only=True, repr=False)
class Frames:
    """Passes are numbered from 0. Work, halted and idle add up to the whole of each."""

    scenario: Scenario
    clock: Clock
    tstates: Sequence[int]
    """The work of each pass."""
    halted_tstates: Sequence[int]
    idle_tstates: Sequence[int]
    warnings: Sequence[str]
    failure: str | None
    """Why the play ended too early, if it did."""
    replayer: Replayer = field(compare=False)

    @property
    def count(self) -> int:
        return len(self.tstates)

    @property
    def budget_tstates(self) -> int:
        """More work than this is an overrun."""
        return self.scenario.budget_tstates(self.clock)

    @property
    def mean_tstates(self) -> float:
        return fmean(self.tstates)

    @property
    def max_tstates(self) -> int:
        return max(self.tstates)

    @property
    def worst(self) -> int:
        """The first pass with the most work."""
        return self.tstates.index(self.max_tstates)

    @cached_property
    def overrunning(self) -> list[int]:
        budget = self.budget_tstates
        return [index for index, work in enumerate(self.tstates) if work > budget]

    @property
    def overruns(self) -> int:
        return len(self.overrunning)

    @property
    def passed(self) -> bool:
        return not self.overruns and self.failure is None

    @property
    def seconds(self) -> float:
        """The emulated time of all the passes, waiting included."""
        kinds = self.tstates, self.halted_tstates, self.idle_tstates
        return self.clock.seconds(sum(map(sum, kinds)))

    @cached_property
    def slowest(self) -> list[int]:
        """The few passes with the most work, the worst first. They are quick to replay."""
        return nlargest(SLOWEST_KEPT, range(self.count), key=self.tstates.__getitem__)

    def profile(self, index: int | None = None) -> Profile:
        """Of the work of one pass, by default the worst. Its waiting is left out."""
        return self.replayer.profile(self.checked_pass(index))

    def screen_png(self, index: int | None = None, scale: int = 2) -> bytes:
        """The screen as one pass left it, by default the worst."""
        return self.replayer.screen_png(self.checked_pass(index), scale)

    def verdict(self, index: int) -> str:
        """The work of a pass against the budget, in words."""
        work, budget = self.tstates[index], self.budget_tstates
        margin = f"{work - budget:,} over" if work > budget else f"{budget - work:,} under"
        return f"{work:,} T-states of work, {margin} the {budget:,} of {self.scenario.per_in_words}"

    def culprits(self, index: int) -> str:
        """The routines with the most self time in a pass."""
        routines = list(self.profile(index).routines.values())[:_NAMED_ROUTINES]
        return ", ".join(f"{one.name} {one.own:,}" for one in routines)

    def __bool__(self) -> bool:
        """So that `assert frames` can fail."""
        return self.passed

    def __repr__(self) -> str:
        """It is what pytest shows of a failed assertion."""
        worst = f"the worst is pass {self.worst}, with {self.verdict(self.worst)}"
        return f"<{self.overruns:,} of {self.count:,} passes overrun; {worst}>"

    def checked_pass(self, index: int | None) -> int:
        if index is None:
            return self.worst
        if checked_whole("a pass", index, least=0) >= self.count:
            raise InputError(f"there is no pass {index}; they go from 0 to {self.count - 1}")
        return index
