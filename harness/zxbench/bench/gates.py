"""The tests that `check` and `sweep` both make. A gate is one test, named as in the budget."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from zxbench.bench.workload import Budget

ANSWERS, OPTIMAL_RATE = "answers", "optimal_rate"


class Measured(Protocol):
    """The results of a plan, or the tally of a sweep."""

    @property
    def max_tstates(self) -> int | None: ...
    @property
    def mean_tstates(self) -> float | None: ...
    @property
    def size(self) -> int | None: ...
    @property
    def not_optimal(self) -> int: ...


class Metric(NamedTuple):
    name: str
    """The name of its gate, and its key in a budget and in a baseline."""
    title: str
    attribute: str
    """The attribute of `Measured` that holds it."""
    is_time: bool = False
    is_mean: bool = False
    """It says nothing of one case, or of some that were picked by hand."""

    def of(self, measured: Measured) -> float | None:
        value: float | None = getattr(measured, self.attribute)
        return value

    def bound(self, budget: Budget) -> float | None:
        return vars(budget).get(self.name)


METRICS = (
    Metric("worst_tstates", "worst T-states", "max_tstates", is_time=True),
    Metric("mean_tstates", "mean T-states", "mean_tstates", is_time=True, is_mean=True),
    Metric("bytes", "bytes", "size"),
    NOT_OPTIMAL := Metric("not_optimal", "answers not optimal", "not_optimal"),
)
"""The figures that budgets, baselines and reports share. In each, less is better."""


@dataclass(frozen=True)
class Failure:
    message: str
    case: str | None = None
    """A case that shows the failure when it is run alone."""
    phase: int | None = None
    """The start from which it does, if that matters."""


class Slowest(NamedTuple):
    case: str
    phase: int | None = None
    is_slowed_by_state: bool = False

    def __str__(self) -> str:
        text = self.case
        if self.phase:
            text += f", from T-state {self.phase:,} of the frame (`phase` narrows the starts)"
        if self.is_slowed_by_state:
            text += ", slowed by unset registers or free RAM"
            text += " (register_seed = false stops varying these)"
        return text


def bound_gates(
    budget: Budget, measured: Measured, slowest: Slowest | None, *, with_means: bool
) -> dict[str, list[Failure]]:
    """The gates of time and size, for each figure that is known and has a bound."""
    gates = {}
    for metric in METRICS:
        value, bound = metric.of(measured), metric.bound(budget)
        if bound is None or value is None or (metric.is_mean and not with_means):
            continue
        excess = f"{precise(value)} is {precise(value - bound)} over the budget of {bound:,}"
        if metric.is_mean:
            failure = Failure(f"{metric.title}: {excess}; slowest: {slowest and slowest.case}")
        elif metric.is_time and slowest:
            failure = Failure(f"{metric.title}: {excess}, in case {slowest}", *slowest[:2])
        else:
            failure = Failure(f"{metric.title}: {excess}")
        gates[metric.name] = [failure] if value > bound else []
    return gates


def untimed_gates(budget: Budget, measured: Measured) -> dict[str, list[Failure]]:
    """A budget of T-states cannot be passed by running nothing."""
    failure = Failure(
        "no case ran any Z80 code, so nothing was timed; `play` must call the program"
    )
    bounded = (one for one in METRICS if one.is_time and one.bound(budget) is not None)
    return {one.name: [failure] for one in bounded if measured.max_tstates == 0}


def precise(value: float) -> str:
    """Unlike a table's figure, it shows a small excess."""
    return f"{value:,.2f}".removesuffix(".00")
