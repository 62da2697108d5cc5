"""Lays out a tape that loads and starts by itself through the ROM."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.formats.charset import TOKENS, character
from zxbench.formats.image import BasicProgram, Image
from zxbench.formats.tap import Block, code_blocks, program_blocks
from zxbench.toolchains.basic import tokenise_text
from zxbench.toolchains.basic.stored import statements, stored_lines

SCREEN_BYTES = 6912

_SCREEN = 16384
_PRINTER_BUFFER = 23296
_SYSTEM_VARIABLES = 23552
_PROGRAM_AREA = 23755
_USUAL_RAMTOP = 65367
_WORKING_ROOM = 158
"""What the ROM needs above a program to LOAD: the edit line, two headers, its margin, a stack."""

# The low byte of the screen channel's output routine. 111 makes it a RET in the ROM.
_SILENCE = "POKE 23739,111"
_RESTORE_PRINTING = "POKE 23739,244"
# Bit 4 of FLAGS is set in 128 BASIC, which keeps its own variables in the printer buffer.
_ONLY_48K = (
    '1 LET f=PEEK 23611/32: IF f-INT f>=.4999 THEN PRINT "Load this tape in 48 BASIC": STOP\n'
)


class _Load(NamedTuple):
    """A LOAD of bytes in the user's program."""

    name: str
    """Empty if any file will do, or if it is worked out at run time."""
    is_screen: bool


def loading_tape(
    name: str,
    images: Sequence[Image],
    *,
    start: int | None,
    screen: bytes | None = None,
    program: BasicProgram | None = None,
) -> list[Block]:
    """A loader, the screen, each image, and then a call of `start` unless it is None.

    A `program` takes over in place of `start`. If it loads code, it is the loader itself.
    """
    _check(name, images, start, screen)
    if program is None:
        if not images and screen is None:
            raise InputError(f"{name}: there is nothing to put on the tape")
        ending = [] if start is None else [f"RANDOMIZE USR {start}"]
        return _with_our_loader(name, images, screen, ending)
    program = _starting(program)
    loads = _loads(program)
    if any(not load.is_screen for load in loads):
        _check_room(name, program, "the BASIC program", images)
        return program_blocks(name, program) + _asked_for(name, loads, images, screen)
    _check_beside(name, program, images)
    early, late = (None, screen) if loads else (screen, None)
    blocks = _with_our_loader(name, images, early, ['LOAD ""']) if images or early else []
    return blocks + program_blocks(name, program) + _asked_for(name, loads, [], late)


def _asked_for(
    name: str, loads: Sequence[_Load], images: Sequence[Image], screen: bytes | None
) -> list[Block]:
    """The files that follow the user's program, named and ordered as its LOADs want them."""
    files = list(images)
    if screen is not None:
        places = [index for index, load in enumerate(loads) if load.is_screen]
        if not places and len(loads) <= len(images):
            raise InputError(
                f"{name}: the BASIC program loads the code but not the loading screen; "
                'put LOAD "" SCREEN$ after its CLEAR'
            )
        files.insert(min(places, default=0), Image(_SCREEN, screen))
    blocks = []
    for index, image in enumerate(files):
        wanted = loads[index].name if index < len(loads) else ""
        blocks += code_blocks(wanted or name, image.origin, image.code)
    return blocks


def _with_our_loader(
    name: str, images: Sequence[Image], screen: bytes | None, ending: list[str]
) -> list[Block]:
    files = list(images) if screen is None else [Image(_SCREEN, screen), *images]
    loader = _loader(files, ending)
    _check_room(name, loader, "the loader", images)
    blocks = program_blocks(name, loader)
    for image in files:
        blocks += code_blocks(name, image.origin, image.code)
    return blocks


def _loader(files: Sequence[Image], ending: list[str]) -> BasicProgram:
    """The loader, which is kept to one line so that code can lie as low as 24000."""
    steps = ['LOAD ""CODE'] * len(files)
    if any(image.origin < _PRINTER_BUFFER for image in files):
        steps = [_SILENCE, *steps, _RESTORE_PRINTING]
    if lowest := _lowest_above_basic(files):
        steps.insert(0, f"CLEAR {min(lowest.origin - 1, _USUAL_RAMTOP)}")
    in_buffer = any(i.origin < _SYSTEM_VARIABLES and i.end > _PRINTER_BUFFER for i in files)
    guard = _ONLY_48K if in_buffer else ""
    return _starting(tokenise_text(f"{guard}10 {':'.join(steps + ending)}"))


def _starting(program: BasicProgram) -> BasicProgram:
    if program.autostart is not None:
        return program
    return replace(program, autostart=next((line.number for line in stored_lines(program.code)), 0))


def _loads(program: BasicProgram) -> list[_Load]:
    load, code, screen = (bytes([TOKENS[word]]) for word in ("LOAD", "CODE", "SCREEN$"))
    loads = []
    for statement in statements(program.code):
        if statement[:1] == [load] and (code in statement or screen in statement):
            is_literal = statement[1].startswith(b'"') and statement[2] in (code, screen)
            name = "".join(map(character, statement[1][1:-1])) if is_literal else ""
            loads.append(_Load(name, is_screen=statement[-1] == screen))
    return loads


def _lowest_above_basic(images: Sequence[Image]) -> Image | None:
    above = (image for image in images if image.end > _SYSTEM_VARIABLES)
    return min(above, key=lambda image: image.origin, default=None)


def _check(name: str, images: Sequence[Image], start: int | None, screen: bytes | None) -> None:
    if screen is not None and len(screen) != SCREEN_BYTES:
        raise InputError(
            f"{name}: the loading screen has {len(screen):,} bytes; "
            f"give a .scr file of {SCREEN_BYTES:,}"
        )
    if start is not None and not 0 <= start <= 0xFFFF:
        raise InputError(f"{name}: cannot start at {start}; an address goes from 0 to 65535")
    for image in images:
        if not image.code:
            raise InputError(f"{name}: there is no code at {image.origin} to put on the tape")
        if image.origin < _SCREEN:
            raise InputError(
                f"{name}: the code at {_extent(image)} is in the ROM, where a tape cannot load; "
                "give it an ORG such as 32768"
            )
    for low, high in pairwise(sorted(images, key=lambda image: image.origin)):
        if high.origin < low.end:
            raise InputError(
                f"{name}: the code at {_extent(low)} overlaps the code at {_extent(high)}; "
                "change an ORG"
            )


def _check_beside(name: str, program: BasicProgram, images: Sequence[Image]) -> None:
    """The images must outlast the loading of the program."""
    _check_room(name, program, "the BASIC program", images)
    for image in images:
        if image.origin < _PRINTER_BUFFER and len(image.code) != SCREEN_BYTES:
            raise InputError(
                f"{name}: the code at {_extent(image)} is in the screen, which loading the BASIC "
                'program writes on; have the program load it with LOAD "" CODE'
            )


def _check_room(name: str, program: BasicProgram, what: str, images: Sequence[Image]) -> None:
    first_free = _PROGRAM_AREA + len(program.code) + _WORKING_ROOM
    lowest = _lowest_above_basic(images)
    if lowest and lowest.origin < first_free:
        raise InputError(
            f"{name}: the code at {_extent(lowest)} is in memory that {what} needs "
            f"({_SYSTEM_VARIABLES}-{first_free - 1}); give it an ORG of {first_free} or more"
        )


def _extent(image: Image) -> str:
    return f"{image.origin}-{image.end - 1}"
