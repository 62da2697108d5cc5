"""`zxbench run`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from zxbench.cli import arguments
from zxbench.errors import InputError, ProgramError

if TYPE_CHECKING:
    from zxbench.machine import Hardware, Run, Spectrum
    from zxbench.program import Program
    from zxbench.program.launch import Launch
    from zxbench.program.starts import Start
    from zxbench.toolchains.sources import BuildFlags

Call = Annotated[
    str | None, Option(metavar="LABEL", help="The routine to call: a label or an address.")
]
Registers = Annotated[
    list[str] | None,
    Option("--set", metavar="REG=VALUE", help="Set a register to a number or a label."),
]
Keys = Annotated[
    str,
    Option(
        metavar="TEXT",
        help="Keys to type while it runs. {enter} or \\n is ENTER; "
        "{hold p}, {release p}, {hold fire}, {wait 50}, {passes 20} and {until LABEL} play a game.",
    ),
]
StopAt = Annotated[
    list[str] | None,
    Option(metavar="LABEL", help="Stop at this label or address. May be repeated."),
]
Limit = Annotated[
    str | None,
    Option(metavar="TSTATES", help="Stop after this many T-states, or seconds as in 2.5s."),
]

StackArgs = Annotated[
    list[str] | None,
    Option(
        "--stack-arg",
        metavar="VALUE",
        help="Pass a word or a label on the stack. May be repeated, the first argument first.",
    ),
]
Phase = Annotated[
    int | None,
    Option(metavar="T", min=0, help="Start the call at this T-state of a frame. Default: the top."),
]
Stack = Annotated[
    int | None, Option(metavar="BYTES", min=0, help="Fail if it needs more stack than this.")
]
Writable = Annotated[
    list[str] | None,
    Option(
        metavar="LABEL:SIZE",
        help="Allow writes only here, or also to this part of the ROM. May be repeated.",
    ),
]
Readonly = Annotated[
    list[str] | None,
    Option(
        metavar="LABEL[:SIZE]|code",
        help="Fail on a write to these bytes, or to any of the code. May be repeated.",
    ),
]

_LONGEST_RETIMED = 50
"""In frames. Where a longer call starts hardly matters, and to try would slow the command."""
_ADVICE = {
    "limit": " (--limit sets another)",
    "needs-key": " (--keys types some; --limit ends here)",
}
_SHOWN_REGISTERS = ("a", "f", "bc", "de", "hl", "ix", "iy", "sp", "pc")


def run(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A source, a binary, a tape or a snapshot.")
    ],
    call: Call = None,
    registers: Registers = None,
    stack_args: StackArgs = None,
    phase: Phase = None,
    keys: Keys = "",
    stop_at: StopAt = None,
    limit: Limit = None,
    stack: Stack = None,
    writable: Writable = None,
    readonly: Readonly = None,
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
    """Run a program once, and show its T-states, registers and screen."""
    from zxbench.cli.recordings import Recordings
    from zxbench.machine import Hardware
    from zxbench.report.terminal import print_json, warn

    files = {"--png": png, "--trace": trace, "--snapshot": snapshot, "--ports": ports, "--wav": wav}
    recordings = Recordings(files, as_json=as_json)
    hardware = Hardware(rom=rom, clock_mhz=clock, contended=contended, machine=machine)
    flags = build_flags(equates, include_dirs, auto_local, braces, origin, symbols)
    guards = read_guards(stack, writable, readonly)
    program, launch = load(
        file, flags, hardware, call, registers, keys, stop_at, limit, stack_args, phase, guards
    )
    result, spectrum = recordings.run(program, launch), program.spectrum
    depth = program.stack_depth
    stop, ended = _stop_reached(spectrum, launch, result), spectrum.save()
    warnings = warnings_of(program, launch, result)
    failure = failure_of(file, program, result)  # This takes the machine back to the fault.
    recordings.save_state(program, launch)
    worst = (
        None if failure or phase is not None else _slower_start(program, launch, result, warnings)
    )
    spectrum.restore(ended)
    warnings += recordings.warnings
    for warning in warnings:
        warn(warning)
    if as_json:
        extras: dict[str, object] = {"stopped_at": stop, "worst_start": worst and worst._asdict()}
        extras["stack_depth"] = depth
        print_json(_record(spectrum, result) | extras | {"warnings": warnings})
    elif recordings.is_stdout_free:
        _show(spectrum, result, stop if len(stop_at or ()) > 1 else None, worst, depth)
    if failure:
        raise failure


def build_flags(
    equates: list[str] | None,
    include_dirs: list[Path] | None,
    auto_local: bool,
    braces: bool,
    origin: str | None,
    symbols: list[Path] | None,
) -> "BuildFlags":
    """Read the flags that say how a file is built or opened."""
    from zxbench.toolchains.sources import BuildFlags

    return BuildFlags(
        arguments.equates(equates),
        include_dirs or (),
        auto_local,
        braces,
        origin=None if origin is None else arguments.number("--origin", origin),
        symbols=symbols or (),
    )


def read_guards(
    stack: int | None, writable: list[str] | None, readonly: list[str] | None
) -> dict[str, Any]:
    """The keywords for a Program."""

    def start_and_size(flag: str, text: str) -> tuple[str, int]:
        start, _, size = text.rpartition(":") if ":" in text else (text, "", "1")
        return start, arguments.number(f"{flag} {start}", size)

    return {
        "stack": stack,
        "writable": [start_and_size("--writable", text) for text in writable or ()] or None,
        "readonly": [
            text if text == "code" else start_and_size("--readonly", text)
            for text in readonly or ()
        ]
        or None,
    }


def load(
    file: Path,
    flags: "BuildFlags",
    hardware: "Hardware",
    call: str | None,
    registers: list[str] | None,
    keys: str,
    stop_at: list[str] | None,
    limit: str | None,
    stack_args: list[str] | None = None,
    phase: int | None = None,
    guards: dict[str, Any] | None = None,
) -> "tuple[Program, Launch]":
    """Build a file, and read the flags that say how it is started and stopped.

    A snapshot may choose the machine, so take the clock from the result's `spectrum`.
    """
    from zxbench.formats.image import BasicProgram
    from zxbench.formats.numbers import whole_number
    from zxbench.machine.registers import check_overlaps, register_name
    from zxbench.program import Program
    from zxbench.program.launch import Launch
    from zxbench.report.terminal import warn
    from zxbench.toolchains.sources import open_program

    built = open_program(file, replace(flags, machine=hardware.machine))
    for warning in built.warnings:
        warn(warning)
    if call is not None and isinstance(built, BasicProgram):
        raise InputError(f"{file}: BASIC has no routine to call; leave out --call")
    program = Program(built, hardware=hardware, from_tape=call is None, **(guards or {}))

    def value_of(text: str) -> int:
        number = whole_number(text)
        return program.address(text) if number is None else number

    given = arguments.assignments("--set", registers)
    check_overlaps(tuple(given))
    values = {register_name(name): value_of(text) for name, text in given.items()}
    if "pc" in values:
        raise InputError("--set pc: use --call to say where to start")
    return program, Launch(
        routine=call,
        registers=values,
        stack_args=list(map(value_of, stack_args or ())),
        phase=phase or 0,
        keys=keys.replace("\\n", "\n"),
        stop_at=stop_at or (),
        limit=tstates_of(limit, program.spectrum.hardware),
    )


def warnings_of(program: "Program", launch: "Launch", result: "Run") -> list[str]:
    is_missed = launch.stop_at and result.ending != "stopped"
    missed = f"the run ended without reaching {' or '.join(map(str, launch.stop_at))}"
    unplayed = "the run ended before the keys did" if program.spectrum.has_keys_to_play else None
    found = program.rom_write, program.ignored_paging, missed if is_missed else None, unplayed
    return list(filter(None, found))


def failure_of(file: Path, program: "Program", result: "Run") -> ProgramError | None:
    return program.failure(str(file), _ADVICE.get(result.ending, "")) if program.fault else None


def _slower_start(
    program: "Program", launch: "Launch", result: "Run", warnings: list[str]
) -> "Start | None":
    """The worst start in the frame for a call that returned, if that is not the top.

    A start from which it fails is added to `warnings`.
    """
    from zxbench.program.starts import slowest_start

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


def _stop_reached(spectrum: "Spectrum", launch: "Launch", result: "Run") -> str | None:
    """Which of the places to stop at ended the run, as it was typed."""
    aliases = spectrum.engine.aliases if result.ending == "stopped" else ()
    reached = (str(one) for one in launch.stop_at if spectrum.locations(one) & set(aliases))
    return next(reached, None)


def tstates_of(limit: str | None, hardware: "Hardware") -> int | None:
    if limit is None:
        return None
    if limit.endswith("s"):
        tstates = hardware.clock.tstates(arguments.seconds("--limit", limit))
    else:
        tstates = arguments.number("--limit", limit.replace(",", ""))
    if tstates < 1:
        raise InputError(f"--limit {limit}: give at least 1 T-state")
    return tstates


def _record(spectrum: "Spectrum", result: "Run") -> dict[str, object]:
    return {
        "tstates": result.tstates,
        "seconds": spectrum.clock.seconds(result.tstates),
        "contended": spectrum.contended,
        "machine": spectrum.hardware.model.machine,
        "ending": result.ending,
        "registers": result.registers.as_dict(),
        "screen": spectrum.screen_text(),
        "report": result.report,
    }


def _show(
    spectrum: "Spectrum", result: "Run", stop: str | None, worst: "Start | None", stack: int | None
) -> None:
    from zxbench.report.terminal import duration
    from zxbench.report.wording import contention

    rows = spectrum.screen_text()
    while rows and not rows[-1].strip():
        rows.pop()
    if rows:
        edge = f"+{'-' * len(rows[0])}+"
        print(edge, *(f"|{row}|" for row in rows), edge, sep="\n")
    print(f"Ended:     {result.report or result.ending}" + (f" at {stop}" if stop else ""))
    print(
        f"T-states:  {result.tstates:,}, or {duration(spectrum.clock.seconds(result.tstates))} at "
        f"{spectrum.clock.mhz:g} MHz; {contention(spectrum.contended)}"
    )
    if worst:
        print(
            f"Worst:     {worst.tstates:,}, from a later start in the frame: --phase {worst.phase}"
        )
    if stack:
        print(f"Stack:     {stack:,} bytes at its deepest")
    if result.report is None:
        values = ((name, getattr(result.registers, name)) for name in _SHOWN_REGISTERS)
        print("Registers:", *(f"{name}=${value:0{2 * len(name)}X}" for name, value in values))
