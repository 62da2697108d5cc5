"""The figures that budgets, baselines, tallies and reports share. In each, less is better."""

from typing import NamedTuple, Protocol

from zxbench.bench.workload import Budget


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
