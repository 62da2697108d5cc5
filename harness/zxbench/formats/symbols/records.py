"""What a symbol file says, whichever toolchain wrote it."""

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


class Position(NamedTuple):
    file: str
    number: int


class Line(NamedTuple):
    """Where the code of a source line starts. It ends before the next line, if not sooner."""

    address: int
    position: Position
    bank: int | None = None
    last: int | None = None
    """The address of its last instruction."""
    end: int | None = None
    """An address that it does not reach."""
    macro_call: Position | None = None


class Comment(NamedTuple):
    """A comment that the assembler kept for a debugger."""

    address: int
    position: Position
    text: str
    bank: int | None = None
    macro_call: Position | None = None


@dataclass
class Symbols:
    names: list[Symbol] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)


class BadLineError(Exception):
    """The line at this index does not belong in the format."""

    def __init__(self, index: int) -> None:
        self.index = index
