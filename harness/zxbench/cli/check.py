"""`zxbench check`."""

from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from zxbench.bench.baseline import update_baseline
from zxbench.bench.check import Check, check_threshold
from zxbench.bench.gates import METRICS, Failure
from zxbench.cli import arguments, measuring
from zxbench.cli.project import select_project
from zxbench.cli.shell import check_command
from zxbench.errors import InputError, ProgramError
from zxbench.machine import Hardware
from zxbench.project import Project
from zxbench.project.gate import baseline_records, build_variants, run_checks
from zxbench.project.revision import hold_against
from zxbench.report import check as report
from zxbench.report.outputs import Outputs
from zxbench.report.terminal import note, print_json, progress, warn
from zxbench.report.unfinished import reporting_errors, withdraw_earlier_reports

BaselineFile = Annotated[
    Path | None,
    Option("--baseline", metavar="FILE", help="Use this baseline file instead of the project's."),
]
Update = Annotated[
    bool,
    Option("--update-baseline", help="Save the figures as the new baseline, if the check passes."),
]
NoBaseline = Annotated[
    bool, Option("--no-baseline", help="Skip the baseline, and check only answers and budgets.")
]
Threshold = Annotated[
    float | None,
    Option(metavar="PERCENT", help="Allow a regression of this much against the baseline."),
]


def command(
    config: arguments.Config = None,
    solver: arguments.SolverName = None,
    programs: measuring.ProgramNames = None,
    options: arguments.Options = None,
    cases: measuring.CaseCount = None,
    seed: measuring.Seed = None,
    given: measuring.GivenCases = None,
    phase: measuring.Phase = None,
    against: measuring.Against = None,
    baseline: BaselineFile = None,
    update: Update = False,
    no_baseline: NoBaseline = False,
    threshold: Threshold = None,
    contended: arguments.Contended = None,
    rom: arguments.Rom = None,
    workers: measuring.Workers = None,
    junit: arguments.JUnit = None,
    markdown: measuring.Markdown = None,
    as_json: arguments.AsJson = False,
) -> None:
    outputs = Outputs({"--junit": junit, "--markdown": markdown}, as_json=as_json)

    def replay(name: str, failure: Failure) -> str:
        # A failure that no single case shows needs all the cases again, and their baseline.
        whole_run: dict[str, object] = {"cases": cases, "seed": seed}
        held_to = {"threshold": threshold, "baseline": baseline}
        whole_run |= {"baseline": False} if no_baseline or update else held_to
        return check_command(
            config=config,
            solver=solver,
            program=None if solver else name,
            option=options,
            contended=contended,
            rom=rom,
            case=given if failure.case is None else failure.case,
            phase=phase if failure.phase is None else failure.phase,
            against=revision and revision.commit,
            **(whole_run if failure.case is None else {}),
        )

    with reporting_errors(outputs, "check"), measuring.stdout_reserved() as stdout:
        project = select_project(config, solver, programs)
        _refuse_conflicts(project, given, baseline, update, no_baseline, threshold)
        if against is not None and (baseline or update):
            flag = "--update-baseline" if update else "--baseline"
            raise InputError(f"--against is the baseline, so it cannot be used with {flag}")
        project = replace(
            project,
            baseline=None
            if given or no_baseline or against is not None
            else baseline or project.baseline,
            needs_baseline=not update and bool(baseline or project.needs_baseline),
            threshold_percent=project.threshold_percent if threshold is None else threshold,
        )
        records, settings = baseline_records(project), arguments.assignments("--option", options)
        variants = build_variants(project, settings, Hardware(contended=contended, rom=rom), phase)
        revision = None
        if against is not None:
            revision = hold_against(project, variants, against, settings)
            revision = revision._replace(is_baseline=not (no_baseline or given))
        outputs.protect_inputs()
        measuring.warn_of_builds(variants)
        withdraw_earlier_reports(outputs, "check")
        plans = [
            measuring.choose_cases(one.workload, given, cases, seed, project.seed)
            for one in variants
        ]
        checks = []
        held, records = (replace(project, baseline=None), None) if update else (project, records)
        for one in run_checks(held, variants, plans, records, workers, progress, revision):
            checks.append(one)
            with redirect_stdout(stdout):
                if outputs.is_stdout_free:
                    report.print_check(one, replay)
                elif as_json:
                    print_json(report.check_record(one, replay))
    if outputs.is_stdout_free:
        print(report.outcome(checks), flush=True)
    outputs.save("--junit", lambda: report.checks_junit(checks, replay))
    outputs.save("--markdown", lambda: report.checks_markdown(checks, replay))
    if project.baseline and update:
        _update(project.baseline, checks, keeps_others=bool(programs or solver))
    elif project.baseline:
        _advise(project, checks)
    if not all(one.passed for one in checks):
        raise Exit(ProgramError.exit_status)


def _refuse_conflicts(
    project: Project,
    given: Sequence[str] | None,
    baseline: Path | None,
    update: bool,
    no_baseline: bool,
    threshold: float | None,
) -> None:
    check_threshold(threshold or 0, "--threshold")
    if (given or no_baseline) and (update or baseline or threshold is not None):
        skipping = "--case" if given else "--no-baseline"
        using = "--update-baseline" if update else "--baseline" if baseline else "--threshold"
        raise InputError(f"{skipping} skips the baseline, so it cannot be used with {using}")
    if (update or threshold is not None) and not (baseline or project.baseline):
        raise InputError("a bundled solver has no baseline of its own; give --baseline FILE")
    if given and len(project.workloads) > 1:
        raise InputError("--case applies to one program; pick it with --program")


def _update(path: Path, checks: Sequence[Check], *, keeps_others: bool) -> None:
    if all(one.passed for one in checks):
        records = {one.name: one.record for one in checks if one.record}
        update_baseline(path, records, keeps_others=keeps_others)
        note(f"Saved {path}: commit it with the code.")
    else:
        warn(f"{path} was not updated, since the check failed")


def _advise(project: Project, checks: Sequence[Check]) -> None:
    for one in checks:
        best_change = min(one.change(metric.name) or 0 for metric in METRICS)
        if one.passed and best_change < -project.threshold_percent:
            note(f"{one.name} beats the baseline: run with --update-baseline to lock in the gain.")
