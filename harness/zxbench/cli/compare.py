"""`zxbench compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from zxbench.bench.compare import (
    Entry,
    against_revision,
    combinations,
    compare_variants,
    each_off,
    same_builds,
)
from zxbench.bench.measurement import Measurement
from zxbench.bench.options import Settings
from zxbench.bench.plans import Plan, paired_plans
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Workload
from zxbench.cli import arguments, measuring
from zxbench.cli.project import select_project
from zxbench.cli.shell import check_command, command_line
from zxbench.errors import InputError
from zxbench.formats.table import suggestion
from zxbench.machine import Hardware
from zxbench.project import Project
from zxbench.project.groups import comparable_groups
from zxbench.project.revision import hold_against
from zxbench.report import compare as report
from zxbench.report.outputs import Outputs
from zxbench.report.terminal import note, print_json, progress, warn

Solvers = Annotated[
    list[str] | None,
    Option(
        "--solver",
        metavar="NAME",
        help="Include this bundled numbers-game solver. May be repeated.",
    ),
]
NoFixed = Annotated[bool, Option("--no-fixed", help="Skip the fixed cases, for a quick look.")]
Vary = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=A,B",
        help="Compare these values of a build option, or all its values if only NAME is given. "
        "May be repeated.",
    ),
]
EachOff = Annotated[
    bool, Option("--each-off", help="Add a variant for each option, with that option turned off.")
]
Counters = Annotated[
    bool | None,
    Option(
        "--counters/--no-counters",
        help="Report the program's counters. By default they are reported if that is quick.",
    ),
]
ByCase = Annotated[bool, Option("--by-case", help="Also report the figures of each case.")]
Csv = Annotated[
    Path | None, Option(metavar="FILE", help="Write the figures as CSV. Use - for stdout.")
]
Html = Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report with charts.")]

_BUNDLED = "bundled "
_Build = tuple[Workload[Any, Any], Settings]


def command(
    config: arguments.Config = None,
    solvers: Solvers = None,
    programs: measuring.ProgramNames = None,
    against: measuring.Against = None,
    vary: Vary = None,
    off: EachOff = False,
    options: arguments.Options = None,
    cases: measuring.CaseCount = None,
    seed: measuring.Seed = None,
    given: measuring.GivenCases = None,
    phase: measuring.Phase = None,
    no_fixed: NoFixed = False,
    counters: Counters = None,
    by_case: ByCase = False,
    contended: arguments.Contended = None,
    rom: arguments.Rom = None,
    workers: measuring.Workers = None,
    csv: Csv = None,
    markdown: measuring.Markdown = None,
    html: Html = None,
    as_json: arguments.AsJson = False,
) -> None:
    outputs = Outputs({"--csv": csv, "--markdown": markdown, "--html": html}, as_json=as_json)
    with measuring.stdout_reserved():
        workloads, project = _workloads(config, solvers or [], programs or [])
        hardware, revision = Hardware(contended=contended, rom=rom), None
        builds = _builds(workloads, vary or (), options, off)
        if against is not None:
            if solvers or vary or off:
                raise InputError("--against cannot be used with --solver, --vary or --each-off")
            variants = [Variant(*build, hardware, phase=phase) for build in builds]
            chosen = arguments.assignments("--option", options)
            revision = hold_against(project, variants, against, chosen)
            groups = [
                [*filter(None, [revision.variants.get(v.workload.name)]), v] for v in variants
            ]
        else:
            grouped = [builds] if programs or solvers else _comparable(builds)
            groups = [[Variant(*build, hardware, phase=phase) for build in one] for one in grouped]
        outputs.protect_inputs()
        comparisons = []
        for variants in groups:
            _warn_of_builds(variants)
            plans = _plans(variants, given, cases, seed, project.seed, fixed=not no_fixed)
            with progress("comparing", len(variants)) as advance:
                comparison = compare_variants(
                    variants, plans, counters=counters, workers=workers, advance=advance
                )
            comparisons.append(
                against_revision(comparison, revision.name) if revision else comparison
            )

    def replay(entry: Entry, run: Measurement) -> str:
        workload, settings = entry.results.variant.workload, entry.results.variant.settings
        changed = [one.name for one in workload.options if settings[one.name] != one.default]
        which: dict[str, object] = {"solver": workload.name.removeprefix(_BUNDLED)}
        if revision:  # The earlier build's failure is replayed by holding today's against it.
            names = (name for name, one in revision.variants.items() if one.workload is workload)
            which = {"config": config, "program": next(names, workload.name)}
            which["against"] = revision.commit
        elif workload in project.workloads:
            is_named = programs or len(project.workloads) > 1
            which = {"config": config, "program": workload.name if is_named else None}
        return check_command(
            **which,
            option=[f"{name}={settings[name]}" for name in changed],
            contended=contended,
            rom=rom,
            case=entry.results.text_of(run),
            phase=phase if run.verdict_phase is None else run.verdict_phase,
        )

    for comparison in comparisons:
        if outputs.is_stdout_free:
            print(end="" if comparison is comparisons[0] else "\n")
            report.print_comparison(comparison, replay, by_case=by_case)
        for entry in comparison.entries if as_json else ():
            print_json(report.entry_record(comparison, entry, by_case=by_case))
    outputs.save("--csv", lambda: report.comparison_csv(comparisons, by_case=by_case))
    markdowns = (report.comparison_markdown(one, replay, by_case=by_case) for one in comparisons)
    outputs.save("--markdown", lambda: "\n".join(markdowns))
    if html:
        from zxbench.report.compare_page import comparison_page

        outputs.save("--html", lambda: comparison_page(comparisons, replay, by_case=by_case))


def _workloads(
    config: Path | None, solvers: Sequence[str], programs: Sequence[str]
) -> tuple[list[Workload[Any, Any]], Project]:
    """All of them, and the project of those that are not bundled. Bundled solvers come first."""
    bundled = [select_project(None, name).workloads[0] for name in dict.fromkeys(solvers)]
    if bundled and not (programs or config):
        return bundled, Project(())
    project = select_project(config, solvers[0] if solvers and not programs else None, programs)
    for one in project.workloads:
        if one.name in solvers:  # A project from `init --solver` keeps the name.
            bundled[list(dict.fromkeys(solvers)).index(one.name)].name = _BUNDLED + one.name
    return [*bundled, *project.workloads], project


def _comparable(builds: list[_Build]) -> list[list[_Build]]:
    """The builds in groups that run the same cases. One that has no rival is left out."""
    workloads = list({id(workload): workload for workload, _ in builds}.values())
    if len(workloads) == 1:
        return [builds]
    groups = [[one for one in builds if one[0] in of] for of in comparable_groups(workloads)]
    alone = [group[0][0].name for group in groups if len(group) == 1]
    if len(alone) == len(groups):
        flags = command_line([word for name in alone for word in ("--program", name)])
        raise InputError(f"no two programs have the same inputs; name those to compare: {flags}")
    if alone:
        note(f"Left out, since no other program has the same inputs: {', '.join(alone)}.")
    return [group for group in groups if len(group) > 1]


def _warn_of_builds(variants: Sequence[Variant[Any, Any]]) -> None:
    measuring.warn_of_builds(variants)
    for label, twin in same_builds(variants):
        warn(f"{label} builds to the same bytes as {twin}, so the option changes nothing here")


def _plans(
    variants: Sequence[Variant[Any, Any]],
    given: Sequence[str] | None,
    count: int | None,
    seed: int | None,
    usual_seed: int,
    *,
    fixed: bool,
) -> list[Plan]:
    workloads = list({id(one.workload): one.workload for one in variants}.values())
    if len(workloads) > 1 and count is None and not given:
        count = workloads[0].default_cases
    own = [measuring.choose_cases(one, given, count, seed, usual_seed, fixed) for one in workloads]
    plans = paired_plans(workloads, own)
    return [plans[workloads.index(one.workload)] for one in variants]


def _builds(
    workloads: Sequence[Workload[Any, Any]],
    vary: Sequence[str],
    options: list[str] | None,
    off: bool,
) -> list[_Build]:
    """An option applies to each program that has it. If none has, the first reports the mistake."""

    def applies(text: str, workload: Workload[Any, Any]) -> bool:
        name = text.partition("=")[0].strip()
        owners = [one for one in workloads if any(o.name == name for o in one.options)]
        return workload in (owners or workloads)

    builds, has_offs = [], False
    for workload in workloads:
        own = (
            [text for text in texts if applies(text, workload)] for texts in (vary, options or ())
        )
        settings = _settings(workload, *own)
        turned_off = each_off(workload.options, settings[0]) if off else []
        has_offs |= bool(turned_off)
        settings += [one for one in turned_off if one not in settings]
        builds += [(workload, one) for one in settings]
    if off and not has_offs:
        raise InputError(
            f"--each-off: no option of {workloads[0].name} can be turned off; use --vary"
        )
    return builds


def _settings(
    workload: Workload[Any, Any], vary: Sequence[str], options: Sequence[str]
) -> list[Settings]:
    base, varied = arguments.assignments("--option", options), dict[str, list[str]]()
    for text in vary:
        name, values = _varied(workload, text)
        if name in base or name in varied:
            raise InputError(f"option {name} is given twice; list all its values in one --vary")
        varied[name] = values
    return combinations(workload.options, varied, base)


def _varied(workload: Workload[Any, Any], text: str) -> tuple[str, list[str]]:
    name, has_values, listed = map(str.strip, text.partition("="))
    known = {option.name: option for option in workload.options}
    if name not in known:
        raise InputError(f"--vary {text}: there is no option {name!r}; {suggestion(name, known)}")
    if has_values:
        return name, [value.strip() for value in listed.split(",")]
    option = known[name]
    others = [str(value) for value in option.values if value != option.default]
    return name, [str(option.default), *others]
