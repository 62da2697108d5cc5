"""The tests that `check` and `sweep` both make. A gate is one test, named as in the budget."""

from dataclasses import dataclass
from typing import NamedTuple

from zxbench.bench.metrics import METRICS, Measured
from zxbench.bench.workload import Budget

ANSWERS, OPTIMAL_RATE = "answers", "optimal_rate"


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
