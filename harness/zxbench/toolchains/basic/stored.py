"""Takes a program in memory apart: into lines, and a line into its parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from zxbench.formats.charset import ENTER, KEYWORDS, NUMBER_MARK, TOKENS, parameter_count
from zxbench.toolchains.basic.numbers import NUMBER_BYTES

_FIRST_VARIABLE_BYTE = 0x40  # No line number starts with this or more: the program ends there.


class Part(Enum):
    KEYWORD = auto()
    CHARACTER = auto()
    CONTROL = auto()
    NUMBER = auto()
    """The hidden form, with its mark."""
    TEXT = auto()
    """A string with its quotes, or what follows REM."""


@dataclass(frozen=True)
class StoredLine:
    number: int
    body: bytes
    """Without the final ENTER."""


def stored_lines(code: bytes) -> list[StoredLine]:
    """The lines of a program. One whose length is false runs to the end of the bytes."""
    lines = []
    position = 0
    while position + 4 <= len(code) and code[position] < _FIRST_VARIABLE_BYTE:
        number = int.from_bytes(code[position : position + 2], "big")
        end = position + 4 + int.from_bytes(code[position + 2 : position + 4], "little")
        lines.append(StoredLine(number, code[position + 4 : end].removesuffix(bytes([ENTER]))))
        position = end
    return lines


def parts(body: bytes) -> Iterator[tuple[Part, bytes]]:
    position = 0
    while position < len(body):
        part, size = _part_at(body, position)
        yield part, body[position : position + size]
        position += size
        if part is Part.KEYWORD and body[position - 1] == TOKENS["REM"] and body[position:]:
            yield Part.TEXT, body[position:]
            return


def statements(code: bytes) -> Iterator[list[bytes]]:
    """Each statement of a program as its parts, less the spaces. THEN ends one too."""
    for line in stored_lines(code):
        statement: list[bytes] = []
        for part, codes in parts(line.body):
            if part is not Part.TEXT and codes[0] in (ord(":"), TOKENS["THEN"]):
                yield statement
                statement = []
            elif codes != b" ":
                statement.append(codes)
        yield statement


def _part_at(body: bytes, position: int) -> tuple[Part, int]:
    code = body[position]
    if code == ord('"'):
        return Part.TEXT, (body.find(b'"', position + 1) + 1 or len(body)) - position
    if code == NUMBER_MARK:
        return Part.NUMBER, 1 + NUMBER_BYTES
    if code < ord(" "):
        return Part.CONTROL, 1 + parameter_count(code)
    return Part.KEYWORD if code in KEYWORDS else Part.CHARACTER, 1
