"""How `run`, `profile`, `frames` and `test` open a file, and start and stop it."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from zxbench.cli import arguments
from zxbench.errors import InputError, ProgramError
from zxbench.formats.image import BasicProgram
from zxbench.formats.numbers import whole_number
from zxbench.machine import Hardware, Run
from zxbench.machine.registers import check_overlaps, register_name
from zxbench.program import Program
from zxbench.program.guards import ALL_CODE
from zxbench.program.launch import Launch
from zxbench.report.terminal import warn
from zxbench.toolchains.sources import BuildFlags, open_program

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

_ADVICE = {
    "limit": " (--limit sets another)",
    "needs-key": " (--keys types some; --limit ends here)",
}


def build_flags(
    equates: list[str] | None,
    include_dirs: list[Path] | None,
    auto_local: bool,
    braces: bool,
    origin: str | None,
    symbols: list[Path] | None,
) -> BuildFlags:
    """Read the flags that say how a file is built or opened."""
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
            text if text == ALL_CODE else start_and_size("--readonly", text)
            for text in readonly or ()
        ]
        or None,
    }


def load(
    file: Path, flags: BuildFlags, hardware: Hardware, call: str | None, **guards: Any
) -> Program:
    """A snapshot may choose the machine, so take the clock from the result's `spectrum`."""
    built = open_program(file, replace(flags, machine=hardware.machine))
    warn(*built.warnings)
    if call is not None and isinstance(built, BasicProgram):
        raise InputError(f"{file}: BASIC has no routine to call; leave out --call")
    return Program(built, hardware=hardware, from_tape=call is None, **guards)


def read_launch(
    program: Program,
    call: str | None,
    registers: list[str] | None,
    limit: str | None,
    *,
    keys: str = "",
    stop_at: list[str] | None = None,
    stack_args: list[str] | None = None,
    phase: int | None = None,
) -> Launch:
    def value_of(text: str) -> int:
        number = whole_number(text)
        return program.address(text) if number is None else number

    given = arguments.assignments("--set", registers)
    check_overlaps(tuple(given))
    values = {register_name(name): value_of(text) for name, text in given.items()}
    if "pc" in values:
        raise InputError("--set pc: use --call to say where to start")
    return Launch(
        routine=call,
        registers=values,
        stack_args=list(map(value_of, stack_args or ())),
        phase=phase or 0,
        keys=keys.replace("\\n", "\n"),
        stop_at=stop_at or (),
        limit=tstates_of(limit, program.spectrum.hardware),
    )


def warnings_of(program: Program, launch: Launch, result: Run) -> list[str]:
    is_missed = launch.stop_at and result.ending != "stopped"
    missed = f"the run ended without reaching {' or '.join(map(str, launch.stop_at))}"
    unplayed = "the run ended before the keys did" if program.spectrum.has_keys_to_play else None
    found = program.rom_write, program.ignored_paging, missed if is_missed else None, unplayed
    return list(filter(None, found))


def failure_of(file: Path, program: Program, result: Run) -> ProgramError | None:
    return program.failure(str(file), _ADVICE.get(result.ending, "")) if program.fault else None


def tstates_of(limit: str | None, hardware: Hardware) -> int | None:
    if limit is None:
        return None
    if limit.endswith("s"):
        tstates = hardware.clock.tstates(arguments.seconds("--limit", limit))
    else:
        tstates = arguments.number("--limit", limit.replace(",", ""))
    if tstates < 1:
        raise InputError(f"--limit {limit}: give at least 1 T-state")
    return tstates
