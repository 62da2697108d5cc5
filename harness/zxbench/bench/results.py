"""One variant's measurements over a list of cases, and the figures that follow from them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean, median
from typing import Any

from zxbench.bench.executors import local_executor
from zxbench.bench.gates import Failure
from zxbench.bench.measurement import Measurement, count_lapses
from zxbench.bench.parallel import Measurements
from zxbench.bench.statistics import rank
from zxbench.bench.variant import Footprint, Variant
from zxbench.bench.workload import Workload
from zxbench.errors import InputError

MOST_BREAKDOWNS = 5
"""A program that crashes or hangs this often is given up, since each hang takes long."""


@dataclass(frozen=True)
class Plan:
    """The cases to run. Fixed cases are picked to be extreme, so they stay out of averages."""

    extremes: Sequence[Any]
    sample: Sequence[Any]
    seed: int | None = None
    """None if the sample was not left to chance."""
    is_hand_picked: bool = False
    """The mean of such cases says nothing, and a check adds none to them."""

    @property
    def cases(self) -> list[Any]:
        return [*self.extremes, *self.sample]


def plan_cases(
    workload: Workload[Any, Any], count: int | None = None, *, seed: int = 0, fixed: bool = True
) -> Plan:
    """`count` random cases, by default as many as the workload asks for, and the fixed ones."""
    count = workload.default_cases if count is None else count
    if count < 0 or seed < 0:
        raise InputError("the number of cases and the seed cannot be negative")
    drawn = list(workload.random_cases(count, seed))
    listed = {workload.format_case(case): case for case in workload.fixed_cases()}
    texts = set(map(workload.format_case, drawn))
    if not drawn and not (fixed and listed):
        raise InputError(f"{workload.name} has no cases to run; give it some")
    if texts <= listed.keys():
        return Plan((), list(listed.values()) if fixed else drawn)
    extremes = [case for text, case in listed.items() if fixed and text not in texts]
    return Plan(extremes, drawn, None if len(drawn) < count else seed)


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


@dataclass(frozen=True)
class Results:
    """Times leave out the cases that broke down. A figure over no cases is None."""

    variant: Variant[Any, Any]
    plan: Plan
    measurements: Sequence[Measurement]
    """In the order of the plan, and fewer if the program was given up."""
    size: int | None
    stack_depth: int | None
    playthrough: Playthrough | None = None
    """Set if the cases are the passes of a loop."""

    @property
    def was_given_up(self) -> bool:
        return len(self.measurements) < len(self.plan.extremes) + len(self.plan.sample)

    @property
    def sample(self) -> Sequence[Measurement]:
        return self.measurements[len(self.plan.extremes) :]

    @cached_property
    def times(self) -> list[int]:
        """The sample's T-states, shortest first."""
        return sorted(one.tstates for one in self.sample if not one.broke_down)

    @property
    def mean_tstates(self) -> float | None:
        return fmean(self.times) if self.times else None

    @property
    def median_tstates(self) -> float | None:
        return median(self.times) if self.times else None

    def percentile(self, percent: float) -> int | None:
        """The least time that this many in a hundred keep within."""
        covered = rank(percent, len(self.times))
        return self.times[covered - 1] if self.times else None

    @cached_property
    def slowest(self) -> Measurement | None:
        """Of all the cases, the fixed ones too."""
        timed = (one for one in self.measurements if not one.broke_down)
        return max(timed, key=lambda one: one.tstates, default=None)

    @property
    def max_tstates(self) -> int | None:
        return self.slowest.tstates if self.slowest else None

    @property
    def not_optimal(self) -> int:
        return len(self.near_misses)

    @property
    def lapses(self) -> Mapping[str, int]:
        return count_lapses(lapse for one in self.measurements for lapse in one.lapses)

    @property
    def faults(self) -> list[Measurement]:
        return [one for one in self.measurements if one.verdict.fault is not None]

    @property
    def near_misses(self) -> list[Measurement]:
        """Right answers that are not optimal."""
        return [one for one in self.measurements if one.verdict.fault is None and one.verdict.loss]

    @property
    def optimal_rate(self) -> float | None:
        return self._share(lambda one: one.verdict.is_optimal)

    @property
    def within_budget_rate(self) -> float | None:
        """The share that ends within the budget for the worst case."""
        bound = self.variant.workload.budget.worst_tstates
        if bound is None:
            return None
        return self._share(lambda one: not one.broke_down and one.tstates <= bound)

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

    def counted(self, advance: Callable[[int], None] = lambda done: None) -> "Results":
        """The same with the workload's counters, for which the sample is run again."""
        measurements = list(self.measurements)
        for place in range(len(self.plan.extremes), len(measurements)):
            if not measurements[place].broke_down:
                measurements[place] = self.variant.measure_counting(measurements[place].case)
            advance(place + 1)
        return replace(self, measurements=measurements)

    def with_extremes(self, cases: Iterable[Any], workers: int | None) -> "Results":
        """The same with more fixed cases, of which those that are new are run now."""
        plan, text_of = self.plan, self.variant.workload.format_case
        planned = set(map(text_of, plan.cases))
        new = [*{text_of(case): case for case in cases if text_of(case) not in planned}.values()]
        if not new or self.size is None:
            return self
        more = run_plan(self.variant, Plan(new, ()), workers=workers)
        plan = replace(plan, extremes=[*plan.extremes, *new])
        extremes = [*self.measurements[: len(self.plan.extremes)], *more.measurements]
        if more.size is None:
            return Results(self.variant, plan, extremes, None, None)
        both = Footprint(self.size, self.stack_depth).widest(Footprint(more.size, more.stack_depth))
        return Results(self.variant, plan, [*extremes, *self.sample], *both)

    def _share(self, holds: Callable[[Measurement], bool]) -> float | None:
        return sum(map(holds, self.sample)) / len(self.sample) if self.sample else None


class Played(ABC):
    """A workload whose cases are the passes of one long run, so that it measures them itself."""

    @abstractmethod
    def results(self, variant: Variant[Any, Any], plan: Plan) -> Results: ...


def run_plan(
    variant: Variant[Any, Any],
    plan: Plan,
    *,
    workers: int | None = None,
    advance: Callable[[int], None] = lambda done: None,
) -> Results:
    """`advance` is told how many cases are done. The results never depend on `workers`."""
    if isinstance(variant.workload, Played):
        return variant.workload.results(variant, plan)
    cases, breakdowns = plan.cases, 0
    done: list[Measurement] = []
    with local_executor(workers) as executor:
        measurements = Measurements(variant, cases, executor)
        for measurement in measurements:
            done.append(measurement)
            advance(len(done))
            breakdowns += measurement.broke_down
            if breakdowns == MOST_BREAKDOWNS and len(done) < len(cases):
                # The stack's depth would depend on how far ahead the workers had run.
                return Results(variant, plan, done, None, None)
    return Results(variant, plan, done, *measurements.footprint)
