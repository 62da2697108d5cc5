"""`zxbench compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from zxbench.cli import arguments, measuring
from zxbench.cli.project import Config, ProgramName, select_program
from zxbench.errors import InputError

if TYPE_CHECKING:
    from zxbench.measure.compare import Entry
    from zxbench.workload import Settings, Workload

Vary = Annotated[
    list[str] | None,
    Option(metavar="NAME=A,B", help="Values of an option; NAME alone is all. May be repeated."),
]
EachOff = Annotated[bool, Option("--each-off", help="Also turn each option off in turn.")]
Counters = Annotated[
    bool | None,
    Option("--counters/--no-counters", help="Take the program's counters. Default: if quick."),
]
ByCase = Annotated[bool, Option("--by-case", help="Give the figures of each case too.")]
Csv = Annotated[Path | None, Option(metavar="FILE", help="Write CSV here; - is stdout.")]
Html = Annotated[Path | None, Option(metavar="FILE", help="Write a page with charts here.")]


def compare(
    config: Config = None,
    solver: arguments.SolverName = None,
    program: ProgramName = None,
    vary: Vary = None,
    each_off: EachOff = False,
    options: arguments.Options = None,
    cases: measuring.CaseCount = None,
    seed: measuring.Seed = None,
    given: measuring.GivenCases = None,
    counters: Counters = None,
    by_case: ByCase = False,
    contended: arguments.Contended = False,
    rom: arguments.Rom = None,
    workers: measuring.Workers = None,
    csv: Csv = None,
    markdown: measuring.Markdown = None,
    html: Html = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Build variants of a program, and run them all on the same cases."""
    from zxbench.measure.compare import compare_variants, same_builds
    from zxbench.report import compare as report
    from zxbench.report.outputs import Outputs
    from zxbench.report.terminal import print_json, progress, warn
    from zxbench.workload import Hardware, Variant

    outputs = Outputs({"--csv": csv, "--markdown": markdown, "--html": html}, as_json=as_json)
    workload, usual_seed = select_program(config, solver, program)
    hardware = Hardware(contended=contended, rom=rom)
    plan = measuring.choose_cases(workload, given, cases, seed, usual_seed)
    variants = [
        Variant(workload, settings, hardware)
        for settings in _settings(workload, vary or (), options, each_off)
    ]
    outputs.protect_inputs()
    measuring.warn_of_builds(variants)
    for label, twin in same_builds(variants):
        warn(f"{label} builds to the same bytes as {twin}, so the option changes nothing here")
    with progress(workload.name, len(variants)) as advance:
        comparison = compare_variants(
            variants, plan, counters=counters, workers=workers, advance=advance
        )

    def replay(entry: "Entry", case: str) -> str:
        settings = entry.results.variant.settings
        changed = [one.name for one in workload.options if settings[one.name] != one.default]
        flags: dict[str, object] = {"--config": config, "--solver": solver, "--program": program}
        flags |= {"--option": [f"{name}={settings[name]}" for name in changed]}
        flags |= {"--contended": contended, "--rom": rom, "--case": case}
        return measuring.check_command(flags)

    if outputs.is_stdout_free:
        report.print_comparison(comparison, replay, by_case=by_case)
    for entry in comparison.entries if as_json else ():
        print_json(report.entry_record(entry, by_case=by_case))
    outputs.save("--csv", lambda: report.comparison_csv(comparison, by_case=by_case))
    outputs.save(
        "--markdown", lambda: report.comparison_markdown(comparison, replay, by_case=by_case)
    )
    if html:
        from zxbench.report.compare_page import comparison_page

        outputs.save("--html", lambda: comparison_page(comparison, replay, by_case=by_case))


def _settings(
    workload: "Workload[Any, Any]", vary: Sequence[str], options: list[str] | None, off: bool
) -> "list[Settings]":
    from zxbench.measure.compare import combinations, each_off

    base, varied = arguments.assignments("--option", options), dict[str, list[str]]()
    for text in vary:
        name, values = _varied(workload, text)
        if name in base or name in varied:
            raise InputError(f"option {name} is given twice; list all its values in one --vary")
        varied[name] = values
    settings = combinations(workload.options, varied, base)
    if off:
        turned_off = each_off(workload.options, settings[0])
        if not turned_off:
            raise InputError(f"--each-off: no option of {workload.name} can go off; use --vary")
        settings += [one for one in turned_off if one not in settings]
    return settings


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
