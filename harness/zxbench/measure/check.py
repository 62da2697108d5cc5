"""Holds a program's results to right answers, to its budget and to its baseline."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from zxbench.measure.baseline import FIGURES, Record, read_baseline
from zxbench.measure.gates import ANSWERS, OPTIMAL_RATE, TITLES, Failure, bound_gates, precise
from zxbench.measure.proof import Proof
from zxbench.measure.results import MOST_BREAKDOWNS, Results

BASELINE = "baseline"

_SHOWN_FAULTS = 5
_ADVICE = "use --update-baseline to accept this run, or --no-baseline"


@dataclass(frozen=True)
class Check:
    results: Results
    gates: Mapping[str, Sequence[Failure]]
    """Each test that was made, by name, with its failures."""
    record: Record | None = None
    """The figures as a baseline holds them. None if a case broke down."""
    baseline: Record | None = None
    """What they were compared with."""
    proof: Proof | None = None

    @property
    def name(self) -> str:
        return self.results.variant.workload.name

    @property
    def passed(self) -> bool:
        return not any(self.gates.values())

    def __bool__(self) -> bool:
        """So that `assert check` can fail."""
        return self.passed

    def change(self, figure: str) -> float | None:
        """Against the baseline, in percent."""
        if self.record is None or self.baseline is None:
            return None
        now, then = self.record.figures[figure], self.baseline.figures[figure]
        return 100 * (now - then) / then if then else None if now else 0.0


def check_results(
    results: Results,
    *,
    baseline: str | PathLike[str] | Mapping[str, Record] | None = None,
    threshold_percent: float = 1.0,
) -> Check:
    """`baseline` is a file, or its records. With none, only answers and budget are tested."""
    if isinstance(baseline, str | PathLike):
        baseline = read_baseline(Path(baseline))
    gates = {ANSWERS: list(_wrong_answers(results))}
    if any(one.broke_down for one in results.measurements):
        return Check(results, gates)
    gates |= _budget_gates(results)
    record = Record.of(results)
    if baseline is None:
        return Check(results, gates, record)
    earlier = baseline.get(results.variant.workload.name)
    if earlier is None:
        failures = [Failure(f"the baseline has no figures for this program; {_ADVICE}")]
    elif mismatch := earlier.mismatch(record):
        failures, earlier = [Failure(f"the baseline was made with {mismatch}; {_ADVICE}")], None
    else:
        failures = list(_regressions(results, record, earlier, threshold_percent))
    return Check(results, gates | {BASELINE: failures}, record, earlier)


def check_single_cases(results: Results) -> Check:
    """For cases picked by hand, whose mean says nothing."""
    check = check_results(results)
    gates = {name: failures for name, failures in check.gates.items() if name != "mean_tstates"}
    return Check(results, gates, check.record)


def _wrong_answers(results: Results) -> Iterator[Failure]:
    faults = results.faults
    for measurement in faults[:_SHOWN_FAULTS]:
        case = results.text_of(measurement)
        yield Failure(f"case {case}: {measurement.verdict.fault}", case)
    if results.was_given_up:
        done = f"{len(results.measurements):,} of {len(results.plan.cases):,} cases"
        yield Failure(f"given up after {done}: {MOST_BREAKDOWNS} crashed or hung")
    elif len(faults) > _SHOWN_FAULTS:
        yield Failure(f"{len(faults):,} of {len(results.measurements):,} answers are wrong in all")


def _budget_gates(results: Results) -> dict[str, list[Failure]]:
    budget = results.variant.workload.budget
    case, worst = _slowest(results)
    gates = bound_gates(
        budget, worst=worst, mean=results.mean_tstates, size=results.size, slowest=case
    )
    if budget.optimal_rate is not None:
        gates[OPTIMAL_RATE] = list(_shortfall(results, budget.optimal_rate))
    return gates


def _shortfall(results: Results, least: float) -> Iterator[Failure]:
    # "Always optimal" speaks of the fixed cases too.
    held = results.measurements if least == 1 else results.sample
    missed = [one for one in held if not one.verdict.is_optimal]
    rate = (len(held) - len(missed)) / len(held)
    if rate < least:
        worst = max(missed, key=lambda one: one.verdict.loss)
        case = results.text_of(worst)
        how = "is wrong" if worst.verdict.fault else f"is {worst.verdict.loss:g} from the best"
        yield Failure(
            f"optimal answers: {len(held) - len(missed):,} of {len(held):,} is {100 * rate:.6g}%, "
            f"under the budget of {100 * least:.6g}%; the answer to case {case} {how}",
            case,
        )


def _regressions(
    results: Results, record: Record, earlier: Record, threshold_percent: float
) -> Iterator[Failure]:
    slowest = f"; slowest: {_slowest(results)[0]}"
    missed = results.near_misses[:1]
    endings = {
        "worst_tstates": slowest,
        "mean_tstates": slowest,
        "not_optimal": "".join(f"; the first: {results.text_of(one)}" for one in missed),
    }
    for name in FIGURES:
        now, then = record.figures[name], earlier.figures[name]
        if 100 * (now - then) > threshold_percent * then:
            percent = f" ({(now - then) / then:+.2%})" if then else ""
            yield Failure(
                f"{TITLES[name]}: up from {precise(then)} to {precise(now)}{percent}, "
                f"past the threshold of {threshold_percent:g}%{endings.get(name, '')}"
            )


def _slowest(results: Results) -> tuple[str, int]:
    slowest = max(results.measurements, key=lambda one: one.tstates)
    return results.text_of(slowest), slowest.tstates
