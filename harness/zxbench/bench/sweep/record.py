"""The state of a sweep, and whether it keeps to its budget."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from zxbench.bench.gates import ANSWERS, OPTIMAL_RATE, Failure, Slowest, bound_gates, untimed_gates
from zxbench.bench.sweep.identity import Identity
from zxbench.bench.sweep.ranges import joined
from zxbench.bench.sweep.tally import ListedCase, Tally
from zxbench.bench.workload import Budget


@dataclass(frozen=True)
class Recheck:
    """What came of trying some cases from every start, in every state and with interrupts."""

    slowest_cases: int
    fixed_cases: int
    slowest: ListedCase | None
    first_fault: ListedCase | None


@dataclass(frozen=True)
class Sweep:
    identity: Identity
    budget: Budget
    done: tuple[range, ...] = ()
    """The indexes of the cases that the tally counts."""
    tally: Tally = field(default_factory=Tally)
    cases_of_unknown_code: int = 0
    """Those that were run before the file recorded the code, if it has been resumed since."""
    recheck: Recheck | None = None
    """It is made whenever a run ends without being stopped."""

    @property
    def slowest(self) -> ListedCase | None:
        both = [*self.tally.slowest[:1], self.recheck.slowest if self.recheck else None]
        return max(filter(None, both), key=lambda one: one.tstates, default=None)

    @property
    def max_tstates(self) -> int | None:
        return self.slowest.tstates if self.slowest else None

    @property
    def is_complete(self) -> bool:
        return self.tally.cases == self.identity.space_size

    @property
    def cases_of_unrecorded_code(self) -> int:
        """How many may have been judged by other code than the file says."""
        return self.cases_of_unknown_code if self.identity.code_sha256 else self.tally.cases

    def plus(self, indexes: range, tally: Tally) -> "Sweep":
        done = joined([*self.done, indexes])
        return replace(self, done=done, tally=self.tally + tally, recheck=None)

    def failures(self) -> dict[str, Failure]:
        """By gate. The cases still to come can mend none of these."""
        worst = self.slowest
        tally = replace(self.tally, slowest=(worst,) if worst else ())
        slowest = Slowest(worst.case, worst.phase) if worst else None
        bounds = bound_gates(self.budget, tally, slowest, with_means=self.is_complete)
        bounds |= untimed_gates(self.budget, tally) if self.is_complete else {}
        gates = {ANSWERS: self._wrong_answers(), **bounds, OPTIMAL_RATE: self._shortfall()}
        if self.is_complete and self.identity.conditions is not None and self.recheck is None:
            stopped = "it was stopped before its slowest cases were rechecked; run it again"
            gates["recheck"] = [Failure(stopped)]
        return {gate: failure for gate, failures in gates.items() for failure in failures}

    def _wrong_answers(self) -> Iterator[Failure]:
        for first in self.tally.first_faults[:1]:
            count = f"{self.tally.faults:,} wrong or missing"
            yield Failure(f"{count}; case {first.case}: {first.fault}", first.case, first.phase)
            return
        if self.recheck and (fault := self.recheck.first_fault):
            yield Failure(f"case {fault.case}: {fault.fault}", fault.case, fault.phase)

    def _shortfall(self) -> Iterator[Failure]:
        tally, size, least = self.tally, self.identity.space_size, self.budget.optimal_rate
        missed = tally.cases - tally.optimal
        if least is not None and (size - missed) / size < least:
            case = (tally.worst_losses or tally.first_faults)[0].case
            shortfall = f"{missed:,} of {size:,} are missed, too many for {100 * least:.6g}%"
            yield Failure(f"optimal answers: {shortfall}; one is case {case}", case)
