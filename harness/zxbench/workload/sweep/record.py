"""The state of a sweep, and whether it keeps to its budget."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from zxbench.workload.sweep.identity import Identity
from zxbench.workload.sweep.places import joined
from zxbench.workload.sweep.tally import Tally
from zxbench.workload.workload import Budget


@dataclass(frozen=True)
class Sweep:
    identity: Identity
    budget: Budget
    done: tuple[range, ...] = ()
    """The places in the space of the cases that the tally counts."""
    tally: Tally = field(default_factory=Tally)

    @property
    def is_complete(self) -> bool:
        return self.tally.cases == self.identity.space_size

    def plus(self, places: range, tally: Tally) -> "Sweep":
        return replace(self, done=joined([*self.done, places]), tally=self.tally + tally)

    def failures(self) -> dict[str, str]:
        """What has gone wrong, by kind. The cases still to come can mend none of these."""
        return dict(self._failures())

    def _failures(self) -> Iterator[tuple[str, str]]:
        tally, budget, size = self.tally, self.budget, self.identity.space_size
        if tally.faults:
            first = tally.first_faults[0]
            yield "answers", f"{tally.faults:,} wrong or missing; case {first.case}: {first.fault}"
        worst, mean = tally.max_tstates, tally.mean_tstates if self.is_complete else None
        slowest = f", in case {tally.slowest[0].case}" if tally.slowest else ""
        for kind, title, value, bound, ending in (
            ("worst_tstates", "worst T-states", worst, budget.worst_tstates, slowest),
            ("mean_tstates", "mean T-states", mean, budget.mean_tstates, ""),
            ("bytes", "bytes", tally.size, budget.bytes, ""),
        ):
            if value is not None and bound is not None and value > bound:
                shown = f"{value:,.2f}".removesuffix(".00")
                yield kind, f"{title}: {shown} is over the budget of {bound:,}{ending}"
        missed = tally.cases - tally.optimal
        if budget.optimal_rate is not None and (size - missed) / size < budget.optimal_rate:
            example = (tally.worst_losses or tally.first_faults)[0].case
            shortfall = f"{missed:,} of {size:,} are missed, too many for {budget.optimal_rate:.2%}"
            yield "optimal_rate", f"optimal answers: {shortfall}; one is case {example}"
