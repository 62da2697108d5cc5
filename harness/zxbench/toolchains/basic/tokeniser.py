"""From BASIC text to a program as it lies in memory."""

import struct
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.charset import ENTER
from zxbench.formats.files import read_text
from zxbench.formats.image import BasicProgram
from zxbench.toolchains.basic.escapes import RAW_MARK, encode, plain_spaces, unescape
from zxbench.toolchains.basic.lexer import Lexer
from zxbench.toolchains.basic.names import Names
from zxbench.toolchains.basic.refusal import LineError, located
from zxbench.toolchains.basic.source_lines import SourceLines
from zxbench.toolchains.basic.statement_syntax import enter
from zxbench.toolchains.basic.traps import mistaken_names, untokenised_keywords
from zxbench.toolchains.brevity import first_warnings

MAX_SOURCE_BYTES = 1024 * 1024
MAX_PROGRAM_BYTES = 41_476
"""The longest program that LOAD takes on a 48K machine just switched on."""


def tokenise(*sources: str | PathLike[str], braces: bool = False) -> BasicProgram:
    """One program from the lines of all the files. `braces` turns on bas2tap's escapes."""
    if not sources:
        raise InputError("no BASIC source was given; name at least one file")
    texts = ((str(source), read_text(Path(source), MAX_SOURCE_BYTES)) for source in sources)
    return _program(texts, braces=braces)


def tokenise_text(text: str, *, braces: bool = False) -> BasicProgram:
    _check_length(text, "<text>")
    return _program([("<text>", text)], braces=braces)


def tokenise_command(text: str) -> bytes:
    """A direct command as it lies in the edit line before ENTER. The ROM is left to judge it."""
    _check_length(text, "the command")
    text = plain_spaces(text).strip()
    with located(f"the command {text[:40]!r}"):
        statements = text.lstrip("0123456789")
        line_number = text.removesuffix(statements)
        lexer = Lexer(unescape(statements, braces=False), Names([statements]), {})
        return encode(line_number) + lexer.keys()


def tokenise_line(
    text: str, names: Names, labels: Mapping[str, int], *, braces: bool = False
) -> tuple[bytes, list[str]]:
    """The bytes between a line's length and its ENTER, and any warnings."""
    if text.startswith(RAW_MARK):
        return encode(unescape(text.removeprefix(RAW_MARK), braces=braces)), []
    lexer = Lexer(unescape(text, braces=braces), names, labels)
    body = enter(lexer.keys())
    return body, [*lexer.warnings, *untokenised_keywords(body, names), *mistaken_names(body, names)]


def _check_length(text: str, name: str) -> None:
    if len(text) > MAX_SOURCE_BYTES:
        raise InputError(f"{name}: longer than the limit of {MAX_SOURCE_BYTES:,} characters")


def _program(texts: Iterable[tuple[str, str]], *, braces: bool) -> BasicProgram:
    written = SourceLines()
    files = []
    for file, text in texts:
        written.read(text, file)
        files.append(file)
    if not written.lines:
        raise InputError(f"{', '.join(files)}: no BASIC lines; write one such as 10 PRINT 1")
    lines = dict(sorted(written.lines.items()))
    names = Names(line.text for line in lines.values())
    code = bytearray()
    warnings = list(written.warnings)
    for number, line in lines.items():
        with located(line.source):
            body, notes = tokenise_line(line.text, names, written.labels, braces=braces)
            code += _stored_line(number, body, room=MAX_PROGRAM_BYTES - len(code))
        warnings += (f"{line.source}: {note}" for note in notes)
    places = {number: line.source for number, line in lines.items()}
    return BasicProgram(
        bytes(code),
        autostart=written.autostart(),
        lines=places,
        warnings=first_warnings(warnings, ", ".join(files)),
    )


def _stored_line(number: int, body: bytes, *, room: int) -> bytes:
    body += bytes([ENTER])
    if 4 + len(body) > room:
        raise LineError(
            f"here the program outgrows the {MAX_PROGRAM_BYTES:,} bytes that a 48K Spectrum "
            "can load; shorten it"
        )
    return struct.pack(">H", number) + struct.pack("<H", len(body)) + body
