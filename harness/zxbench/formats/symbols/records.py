"""What a symbol file says, whichever toolchain wrote it, and how its rows are matched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    LABEL = auto()
    LOCAL = auto()
    CONSTANT = auto()
    UNKNOWN = auto()
    """A label or a constant: the format does not say."""


class Symbol(NamedTuple):
    name: str
    value: int
    kind: Kind
    bank: int | None = None
    """The bank may be one that a 128K lacks."""
    private_to: str | None = None
    """Its module, if no other can see it."""
    instructions_before: int = 0
    """How many of the file's instructions were assembled before it."""


class Position(NamedTuple):
    file: str
    number: int


class Line(NamedTuple):
    """Where the code of a line of C starts. It ends before the next line, if not sooner."""

    address: int
    position: Position
    bank: int | None = None
    last: int | None = None
    """The address of its last instruction."""
    end: int | None = None
    """An address that it does not reach."""


class Statement(NamedTuple):
    """An instruction, or a comment that the assembler kept for a debugger."""

    address: int
    bank: int | None
    position: Position
    macro_call: Position | None
    is_whole_line: bool
    comment: str


class StartUp(NamedTuple):
    """What a C program's start-up code does to the variables, in this order."""

    cleared: range = range(0)
    values: range = range(0)
    """The initial values."""
    values_go_to: int = 0
    code: range = range(0)
    """It is run from its first byte to its end."""
    keeps_loaded: bool = False
    """Whether only the bytes that the program's file lacks are to be cleared."""


@dataclass
class Symbols:
    names: list[Symbol] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    instructions: list[Statement] = field(default_factory=list)
    """In the order in which they were assembled."""
    comments: list[Statement] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """The sources of the assembler's that have any record."""
    keywords: frozenset[str] = frozenset()
    """The assembler kept the comments that have one of these."""
    start_up: StartUp | None = None
    needs_noi: bool = False
    """There are variables of SDCC's, and the file does not say how they start."""


class BadLineError(Exception):
    """The line at this index does not belong in the format."""

    def __init__(self, index: int) -> None:
        self.index = index


class UnsupportedError(Exception):
    """The file is sound, but is of something that cannot be run here."""


NEXT_REFUSAL = "it is for the ZX Spectrum Next, which is not emulated; build for a 48K or a 128K"


def signed(value: int) -> int:
    """Assemblers print a negative constant as its 32 or 64 bits."""
    bits = 64 if value >> 32 else 32
    return value - (1 << bits) if value >> (bits - 1) == 1 else value


def is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", ";")


def rows(pattern: re.Pattern[str], lines: Sequence[str]) -> Iterator[re.Match[str]]:
    for index, line in enumerate(lines):
        if not is_blank(line):
            if (row := pattern.fullmatch(line.strip())) is None:
                raise BadLineError(index)
            yield row
