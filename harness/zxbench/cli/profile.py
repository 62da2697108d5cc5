"""`zxbench profile`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from zxbench.cli import arguments, measuring, project, run
from zxbench.errors import InputError, ProgramError

if TYPE_CHECKING:
    from zxbench.bench.variant import Variant
    from zxbench.bench.workload import Workload
    from zxbench.observe.profile import Profile
    from zxbench.program import Program
    from zxbench.program.launch import Launch

_CASES, _BASIC_CASES = 20, 1


def profile(
    file: Annotated[
        Path | None,
        Argument(
            metavar="[FILE]", help="Any file that `run` accepts. Default: the project's program."
        ),
    ] = None,
    call: run.Call = None,
    registers: run.Registers = None,
    stack_args: run.StackArgs = None,
    phase: run.Phase = None,
    keys: run.Keys = "",
    stop_at: run.StopAt = None,
    limit: run.Limit = None,
    include_dirs: arguments.IncludeDirs = None,
    equates: arguments.Equates = None,
    auto_local: arguments.AutoLocal = False,
    braces: arguments.Braces = False,
    origin: arguments.Origin = None,
    symbols: arguments.Symbols = None,
    config: project.Config = None,
    program: project.ProgramName = None,
    solver: arguments.SolverName = None,
    on: Annotated[
        str | None,
        Option(metavar="z80|basic", help="Profile the solver's assembly, or its BASIC prototype."),
    ] = None,
    options: arguments.Options = None,
    cases: Annotated[
        int | None,
        Option(metavar="N", min=1, help=f"How many random cases to run. Default: {_CASES}."),
    ] = None,
    seed: measuring.Seed = None,
    case: measuring.GivenCases = None,
    machine: arguments.Machine = None,
    clock: arguments.Clock = arguments.STOCK_CLOCK,
    contended: arguments.Contended = None,
    rom: arguments.Rom = None,
    top: Annotated[
        int, Option(metavar="N", min=0, help="How many rows each table shows; 0 shows all.")
    ] = 20,
    callgrind: Annotated[
        Path | None, Option(metavar="FILE", help="Write a file for KCachegrind; - is stdout.")
    ] = None,
    html: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a page with a flame graph, and the source's T-states."),
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Show where the T-states go, by routine and by source line."""
    from zxbench.bench.variant import Variant
    from zxbench.machine import Hardware
    from zxbench.report.callgrind import callgrind_text
    from zxbench.report.outputs import Outputs
    from zxbench.report.profile import profile_record, show_profile
    from zxbench.report.terminal import print_json

    outputs = Outputs({"--callgrind": callgrind, "--html": html}, as_json=as_json)
    hardware = Hardware(rom=rom, clock_mhz=clock, contended=contended, machine=machine)
    if file:
        _refuse(
            "is for a project or --solver, not for a FILE",
            {"--config": config, "--program": program, "--solver": solver, "--on": on},
            {"--option": options, "--cases": cases, "--seed": seed, "--case": case},
        )
        flags = run.build_flags(equates, include_dirs, auto_local, braces, origin, symbols)
        loaded, launch = run.load(
            file, flags, hardware, call, registers, keys, stop_at, limit, stack_args, phase
        )
        outputs.protect_inputs()
        found, count, failure = _of_file(file, loaded, launch, call_tree=bool(html))
        name, hardware = file.name, loaded.spectrum.hardware
    else:
        _refuse(
            "needs a FILE to profile",
            {"--call": call, "--set": registers, "--keys": keys or None, "--stop-at": stop_at},
            {"--limit": limit, "-I": include_dirs, "--equ": equates},
            {"--alocal": auto_local or None, "--braces": braces or None},
            {"--origin": origin, "--symbols": symbols, "--stack-arg": stack_args},
        )
        with measuring.stdout_reserved():
            workload, usual_seed = _workload(config, solver, program, on)
            settings = arguments.assignments("--option", options)
            variant = Variant(workload, settings, hardware, phase=phase)
            outputs.protect_inputs()
            measuring.warn_of_builds([variant])
            if case:
                _refuse(
                    "picks random cases; drop it, or --case", {"--cases": cases, "--seed": seed}
                )
                chosen = [workload.parse_case(text) for text in case]
            else:
                wanted = cases or (_BASIC_CASES if on == "basic" else _CASES)
                chosen = list(workload.random_cases(wanted, usual_seed if seed is None else seed))
            found, count, failure = _of_cases(variant, chosen, call_tree=bool(html))
        name, hardware = workload.name, variant.hardware
    if as_json:
        extras = {"cases": count, "machine": hardware.model.machine}
        print_json(profile_record(found, hardware.clock) | extras)
    elif outputs.is_stdout_free:
        show_profile(found, hardware.clock, count, top)
    outputs.save("--callgrind", lambda: callgrind_text(found))
    if html:
        from zxbench.report.profile_page import profile_page

        outputs.save("--html", lambda: profile_page(name, found, hardware.clock, count))
    if failure:
        raise ProgramError(failure)


def _refuse(reason: str, *flags: Mapping[str, object]) -> None:
    for flag, value in (pair for some in flags for pair in some.items()):
        if value is not None:
            raise InputError(f"{flag} {reason}")


def _workload(
    config: Path | None, solver: str | None, program: list[str] | None, on: str | None
) -> "tuple[Workload[Any, Any], int]":
    """The workload to profile, and the project's seed."""
    if on is not None and (on not in ("z80", "basic") or solver is None):
        raise InputError(f"--on {on}: use --on z80 or --on basic, with --solver")
    workload, seed = project.select_program(config, solver, program)
    if on == "basic":
        from zxbench.numbers_game.solvers import find_solver
        from zxbench.numbers_game.workloads import BasicSolver

        return BasicSolver(find_solver(solver)), seed
    return workload, seed


def _of_file(
    file: Path, program: "Program", launch: "Launch", *, call_tree: bool
) -> "tuple[Profile, int, str | None]":
    from zxbench.observe.profile import profile_launch
    from zxbench.report.terminal import warn

    found, result = profile_launch(program, launch, str(file), call_tree=call_tree)
    for warning in run.warnings_of(program, launch, result):
        warn(warning)
    failure = run.failure_of(file, program, result)
    return found, 1, None if failure is None else str(failure)


def _of_cases(
    variant: "Variant[Any, Any]", cases: list[Any], *, call_tree: bool
) -> "tuple[Profile, int, str | None]":
    from zxbench.bench.results import Played
    from zxbench.observe.profile import profiling
    from zxbench.report.terminal import progress

    workload = variant.workload
    if isinstance(workload, Played):
        raise InputError(f"{workload.name} is played; `zxbench frames --pass N` profiles a pass")
    if not cases:
        raise InputError(f"{workload.name} has no cases to profile; give one with --case")
    measurements = []
    with (
        progress("profiling", len(cases)) as advance,
        profiling(variant.program, call_tree=call_tree) as found,
    ):
        for case in cases:
            measurements.append(variant.measure(case))
            advance(len(measurements))
            if measurements[-1].crashed:
                break  # Each hang takes long, and one shows where the time goes.
    faults = (
        f"case {workload.format_case(one.case)}: {one.verdict.fault}"
        for one in measurements
        if one.verdict.fault is not None
    )
    return found, len(measurements), next(faults, None)
