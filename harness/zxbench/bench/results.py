"""One variant's measurements over a list of cases, and the figures that follow from them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean, median
from typing import TYPE_CHECKING, Any

from zxbench.bench.gates import Failure
from zxbench.bench.measurement import Measurement, count_unchecked
from zxbench.bench.plans import Plan
from zxbench.bench.search import Found
from zxbench.bench.statistics import rank
from zxbench.bench.variant import Variant

if TYPE_CHECKING:
    from zxbench.observe.frames import Frames


@dataclass(frozen=True)
class Playthrough:
    """What a check needs to know of a played program, beyond the times of its passes."""

    conditions: Mapping[str, object]
    """What shaped the run, as JSON. A baseline holds only while these stay the same."""
    gates: Mapping[str, Sequence[Failure]]
    """Its own tests by name, with their failures. They stand in for the test of answers."""
    figures: Mapping[str, float] = field(default_factory=dict)
    """More figures for the baseline, by name. In each, less is better."""
    warnings: Sequence[str] = ()
    frames: "Frames | None" = None
    """None if no pass ended."""


@dataclass(frozen=True)
class Results:
    """Times leave out the cases that crashed. A figure over no cases is None."""

    variant: Variant[Any, Any]
    plan: Plan
    measurements: Sequence[Measurement]
    """The plan's cases in its order, and fewer if the program was given up."""
    size: int | None
    stack_depth: int | None
    playthrough: Playthrough | None = None
    """Set if the cases are the passes of a loop."""
    found: Found = field(default_factory=Found)
    """What was run beyond the plan. It counts towards everything but the sample's figures."""
    is_exhaustive: bool = False
    """Whether every case of the space was run."""
    unsought_starts: int = 0
    """How many cases were timed from a few starts only, although the start matters to them."""

    @property
    def cases_run(self) -> int:
        return len(self.measurements) + self.found.cases

    @cached_property
    def possible_cases(self) -> int | None:
        """How many cases there are in all, if that is known."""
        if self.is_exhaustive:
            return self.cases_run
        workload = self.variant.workload
        is_known = workload.is_space_complete and not self.plan.is_hand_picked
        return workload.case_count() if is_known else None

    @property
    def _kept(self) -> list[Measurement]:
        return [*self.measurements, *self.found.kept]

    @property
    def was_given_up(self) -> bool:
        return len(self.measurements) < len(self.plan.extremes) + len(self.plan.sample)

    @property
    def sample(self) -> Sequence[Measurement]:
        return self.measurements[len(self.plan.extremes) :]

    @cached_property
    def times(self) -> list[int]:
        """The T-states of each case of the sample, as a mean over its starts, shortest first."""
        return sorted(round(one.mean_tstates) for one in self.sample if not one.crashed)

    @property
    def mean_tstates(self) -> float | None:
        means = [one.mean_tstates for one in self.sample if not one.crashed]
        return fmean(means) if means else None

    @property
    def median_tstates(self) -> float | None:
        return median(self.times) if self.times else None

    def percentile(self, percent: float) -> int | None:
        """The least time that this many in a hundred keep within."""
        covered = rank(percent, len(self.times))
        return self.times[covered - 1] if self.times else None

    @cached_property
    def slowest(self) -> Measurement | None:
        """The slowest of all the cases that were run."""
        timed = (one for one in self._kept if not one.crashed)
        return max(timed, key=lambda one: one.tstates, default=None)

    @property
    def max_tstates(self) -> int | None:
        return self.slowest.tstates if self.slowest else None

    @property
    def not_optimal(self) -> int:
        return len(self.near_misses)

    @property
    def unchecked(self) -> Mapping[str, int]:
        """How many cases there were of each kind of `Unchecked`."""
        return dict(sorted((count_unchecked(self.measurements) + self.found.unchecked).items()))

    @property
    def is_graded(self) -> bool:
        """Whether answers can be better and worse, as a solver's can, and not only correct."""
        return self.variant.workload.budget.optimal_rate is not None or bool(self.near_misses)

    @property
    def faults(self) -> list[Measurement]:
        return [one for one in self._kept if one.verdict.fault is not None]

    @property
    def near_misses(self) -> list[Measurement]:
        """Correct answers that are not optimal."""
        return [one for one in self._kept if one.verdict.fault is None and one.verdict.loss]

    @property
    def optimal_rate(self) -> float | None:
        return self._share(lambda one: one.verdict.is_optimal)

    @property
    def within_budget_rate(self) -> float | None:
        """The share that ends within the budget for the worst case."""
        bound = self.variant.workload.budget.worst_tstates
        if bound is None:
            return None
        return self._share(lambda one: not one.crashed and one.tstates <= bound)

    @cached_property
    def mean_counts(self) -> Mapping[str, float]:
        counts = [one.counts for one in self.sample if one.counts]
        return {name: fmean(one[name] for one in counts) for name in (counts[0] if counts else ())}

    @property
    def tstates_per_unit(self) -> float | None:
        units = self.mean_counts.get(self.variant.workload.unit or "")
        return self.mean_tstates / units if units and self.mean_tstates else None

    def text_of(self, measurement: Measurement) -> str:
        return self.variant.workload.format_case(measurement.case)

    def picture_of(self, measurement: Measurement) -> str | None:
        """Saves a picture if an answer is wrong on the screen, and says where it is."""
        if measurement.crashed:
            return None
        screens = self.variant.workload.differing_screens(self.variant.program, measurement.answer)
        if screens is None or screens[0] == screens[1]:
            return None
        from zxbench.observe.screens import saved_difference  # NumPy is slow to import.

        return saved_difference(*screens)

    def counted(self, advance: Callable[[int], None] = lambda done: None) -> "Results":
        """The same with the workload's counters, for which the sample is run again."""
        measurements = list(self.measurements)
        for index in range(len(self.plan.extremes), len(measurements)):
            if not (one := measurements[index]).crashed and not self.playthrough:
                counts = self.variant.measure_counting(one.case).counts
                measurements[index] = replace(one, counts=counts)
            advance(index + 1)
        return replace(self, measurements=measurements)

    def _share(self, holds: Callable[[Measurement], bool]) -> float | None:
        return sum(map(holds, self.sample)) / len(self.sample) if self.sample else None


class Played(ABC):
    """A workload whose cases are the passes of one long run, so that it measures them itself."""

    @abstractmethod
    def results(self, variant: Variant[Any, Any], plan: Plan) -> Results: ...
