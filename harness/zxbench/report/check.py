"""A check as terminal text, JSON, Markdown and JUnit XML."""

from collections.abc import Callable, Sequence

from zxbench.bench.check import BASELINE, Check
from zxbench.bench.gates import METRICS, NOT_OPTIMAL, Failure
from zxbench.bench.measurement import Unchecked
from zxbench.bench.proof import Proof
from zxbench.bench.results import Results
from zxbench.report.conditions import conditions, new_program, unchecked_notes, worst_case
from zxbench.report.junit import JunitCase, JunitSuite, junit
from zxbench.report.sweep import sweep_conditions, sweep_notes
from zxbench.report.tables import (
    Grid,
    figure,
    markdown_code,
    markdown_grid,
    markdown_text,
    percent,
    print_grid,
)
from zxbench.report.wording import visible

Replay = Callable[[str, Failure], str]
"""The command that shows a program's failure again."""


def print_check(check: Check, replay: Replay) -> None:
    """Cases that were picked by hand are shown one by one, in place of the figures."""
    print(visible(f"{check.name}: {conditions(check.results)}"))
    if check.results.plan.is_hand_picked:
        _print_cases(check.results)
    else:
        print_grid(_figures(check))
    for note in _notes_and_warnings(check):
        print(visible(note), end="\n\n")
    for failure in _failures(check):
        print(f"FAIL {visible(check.name)}: {_in_full(check, failure, replay)}\n")


def _print_cases(results: Results) -> None:
    for one in results.measurements:
        loss = f"passes, but {one.verdict.loss:g} from the best" if one.verdict.loss else "passes"
        wrong = "overruns" if results.playthrough else "wrong"
        verdict = f"{wrong if one.verdict.fault is not None else loss}; {one.tstates:,} T-states"
        verdict += "" if one.phase is None else f", from T-state {one.phase:,} of the frame"
        print(visible(f"{results.text_of(one)}: {'no answer' if one.crashed else verdict}"))
    print()


def outcome(checks: Sequence[Check]) -> str:
    failed = [check.name for check in checks if not check.passed]
    names = ", ".join(failed or (check.name for check in checks))
    return visible(f"{'Failed' if failed else 'Passed'}: {names}")


def check_record(check: Check, replay: Replay) -> dict[str, object]:
    results, slowest = check.results, check.results.slowest
    return {
        "program": check.name,
        "passed": check.passed,
        "options": results.variant.settings,
        "contended": results.variant.hardware.contended,
        "cases": results.cases_run,
        "exhaustive": results.is_exhaustive,
        "possible_cases": results.possible_cases,
        "seed": results.plan.seed,
        "wrong": len(results.faults),
        "mean_tstates": results.mean_tstates,
        "max_tstates": slowest and slowest.tstates,
        "slowest_case": slowest and results.text_of(slowest),
        "slowest_phase": slowest and slowest.phase,
        "bytes": results.size,
        "stack_bytes": results.stack_depth,
        "optimal_rate": results.optimal_rate,
        "budget": vars(results.variant.workload.budget),
        "baseline": check.baseline and check.baseline.figures,
        "against": check.against,
        "new": check.is_new,
        "proof": check.proof and _proof_record(check.proof),
        "lapses": results.unchecked,
        "notes": _notes(check),
        "warnings": check.warnings,
        "failures": [
            {"gate": gate, **vars(failure), "replay": replay(check.name, failure)}
            for gate, failures in check.gates.items()
            for failure in failures
        ],
    }


def checks_markdown(checks: Sequence[Check], replay: Replay) -> str:
    parts = ["## zxbench check", f"**{markdown_text(outcome(checks))}**"]
    for check in checks:
        parts += [
            f"### {markdown_text(check.name)}: {'passed' if check.passed else 'failed'}",
            f"{conditions(check.results)}.",
            markdown_grid(_figures(check)),
            *map(markdown_text, _notes_and_warnings(check)),
            *(markdown_code(_in_full(check, failure, replay)) for failure in _failures(check)),
        ]
    return "\n\n".join(parts) + "\n"


def checks_junit(checks: Sequence[Check], replay: Replay) -> str:
    """A suite for each program, and a test for each gate."""

    def case(check: Check, gate: str, failures: Sequence[Failure]) -> JunitCase:
        text = "\n".join(_in_full(check, failure, replay) for failure in failures)
        return JunitCase(gate, text or None)

    return junit(
        [
            JunitSuite(
                check.name,
                [case(check, *gate) for gate in check.gates.items()],
                "\n".join([conditions(check.results), *_notes_and_warnings(check)]),
            )
            for check in checks
        ]
    )


def _notes(check: Check) -> list[str]:
    notes = unchecked_notes(check.results.unchecked, check.results.cases_run)
    if check.is_new:
        notes.append(new_program(check.name, str(check.against)))
    elif check.against and Unchecked.NOT_JUDGED in check.results.unchecked:
        notes.append(f"To compare a routine's answers with {check.against}, list its `outputs`.")
    return [*notes, _standing(check, check.proof)] if check.proof else notes


def _notes_and_warnings(check: Check) -> list[str]:
    warnings = (f"Warning: {warning}" for warning in check.warnings)
    return [*worst_case(check.results), *_notes(check), *warnings]


def _standing(check: Check, proof: Proof) -> str:
    done, size = proof.sweep.tally.cases, proof.sweep.identity.space_size
    extent = f"all {size:,}" if proof.sweep.is_complete else f"{done:,} of {size:,}"
    sweep = f"The sweep in {proof.file.name}, of {extent} cases,"
    if proof.difference:
        return f"{sweep} no longer describes this program: it was made with {proof.difference}."
    has_failures = bool(proof.failures(check.results.variant.workload))
    standing = f"{sweep} describes today's bytes{', and has failures' * has_failures}."
    if proof.sweep.identity.conditions and not proof.sweep.identity.contended:
        standing += f" It was run with {sweep_conditions(proof.sweep)}."
    said = unchecked_notes(check.results.unchecked, check.results.cases_run)
    return " ".join([standing, *(note for note in sweep_notes(proof.sweep) if note not in said)])


def _proof_record(proof: Proof) -> dict[str, object]:
    return {
        "current": proof.difference is None,
        "complete": proof.sweep.is_complete,
        "cases": proof.sweep.tally.cases,
    }


def _figures(check: Check) -> Grid:
    results, budget = check.results, check.results.variant.workload.budget
    faults = "passes that fail" if results.playthrough else "wrong answers"
    rows = [[faults, figure(len(results.faults)), "0", "", ""]]
    for metric in METRICS if check.record else ():
        name = metric.name
        now = check.record.figures[name] if check.record else None
        then = check.baseline.figures[name] if check.baseline else None
        if now or then or metric is not NOT_OPTIMAL:
            change = "" if check.change(name) is None else f"{check.change(name):+.2f}%"
            rows.append(
                [metric.title, figure(now), figure(metric.bound(budget)), figure(then), change]
            )
    if check.record and results.is_graded:
        rows.append(
            ["optimal", percent(results.optimal_rate), percent(budget.optimal_rate), "", ""]
        )
    return Grid(
        ["", "measured", "budget", check.against or BASELINE, "change"], rows
    ).without_empty_columns()


def _failures(check: Check) -> list[Failure]:
    return [failure for failures in check.gates.values() for failure in failures]


def _in_full(check: Check, failure: Failure, replay: Replay) -> str:
    return visible(f"{failure.message}\n  replay: {replay(check.name, failure)}")
