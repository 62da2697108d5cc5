"""From a program in memory to text that tokenises back to the same bytes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from zxbench.build.basic.charset import (
    ENTER,
    FIRST_BLOCK,
    FIRST_KEYWORD,
    FIRST_UDG,
    KEYWORDS,
    NUMBER_MARK,
    TOKENS,
    UDG_LETTERS,
    character,
    parameter_count,
)
from zxbench.build.basic.escapes import RAW_MARK
from zxbench.build.basic.names import Names
from zxbench.build.basic.numbers import NUMBER_BYTES
from zxbench.build.basic.refusal import LineError
from zxbench.build.basic.tokeniser import tokenise_line

_FIRST_VARIABLE_BYTE = 0x40  # No line number starts with this or more: the program ends there.
_UNSPACED = frozenset({"RND", "INKEY$", "PI", "<=", ">=", "<>"})
_OPERAND_END = re.compile(r'[\w$)":.}]')


class _Part(Enum):
    KEYWORD = auto()
    CHARACTER = auto()
    CONTROL = auto()
    NUMBER = auto()
    TEXT = auto()
    """A string with its quotes, or what follows REM."""


@dataclass(frozen=True)
class StoredLine:
    number: int
    body: bytes
    """Without the final ENTER."""

    def keywords(self) -> list[str]:
        """The keywords outside strings and remarks, with a colon between statements."""
        return [
            KEYWORDS.get(codes[0], ":")
            for part, codes in _parts(self.body)
            if part is _Part.KEYWORD or (part is _Part.CHARACTER and codes == b":")
        ]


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


def list_program(code: bytes) -> str:
    """The listing, each line in the plainest form that gives back its bytes."""
    lines = stored_lines(code)
    forms = [_forms(line.body) for line in lines]
    texts = [next(form) for form in forms]
    # How a line is read depends on the names that the others assign, so repeat until all hold.
    while wrong := _misread(lines, texts):
        for index in wrong:
            texts[index] = next(forms[index])
    return "".join(f"{line.number} {text}\n" for line, text in zip(lines, texts, strict=True))


def _misread(lines: list[StoredLine], texts: list[str]) -> list[int]:
    names = Names(texts)
    return [index for index, line in enumerate(lines) if _read(texts[index], names) != line.body]


def _read(text: str, names: Names) -> bytes | None:
    try:
        return tokenise_line(text, names, {})[0] if text else None
    except LineError:
        return None


def _forms(body: bytes) -> Iterator[str]:
    for spell_names in (False, True):
        for show_numbers in (False, True):
            yield _line(body, show_numbers=show_numbers, spell_names=spell_names)
    yield RAW_MARK + _keep_last_space(_text(body))


def _parts(body: bytes) -> Iterator[tuple[_Part, bytes]]:
    position = 0
    while position < len(body):
        part, size = _part_at(body, position)
        yield part, body[position : position + size]
        position += size
        if part is _Part.KEYWORD and body[position - 1] == TOKENS["REM"]:
            yield _Part.TEXT, body[position:]
            return


def _part_at(body: bytes, position: int) -> tuple[_Part, int]:
    code = body[position]
    if code == ord('"'):
        return _Part.TEXT, (body.find(b'"', position + 1) + 1 or len(body)) - position
    if code == NUMBER_MARK:
        return _Part.NUMBER, 1 + NUMBER_BYTES
    if code < ord(" "):
        return _Part.CONTROL, 1 + parameter_count(code)
    return _Part.KEYWORD if code in KEYWORDS else _Part.CHARACTER, 1


def _line(body: bytes, *, show_numbers: bool, spell_names: bool) -> str:
    pieces: list[str] = []
    after_keyword = True
    for part, codes in _parts(body):
        if part is _Part.KEYWORD:
            _append_keyword(pieces, KEYWORDS[codes[0]], after_keyword=after_keyword)
        elif part is _Part.NUMBER:
            if not show_numbers:
                continue
            pieces.append(f"\\{{={codes[1:].hex().upper()}}}")
        elif part is _Part.CHARACTER and (
            (codes == b" " and after_keyword) or (spell_names and codes.isalpha())
        ):
            pieces.append(_escape(codes[0]))
        elif codes:
            pieces.append(_text(codes))
        else:
            continue
        after_keyword = part is _Part.KEYWORD
    text = "".join(pieces)
    return text.rstrip() if after_keyword else _keep_last_space(text)


def _append_keyword(pieces: list[str], keyword: str, *, after_keyword: bool) -> None:
    before = pieces[-1][-1] if pieces else ""
    if before == " " and not after_keyword:
        pieces[-1] = _keep_last_space(pieces[-1])
    if keyword[0].isalpha() and _OPERAND_END.match(before):
        pieces.append(" ")
    pieces.append(keyword if keyword in _UNSPACED or keyword.endswith("#") else keyword + " ")


def _keep_last_space(text: str) -> str:
    """The tokeniser would drop a plain space here."""
    return text[:-1] + _escape(ord(" ")) if text.endswith(" ") else text


def _text(codes: bytes) -> str:
    pieces = []
    parameters = 0
    for code in codes:
        pieces.append(_escape(code) if parameters and code != ord('"') else _character(code))
        parameters = parameters - 1 if parameters else parameter_count(code)
    return "".join(pieces)


def _character(code: int) -> str:
    if code == ord("\\"):
        return "\\\\"
    if FIRST_UDG <= code < FIRST_KEYWORD:
        return "\\" + UDG_LETTERS[code - FIRST_UDG]
    return (
        character(code) if ord(" ") <= code < FIRST_UDG and code != FIRST_BLOCK else _escape(code)
    )


def _escape(code: int) -> str:
    return f"\\{{{code}}}"
