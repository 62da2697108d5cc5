"""`zxbench run`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zxbench.cli import arguments, starting
from zxbench.cli.recordings import Recordings
from zxbench.machine import Hardware, Run, Spectrum
from zxbench.program import Program
from zxbench.program.launch import Launch
from zxbench.program.starts import Start, slowest_start
from zxbench.report.run import run_record, show_run
from zxbench.report.terminal import print_json, warn

_LONGEST_RETIMED = 50
"""In frames. Where a longer call starts hardly matters, and to try would slow the command."""


def command(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A source, a binary, a tape or a snapshot.")
    ],
    call: starting.Call = None,
    registers: starting.Registers = None,
    stack_args: starting.StackArgs = None,
    phase: starting.Phase = None,
    keys: starting.Keys = "",
    stop_at: starting.StopAt = None,
    limit: starting.Limit = None,
    stack: starting.Stack = None,
    writable: starting.Writable = None,
    readonly: starting.Readonly = None,
    png: Annotated[
        Path | None,
        Option(metavar="FILE", help="Save the screen as a PNG: at --limit, as the beam drew it."),
    ] = None,
    trace: Annotated[
        Path | None,
        Option(metavar="FILE", help="Log each instruction with its T-state and registers."),
    ] = None,
    snapshot: Annotated[
        Path | None, Option(metavar="FILE", help="Save the final state as a .szx or .z80 snapshot.")
    ] = None,
    ports: Annotated[
        Path | None, Option(metavar="FILE", help="Log each OUT with its T-state and label.")
    ] = None,
    wav: Annotated[
        Path | None, Option(metavar="FILE", help="Save the beeper and the AY as a WAV file.")
    ] = None,
    include_dirs: arguments.IncludeDirs = None,
    equates: arguments.Equates = None,
    auto_local: arguments.AutoLocal = False,
    braces: arguments.Braces = False,
    origin: arguments.Origin = None,
    symbols: arguments.Symbols = None,
    machine: arguments.Machine = None,
    clock: arguments.Clock = arguments.STOCK_CLOCK,
    contended: arguments.Contended = None,
    rom: arguments.Rom = None,
    as_json: arguments.AsJson = False,
) -> None:
    files = {"--png": png, "--trace": trace, "--snapshot": snapshot, "--ports": ports, "--wav": wav}
    recordings = Recordings(files, as_json=as_json)
    hardware = Hardware(rom=rom, clock_mhz=clock, contended=contended, machine=machine)
    flags = starting.build_flags(equates, include_dirs, auto_local, braces, origin, symbols)
    program = starting.load(
        file, flags, hardware, call, **starting.read_guards(stack, writable, readonly)
    )
    launch = starting.read_launch(
        program,
        call,
        registers,
        limit,
        keys=keys,
        stop_at=stop_at,
        stack_args=stack_args,
        phase=phase,
    )
    result, spectrum = recordings.run(program, launch), program.spectrum
    depth = program.stack_depth
    stop, ended = _stop_reached(spectrum, launch, result), spectrum.save()
    warnings = starting.warnings_of(program, launch, result)
    failure = starting.failure_of(
        file, program, result
    )  # This takes the machine back to the fault.
    recordings.save_state(program, launch)
    worst = (
        None if failure or phase is not None else _slower_start(program, launch, result, warnings)
    )
    spectrum.restore(ended)
    warnings += recordings.warnings
    warn(*warnings)
    if as_json:
        extras: dict[str, object] = {"stopped_at": stop, "worst_start": worst and worst._asdict()}
        extras["stack_depth"] = depth
        print_json(run_record(spectrum, result) | extras | {"warnings": warnings})
    elif recordings.is_stdout_free:
        show_run(spectrum, result, stop if len(stop_at or ()) > 1 else None, worst, depth)
    if failure:
        raise failure


def _slower_start(
    program: Program, launch: Launch, result: Run, warnings: list[str]
) -> Start | None:
    """The worst start in the frame for a call that returned, if that is not the top.

    A start from which it fails is added to `warnings`.
    """
    clock = program.spectrum.clock
    if result.ending != "returned" or not program.is_called_by(launch):
        return None
    if result.tstates > _LONGEST_RETIMED * clock.frame:
        return None

    faults: dict[str, int] = {}

    def time_from(phase: int) -> int:
        program.reset()
        limit = 2 * (result.tstates + clock.frame)
        run = program.start(replace(launch, phase=phase, limit=limit))
        if program.fault:
            faults.setdefault(program.fault, phase)
        return run.tstates

    worst = slowest_start(time_from, range(clock.frame), clock)
    for fault, phase in list(faults.items())[:1]:
        warnings.append(f"with --phase {phase}, later in the frame, it fails: {fault}")
    return worst if worst.tstates > result.tstates else None


def _stop_reached(spectrum: Spectrum, launch: Launch, result: Run) -> str | None:
    """Which of the places to stop at ended the run, as it was typed."""
    aliases = spectrum.engine.aliases if result.ending == "stopped" else ()
    reached = (str(one) for one in launch.stop_at if spectrum.locations(one) & set(aliases))
    return next(reached, None)
