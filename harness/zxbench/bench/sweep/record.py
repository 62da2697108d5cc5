"""The state of a sweep, and whether it keeps to its budget."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from zxbench.bench.gates import ANSWERS, OPTIMAL_RATE, Failure, bound_gates, untimed_gates
from zxbench.bench.sweep.identity import Identity
from zxbench.bench.sweep.places import joined
from zxbench.bench.sweep.tally import Tally
from zxbench.bench.workload import Budget


@dataclass(frozen=True)
class Sweep:
    identity: Identity
    budget: Budget
    done: tuple[range, ...] = ()
    """The places in the space of the cases that the tally counts."""
    tally: Tally = field(default_factory=Tally)
    cases_of_unknown_code: int = 0
    """Those that were run before the file recorded the code, if it has been resumed since."""

    @property
    def is_complete(self) -> bool:
        return self.tally.cases == self.identity.space_size

    @property
    def unvouched_cases(self) -> int:
        """How many may have been judged by other code than the file says."""
        return self.cases_of_unknown_code if self.identity.code_sha256 else self.tally.cases

    def plus(self, places: range, tally: Tally) -> "Sweep":
        return replace(self, done=joined([*self.done, places]), tally=self.tally + tally)

    def failures(self) -> dict[str, Failure]:
        """By gate. The cases still to come can mend none of these."""
        tally = self.tally
        slowest = tally.slowest[0].case if tally.slowest else None
        bounds = bound_gates(self.budget, tally, slowest, with_means=self.is_complete)
        bounds |= untimed_gates(self.budget, tally) if self.is_complete else {}
        gates = {ANSWERS: self._wrong_answers(), **bounds, OPTIMAL_RATE: self._shortfall()}
        return {gate: failure for gate, failures in gates.items() for failure in failures}

    def _wrong_answers(self) -> Iterator[Failure]:
        for first in self.tally.first_faults[:1]:
            count = f"{self.tally.faults:,} wrong or missing"
            yield Failure(f"{count}; case {first.case}: {first.fault}", first.case)

    def _shortfall(self) -> Iterator[Failure]:
        tally, size, least = self.tally, self.identity.space_size, self.budget.optimal_rate
        missed = tally.cases - tally.optimal
        if least is not None and (size - missed) / size < least:
            case = (tally.worst_losses or tally.first_faults)[0].case
            shortfall = f"{missed:,} of {size:,} are missed, too many for {100 * least:.6g}%"
            yield Failure(f"optimal answers: {shortfall}; one is case {case}", case)
