"""`zxbench list`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zxbench.errors import InputError
from zxbench.formats.recording import read_programs
from zxbench.formats.tap import TapeFile
from zxbench.report.terminal import warn
from zxbench.toolchains.basic.lister import in_ascii, list_program, losses

_MOST_NAMED = 20


def command(
    tape: Annotated[Path, Argument(metavar="FILE", help="A .tap, .tzx or .pzx file.")],
    program: Annotated[
        str | None,
        Option(
            metavar="NAME|N", help="List only the program with this name, or the Nth on the tape."
        ),
    ] = None,
) -> None:
    programs, warnings = read_programs(tape)
    warn(*warnings)
    if not programs:
        raise InputError(f"{tape}: the tape holds no BASIC program")
    if program is not None:
        programs = [_chosen(programs, program, tape)]
    elif len(programs) > 1:
        warn(
            f"{tape} holds {len(programs)} programs, which will not build as one; "
            f"choose one with --program: {_menu(programs)}"
        )
    for one in programs:
        for loss in _print(one):
            print(f"# Warning: {loss}")
            warn(f'{tape}: "{one.name}": {loss}')


def _chosen(programs: Sequence[TapeFile], wanted: str, tape: Path) -> TapeFile:
    named = [one for one in programs if one.name == wanted]
    numbered = {str(number): one for number, one in enumerate(programs, 1)}
    if len(named) == 1:
        return named[0]
    if wanted in numbered:
        return numbered[wanted]
    cause = "several programs are" if named else "no program is"
    raise InputError(f"{tape}: {cause} named {wanted!r}; give its number: {_menu(programs)}")


def _menu(programs: Sequence[TapeFile]) -> str:
    named = [f'{number} ("{one.name}")' for number, one in enumerate(programs[:_MOST_NAMED], 1)]
    return ", ".join(named + ["..."] * (len(programs) > _MOST_NAMED))


def _print(program: TapeFile) -> list[str]:
    """Print its listing, and give what that leaves out."""
    text = list_program(program.data)
    print(f"# Program: {program.name}")
    if program.start is not None:
        print(f"#autostart {program.start}")
    # Windows redirects output in a code page that has no block graphics.
    print(text if sys.stdout.encoding.lower().startswith("utf") else in_ascii(text), end="")
    return list(losses(program.data, program.variables))
