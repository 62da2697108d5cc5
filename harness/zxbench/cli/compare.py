"""`zxbench compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from zxbench.cli import arguments, measuring
from zxbench.cli.project import Config, select_project
from zxbench.errors import InputError

if TYPE_CHECKING:
    from zxbench.bench.compare import Entry
    from zxbench.bench.measurement import Measurement
    from zxbench.bench.options import Settings
    from zxbench.bench.workload import Workload

Solvers = Annotated[
    list[str] | None,
    Option(
        "--solver",
        metavar="NAME",
        help="Include this bundled numbers-game solver. May be repeated.",
    ),
]
Programs = Annotated[
    list[str] | None,
    Option(
        "--program", metavar="NAME", help="Include this program of the project. May be repeated."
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


def compare(
    config: Config = None,
    solvers: Solvers = None,
    programs: Programs = None,
    vary: Vary = None,
    each_off: EachOff = False,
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
    """Compare the speed and size of programs, or of one program's build options."""
    from zxbench.bench.compare import compare_variants, same_builds
    from zxbench.bench.pairing import paired_plans
    from zxbench.bench.variant import Variant
    from zxbench.machine import Hardware
    from zxbench.report import compare as report
    from zxbench.report.outputs import Outputs
    from zxbench.report.terminal import print_json, progress, warn

    outputs = Outputs({"--csv": csv, "--markdown": markdown, "--html": html}, as_json=as_json)
    with measuring.stdout_reserved():
        workloads, of_project, usual_seed = _workloads(config, solvers or [], programs or [])
        if len(workloads) > 1 and cases is None and not given:
            cases = workloads[0].default_cases
        plans = paired_plans(
            workloads,
            [
                measuring.choose_cases(one, given, cases, seed, usual_seed, not no_fixed)
                for one in workloads
            ],
        )
        hardware = Hardware(contended=contended, rom=rom)
        variants = [
            Variant(workload, settings, hardware, phase=phase)
            for workload, settings in _builds(workloads, vary or (), options, each_off)
        ]
        outputs.protect_inputs()
        measuring.warn_of_builds(variants)
        for label, twin in same_builds(variants):
            warn(f"{label} builds to the same bytes as {twin}, so the option changes nothing here")
        with progress("comparing", len(variants)) as advance:
            comparison = compare_variants(
                variants,
                [plans[workloads.index(one.workload)] for one in variants],
                counters=counters,
                workers=workers,
                advance=advance,
            )

    def replay(entry: "Entry", run: "Measurement") -> str:
        workload, settings = entry.results.variant.workload, entry.results.variant.settings
        changed = [one.name for one in workload.options if settings[one.name] != one.default]
        flags: dict[str, object] = {"--solver": workload.name.removeprefix(_BUNDLED)}
        if workload in of_project:
            flags = {"--config": config, "--program": programs and workload.name}
        flags |= {"--option": [f"{name}={settings[name]}" for name in changed]}
        flags |= {"--contended": contended, "--no-contended": contended is False}
        flags |= {"--rom": rom, "--case": entry.results.text_of(run)}
        flags |= {"--phase": phase if run.verdict_phase is None else run.verdict_phase}
        return measuring.check_command(flags)

    if outputs.is_stdout_free:
        report.print_comparison(comparison, replay, by_case=by_case)
    for entry in comparison.entries if as_json else ():
        print_json(report.entry_record(comparison, entry, by_case=by_case))
    outputs.save("--csv", lambda: report.comparison_csv(comparison, by_case=by_case))
    outputs.save(
        "--markdown", lambda: report.comparison_markdown(comparison, replay, by_case=by_case)
    )
    if html:
        from zxbench.report.compare_page import comparison_page

        outputs.save("--html", lambda: comparison_page(comparison, replay, by_case=by_case))


def _workloads(
    config: Path | None, solvers: Sequence[str], programs: Sequence[str]
) -> "tuple[list[Workload[Any, Any]], Sequence[Workload[Any, Any]], int]":
    """All of them, those that are the project's, and the seed. Bundled solvers come first."""
    from zxbench.cli.shell import command_line

    bundled = [select_project(None, name).workloads[0] for name in dict.fromkeys(solvers)]
    if bundled and not (programs or config):
        return bundled, (), 0
    if programs:
        project = select_project(config, None, programs)
    else:
        project = select_project(config, solvers[0] if solvers else None)
        if len(project.workloads) > 1:
            flags = [word for one in project.workloads for word in ("--program", one.name)]
            raise InputError(
                f"the project has several programs; name those to compare: {command_line(flags)}"
            )
    own, seed = project.workloads, project.seed
    for one in own:
        if one.name in solvers:  # A project from `init --solver` keeps the name.
            bundled[list(dict.fromkeys(solvers)).index(one.name)].name = _BUNDLED + one.name
    return [*bundled, *own], own, seed


def _builds(
    workloads: "Sequence[Workload[Any, Any]]",
    vary: Sequence[str],
    options: list[str] | None,
    off: bool,
) -> "list[tuple[Workload[Any, Any], Settings]]":
    """An option applies to each program that has it. If none has, the first reports the mistake."""
    from zxbench.bench.compare import each_off

    def applies(text: str, workload: "Workload[Any, Any]") -> bool:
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
    workload: "Workload[Any, Any]", vary: Sequence[str], options: Sequence[str]
) -> "list[Settings]":
    from zxbench.bench.compare import combinations

    base, varied = arguments.assignments("--option", options), dict[str, list[str]]()
    for text in vary:
        name, values = _varied(workload, text)
        if name in base or name in varied:
            raise InputError(f"option {name} is given twice; list all its values in one --vary")
        varied[name] = values
    return combinations(workload.options, varied, base)


def _varied(workload: "Workload[Any, Any]", text: str) -> tuple[str, list[str]]:
    from zxbench.formats.table import suggestion

    name, has_values, listed = map(str.strip, text.partition("="))
    known = {option.name: option for option in workload.options}
    if name not in known:
        raise InputError(f"--vary {text}: there is no option {name!r}; {suggestion(name, known)}")
    if has_values:
        return name, [value.strip() for value in listed.split(",")]
    option = known[name]
    others = [str(value) for value in option.values if value != option.default]
    return name, [str(option.default), *others]
