"""Holds a program's results to right answers, to its budget and to its baseline."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

from zxbench.bench.baseline import Record, read_baseline
from zxbench.bench.conditions import BUILD_WARNINGS, how_to_accept
from zxbench.bench.gates import (
    ANSWERS,
    METRICS,
    NOT_OPTIMAL,
    OPTIMAL_RATE,
    Failure,
    Metric,
    Slowest,
    bound_gates,
    precise,
    untimed_gates,
)
from zxbench.bench.proof import Proof, proof_failures, read_proof
from zxbench.bench.results import Results
from zxbench.bench.running import with_extremes
from zxbench.bench.search import MOST_CRASHES
from zxbench.bench.variant import Variant
from zxbench.errors import InputError
from zxbench.formats.image import NamingWarning

BASELINE, BUILD, PROOF, SCREENS = "baseline", "build", "proof", "screens"

_SHOWN_FAULTS = 5
_OLD_BASELINE = (
    "The baseline was made before these defaults changed: {}. "
    "Run `zxbench check --update-baseline` to accept today's figures."
)
_ADVICE = "use --update-baseline to accept this run, or --no-baseline"


@dataclass(frozen=True)
class Check:
    results: Results
    gates: Mapping[str, Sequence[Failure]]
    """Each test that was made, by name, with its failures."""
    record: Record | None = None
    """The figures as a baseline holds them. None if a case crashed."""
    baseline: Record | None = None
    """What they were compared with."""
    proof: Proof | None = None
    warnings: Sequence[str] = ()
    """What the user should know, although it does not affect the verdict."""
    against: str | None = None
    """The revision that stood for the baseline, if one did."""
    is_new: bool = False
    """The program is not in that revision."""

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
    workers: int | None = 1,
) -> Check:
    """`baseline` is a file, or its records. With none, only answers and budget are tested.

    If the workload has a proof, its worst cases are run too, on `workers` processes.
    """
    check_threshold(threshold_percent)
    if isinstance(baseline, str | PathLike):
        baseline = read_baseline(Path(baseline))
    workload = results.variant.workload
    proof = None if results.plan.is_hand_picked else read_proof(results.variant)
    recorded = results
    if proof:
        recorded = with_extremes(results, proof.worst_cases(workload), workers)
        results = with_extremes(recorded, proof.failed_cases(workload), workers)
    played = results.playthrough
    gates = dict(played.gates) if played else {ANSWERS: list(_wrong_answers(results))}
    if doubts := list(build_failures(results.variant)):
        gates[BUILD] = doubts
    record = earlier = None
    if not any(one.crashed for one in results.faults):
        gates |= _budget_gates(results)
        record = Record.of(recorded)
        if baseline is not None:
            earlier = baseline.get(workload.name)
            gates[BASELINE] = list(_against_baseline(recorded, record, earlier, threshold_percent))
            earlier = None if earlier and earlier.mismatch(record) else earlier
    if workload.proof and not results.plan.is_hand_picked:
        gates[PROOF] = list(proof_failures(results.variant, proof, gates))
    warnings = [f"{workload.name}: {warning}" for warning in played.warnings] if played else []
    return Check(results, gates, record, earlier, proof, warnings)


def check_against(check: Check, earlier: Results, threshold_percent: float | None) -> Check:
    """The same check, with an earlier build's results on the same cases as its baseline.

    With no threshold, the figures are left alone.
    """
    results, gates, record = check.results, dict(check.gates), None
    if results.playthrough:
        gates[SCREENS] = list(filter(None, [screen_failure(earlier, results)]))
    if crash := next((one for one in earlier.faults if one.crashed), None):
        if check.record:  # Or else today's crash has been told, and this may be its cause.
            name, case = earlier.variant.workload.name, earlier.text_of(crash)
            cause = f"{name} fails in case {case}, so it is no baseline: {crash.verdict.fault}"
            gates[BASELINE] = [Failure(cause, case)]
    elif check.record and threshold_percent is not None:
        record = check.record._replace(figures=Record.of(earlier).figures)
        gates[BASELINE] = list(_against_baseline(results, check.record, record, threshold_percent))
    return replace(check, gates=gates, baseline=record)


def screen_failure(earlier: Results, today: Results) -> Failure | None:
    """The first pass of a game that leaves another screen than it did."""
    then, now = earlier.playthrough, today.playthrough
    if not (then and now and then.frames and now.frames):
        return None
    for one in today.measurements:
        index, case = one.case, today.text_of(one)
        if index >= min(then.frames.count, now.frames.count):
            continue
        if then.frames.screen_digests[index] != now.frames.screen_digests[index]:
            from zxbench.observe.screens import saved_difference  # NumPy is slow to import.

            picture = saved_difference(then.frames.screen(index), now.frames.screen(index))
            first = f"{case} is the first whose screen differs from {earlier.variant.workload.name}"
            return Failure(f"{first}\n  {picture}", case)
    return None


def build_failures(variant: Variant[Any, Any]) -> Iterator[Failure]:
    """A build that warns may not be the program that was meant."""
    for warning in variant.built.warnings:
        is_harmless = isinstance(warning, NamingWarning)
        if not is_harmless and BUILD_WARNINGS not in variant.conditions.accepted:
            advice = f"mend it, or set {how_to_accept(BUILD_WARNINGS)}"
            yield Failure(f"the build has a warning; {advice}\n  {warning}")


def check_threshold(percent: float, name: str = "threshold_percent") -> None:
    if not isinstance(percent, Real) or not 0 <= float(percent) < math.inf:
        shown = f"{percent:g}" if isinstance(percent, float) else f"{percent!r:.40}"
        raise InputError(f"{name} {shown}: give a percentage from 0 up")


def _wrong_answers(results: Results) -> Iterator[Failure]:
    faults = results.faults
    for measurement in faults[:_SHOWN_FAULTS]:
        case = results.text_of(measurement)
        picture = measurement is faults[0] and results.picture_of(measurement)
        message = f"case {case}: {measurement.verdict.fault}" + (
            f"\n  {picture}" if picture else ""
        )
        yield Failure(message, case, measurement.verdict_phase)
    if results.was_given_up:
        done = f"{len(results.measurements):,} of {len(results.plan.cases):,} cases"
        yield Failure(f"given up after {done}: {MOST_CRASHES} crashed or hung")
    elif len(faults) > _SHOWN_FAULTS:
        yield Failure(f"{len(faults):,} of {results.cases_run:,} answers are wrong in all")


def _budget_gates(results: Results) -> dict[str, list[Failure]]:
    budget = results.variant.workload.budget
    with_means = not results.plan.is_hand_picked
    gates = bound_gates(budget, results, _slowest_case(results), with_means=with_means)
    gates |= untimed_gates(budget, results) if with_means else {}
    if budget.optimal_rate is not None:
        gates[OPTIMAL_RATE] = list(_shortfall(results, budget.optimal_rate))
    return gates


def _shortfall(results: Results, least: float) -> Iterator[Failure]:
    # "Always optimal" speaks of the fixed cases too.
    held = results.cases_run if least == 1 else len(results.sample)
    flawed = [*results.faults, *results.near_misses] if least == 1 else results.sample
    missed = [one for one in flawed if not one.verdict.is_optimal]
    rate = (held - len(missed)) / held
    if rate < least:
        worst = max(missed, key=lambda one: one.verdict.loss)
        case = results.text_of(worst)
        how = "is wrong" if worst.verdict.fault else f"is {worst.verdict.loss:g} from the best"
        yield Failure(
            f"optimal answers: {held - len(missed):,} of {held:,} is {100 * rate:.6g}%, "
            f"under the budget of {100 * least:.6g}%; the answer to case {case} {how}",
            case,
            worst.verdict_phase,
        )


def _against_baseline(
    results: Results, record: Record, earlier: Record | None, threshold_percent: float
) -> Iterator[Failure]:
    if earlier is None:
        yield Failure(f"the baseline has no figures for this program; {_ADVICE}")
        return
    if mismatch := earlier.mismatch(record):
        yield Failure(f"the baseline was made with {mismatch}; {_ADVICE}")
        return
    metrics = {metric.name: metric for metric in METRICS}
    for name, now in record.figures.items():
        # A figure that is newer than the baseline has nothing to be held to.
        metric, then = metrics.get(name, Metric(name, name, name)), earlier.figures.get(name, now)
        if 100 * (now - then) > threshold_percent * then:
            percent = f" ({(now - then) / then:+.2%})" if then else ""
            ending = f"; slowest: {_slowest_case(results)}" if metric.is_time else ""
            if metric is NOT_OPTIMAL:
                ending = f"; the first: {results.text_of(results.near_misses[0])}"
            if metric.name != "bytes" and (changes := earlier.changed_defaults(record)):
                ending += f"\n  {_OLD_BASELINE.format('; '.join(changes))}"
            yield Failure(
                f"{metric.title}: up from {precise(then)} to {precise(now)}{percent}, "
                f"past the threshold of {threshold_percent:g}%{ending}"
            )


def _slowest_case(results: Results) -> Slowest | None:
    one = results.slowest
    return Slowest(results.text_of(one), one.phase, one.is_slowed_by_state) if one else None
