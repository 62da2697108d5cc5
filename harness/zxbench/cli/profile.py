"""`zxbench profile`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from zxbench.bench.results import Played
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Workload
from zxbench.cli import arguments, measuring, project, starting
from zxbench.errors import InputError, ProgramError
from zxbench.machine import Hardware
from zxbench.observe.profile import Profile, profile_launch, profiling
from zxbench.program import Program
from zxbench.program.launch import Launch
from zxbench.report.callgrind import callgrind_text
from zxbench.report.outputs import Outputs
from zxbench.report.profile import profile_record, show_profile
from zxbench.report.terminal import print_json, progress, warn

_CASES, _BASIC_CASES = 20, 1


def command(
    file: Annotated[
        Path | None,
        Argument(
            metavar="[FILE]", help="Any file that `run` accepts. Default: the project's program."
        ),
    ] = None,
    call: starting.Call = None,
    registers: starting.Registers = None,
    stack_args: starting.StackArgs = None,
    phase: starting.Phase = None,
    keys: starting.Keys = "",
    stop_at: starting.StopAt = None,
    limit: starting.Limit = None,
    include_dirs: arguments.IncludeDirs = None,
    equates: arguments.Equates = None,
    auto_local: arguments.AutoLocal = False,
    braces: arguments.Braces = False,
    origin: arguments.Origin = None,
    symbols: arguments.Symbols = None,
    config: arguments.Config = None,
    program: arguments.ProgramName = None,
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
    top: arguments.Top = 20,
    callgrind: Annotated[
        Path | None, Option(metavar="FILE", help="Write a file for KCachegrind; - is stdout.")
    ] = None,
    html: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a page with a flame graph, and the source's T-states."),
    ] = None,
    as_json: arguments.AsJson = False,
) -> None:
    outputs = Outputs({"--callgrind": callgrind, "--html": html}, as_json=as_json)
    hardware = Hardware(rom=rom, clock_mhz=clock, contended=contended, machine=machine)
    if file:
        arguments.refuse(
            "is for a project or --solver, not for a FILE",
            {"--config": config, "--program": program, "--solver": solver, "--on": on}
            | {"--option": options, "--cases": cases, "--seed": seed, "--case": case},
        )
        flags = starting.build_flags(equates, include_dirs, auto_local, braces, origin, symbols)
        loaded = starting.load(file, flags, hardware, call)
        launch = starting.read_launch(
            loaded,
            call,
            registers,
            limit,
            keys=keys,
            stop_at=stop_at,
            stack_args=stack_args,
            phase=phase,
        )
        outputs.protect_inputs()
        found, count, failure = _of_file(file, loaded, launch, call_tree=bool(html))
        name, hardware = file.name, loaded.spectrum.hardware
    else:
        arguments.refuse(
            "needs a FILE to profile",
            {"--call": call, "--set": registers, "--keys": keys, "--stop-at": stop_at}
            | {"--limit": limit, "-I": include_dirs, "--equ": equates}
            | {"--alocal": auto_local, "--braces": braces}
            | {"--origin": origin, "--symbols": symbols, "--stack-arg": stack_args},
        )
        with measuring.stdout_reserved():
            workload, usual_seed = _workload(config, solver, program, on)
            settings = arguments.assignments("--option", options)
            variant = Variant(workload, settings, hardware, phase=phase)
            outputs.protect_inputs()
            measuring.warn_of_builds([variant])
            if case:
                arguments.refuse(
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


def _workload(
    config: Path | None, solver: str | None, program: list[str] | None, on: str | None
) -> tuple[Workload[Any, Any], int]:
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
    file: Path, program: Program, launch: Launch, *, call_tree: bool
) -> tuple[Profile, int, str | None]:
    found, result = profile_launch(program, launch, str(file), call_tree=call_tree)
    warn(*starting.warnings_of(program, launch, result))
    failure = starting.failure_of(file, program, result)
    return found, 1, None if failure is None else str(failure)


def _of_cases(
    variant: Variant[Any, Any], cases: list[Any], *, call_tree: bool
) -> tuple[Profile, int, str | None]:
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
