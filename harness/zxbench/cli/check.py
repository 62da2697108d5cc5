"""`zxbench check`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from zxbench.cli import arguments, measuring
from zxbench.cli.project import Config, ProgramNames, select_project
from zxbench.errors import InputError, ProgramError

if TYPE_CHECKING:
    from zxbench.measure.baseline import Record
    from zxbench.measure.check import Check
    from zxbench.measure.results import Plan, Results
    from zxbench.project import Project
    from zxbench.workload import Hardware, Variant

BaselineFile = Annotated[
    Path | None, Option("--baseline", metavar="FILE", help="In place of the project's.")
]
Update = Annotated[bool, Option("--update-baseline", help="Save the figures, if all else passes.")]
NoBaseline = Annotated[bool, Option("--no-baseline", help="Test answers and budgets only.")]
Threshold = Annotated[
    float | None, Option(metavar="PERCENT", help="How much worse than the baseline may pass.")
]
JUnit = Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML here; - is stdout.")]


def check(
    config: Config = None,
    solver: arguments.SolverName = None,
    programs: ProgramNames = None,
    options: arguments.Options = None,
    cases: measuring.CaseCount = None,
    seed: measuring.Seed = None,
    given: measuring.GivenCases = None,
    baseline: BaselineFile = None,
    update: Update = False,
    no_baseline: NoBaseline = False,
    threshold: Threshold = None,
    contended: arguments.Contended = False,
    rom: arguments.Rom = None,
    workers: measuring.Workers = None,
    junit: JUnit = None,
    markdown: measuring.Markdown = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Hold each program to right answers, its budget and the baseline."""
    from zxbench.measure.check import check_single_cases
    from zxbench.report import check as report
    from zxbench.report.outputs import save
    from zxbench.report.terminal import print_json
    from zxbench.workload import Hardware

    is_shown = measuring.stdout_is_free(as_json, {"--junit": junit, "--markdown": markdown})
    project = select_project(config, solver, programs)
    _refuse_conflicts(project, given, baseline, update, no_baseline, threshold)
    path = None if given or no_baseline else baseline or project.baseline
    records = _read(path, is_needed=not update and bool(baseline or project.needs_baseline))
    allowed = project.threshold_percent if threshold is None else threshold
    variants = _build(project, options, Hardware(contended=contended, rom=rom))
    plans = [measuring.choose_cases(v.workload, given, cases, seed, project.seed) for v in variants]

    def replay(name: str, case: str | None) -> str:
        flags: dict[str, object] = {"--config": config, "--solver": solver}
        flags |= {"--program": None if solver else name, "--option": options}
        flags |= {"--contended": contended, "--rom": rom, "--case": given if case is None else case}
        if case is None:
            flags |= {"--cases": cases, "--seed": seed}
            against = {"--threshold": threshold, "--baseline": baseline}
            flags |= {"--no-baseline": True} if no_baseline or update else against
        return measuring.check_command(flags)

    checks = []
    for variant, plan in zip(variants, plans, strict=True):
        checks.append(
            check_single_cases(_run(variant, plan, workers))
            if given
            else _check(variant, plan, workers, None if update else records, allowed)
        )
        if is_shown:
            (report.print_cases if given else report.print_check)(checks[-1], replay)
        elif as_json:
            print_json(report.check_record(checks[-1], replay))
    if is_shown:
        print(report.outcome(checks), flush=True)
    for file, write in ((junit, report.checks_junit), (markdown, report.checks_markdown)):
        if file:
            save(file, write(checks, replay))
    if path and update:
        _update(path, checks, kept=(records or {}) if programs or solver else {})
    elif path:
        _advise(path, checks, is_missing=records is None, threshold=allowed)
    if not all(one.passed for one in checks):
        raise Exit(ProgramError.exit_status)


def _refuse_conflicts(
    project: "Project",
    given: Sequence[str] | None,
    baseline: Path | None,
    update: bool,
    no_baseline: bool,
    threshold: float | None,
) -> None:
    if threshold is not None and not 0 <= threshold < float("inf"):
        raise InputError(f"--threshold {threshold:g}: give a percentage from 0 up")
    if (given or no_baseline) and (update or baseline or threshold is not None):
        skipping = "--case" if given else "--no-baseline"
        using = "--update-baseline" if update else "--baseline" if baseline else "--threshold"
        raise InputError(f"{skipping} leaves the baseline out; drop it, or {using}")
    if (update or threshold is not None) and not (baseline or project.baseline):
        raise InputError("a bundled solver has no baseline of its own; give --baseline FILE")
    if given and len(project.workloads) > 1:
        raise InputError("--case belongs to one program; pick it with --program")


def _read(path: Path | None, *, is_needed: bool) -> "dict[str, Record] | None":
    from zxbench.measure.baseline import read_baseline

    if path and path.exists():
        return read_baseline(path)
    if path and is_needed:
        raise InputError(f"{path}: there is no such baseline; make it with --update-baseline")
    return None


def _build(
    project: "Project", options: list[str] | None, hardware: "Hardware"
) -> "list[Variant[Any, Any]]":
    """All of them first, so that a mistake in the last does not wait for the others' runs."""
    from zxbench.workload import Variant

    settings = arguments.assignments("--option", options)
    if settings and len(project.workloads) > 1:
        for workload in project.workloads:
            if unknown := sorted(settings.keys() - {option.name for option in workload.options}):
                raise InputError(
                    f"{workload.name} has no option {unknown[0]!r}; pick a program with --program"
                )
    variants = [Variant(workload, settings, hardware) for workload in project.workloads]
    measuring.warn_of_builds(variants)
    return variants


def _run(variant: "Variant[Any, Any]", plan: "Plan", workers: int | None) -> "Results":
    from zxbench.measure.results import run_plan
    from zxbench.report.terminal import progress

    with progress(variant.workload.name, len(plan.cases)) as advance:
        return run_plan(variant, plan, workers=workers, advance=advance)


def _check(
    variant: "Variant[Any, Any]",
    plan: "Plan",
    workers: int | None,
    baseline: "Mapping[str, Record] | None",
    threshold: float,
) -> "Check":
    from zxbench.measure.check import check_results
    from zxbench.measure.proof import read_proof
    from zxbench.report.terminal import warn

    if proof := read_proof(variant):
        plan = proof.joined_to(plan, variant.workload)
    elif named := variant.workload.proof:
        warn(f"the proof {named} does not exist; make it with `zxbench sweep --results`")
    results = _run(variant, plan, workers)
    checked = check_results(results, baseline=baseline, threshold_percent=threshold)
    return replace(checked, proof=proof)


def _update(path: Path, checks: "Sequence[Check]", kept: "Mapping[str, Record]") -> None:
    from zxbench.measure.baseline import write_baseline
    from zxbench.report.terminal import note, warn

    if all(one.passed for one in checks):
        write_baseline(path, {**kept, **{one.name: one.record for one in checks if one.record}})
        note(f"Saved {path}: commit it with the code.")
    else:
        warn(f"{path} was not updated, since the check failed")


def _advise(path: Path, checks: "Sequence[Check]", *, is_missing: bool, threshold: float) -> None:
    from zxbench.measure.baseline import FIGURES
    from zxbench.report.terminal import note, warn

    if is_missing:
        warn(f"there is no {path}, so regressions go unseen; make it with --update-baseline")
    for one in checks:
        if one.passed and any((one.change(name) or 0) < -threshold for name in FIGURES):
            note(f"{one.name} beats the baseline: --update-baseline holds it to the gain.")
