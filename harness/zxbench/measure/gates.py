"""The tests that `check` and `sweep` both make. A gate is one test, named as in the budget."""

from dataclasses import dataclass

from zxbench.workload.workload import Budget

ANSWERS, OPTIMAL_RATE = "answers", "optimal_rate"
TITLES = {
    "worst_tstates": "worst T-states",
    "mean_tstates": "mean T-states",
    "bytes": "bytes",
    "not_optimal": "answers not optimal",
}


@dataclass(frozen=True)
class Failure:
    message: str
    case: str | None = None
    """A case that shows the failure when it is run alone."""


def bound_gates(
    budget: Budget, *, worst: int | None, mean: float | None, size: int | None, slowest: str | None
) -> dict[str, list[Failure]]:
    """The gates of time and size, for each figure that is known and has a bound."""
    gates = {}
    for name, value, bound, ending, alone in (
        ("worst_tstates", worst, budget.worst_tstates, f", in case {slowest}", slowest),
        ("mean_tstates", mean, budget.mean_tstates, f"; slowest: {slowest}", None),
        ("bytes", size, budget.bytes, "", None),
    ):
        if bound is not None and value is not None:
            excess = f"{precise(value)} is {precise(value - bound)} over the budget of {bound:,}"
            failure = Failure(f"{TITLES[name]}: {excess}{ending}", alone)
            gates[name] = [failure] if value > bound else []
    return gates


def precise(value: float) -> str:
    """Unlike a table's figure, it shows a small excess."""
    return f"{value:,.2f}".removesuffix(".00")
