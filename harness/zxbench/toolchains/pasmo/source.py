"""Gathers a program and all that it includes into one clean listing.

pasmo includes files before it assembles anything, so doing that here changes no byte.
"""

import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats import files
from zxbench.formats.dezog import KEYWORDS, directives_in
from zxbench.formats.image import SourceLine
from zxbench.toolchains.brevity import shortened
from zxbench.toolchains.pasmo.tokens import NAME, STRING, comment_of

MAX_BYTES = 8 * 2**20
MAX_LINES = 100_000
MAX_FILES = 5_000
MAX_INCLUDE_DEPTH = 32
_MAX_BINARY = 0x10000

_ODD_BLANKS = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\ufeff\x1a\f\v"
_BLANK_OR_LITERAL = re.compile(
    rf"(?P<blank>[{_ODD_BLANKS}]) | ;.* | \b(?i:af') | {STRING}", re.VERBOSE
)
_FILE_DIRECTIVE = re.compile(
    rf"""(?P<label> \s* (?:\d+\s+)? (?: (?!\.WARNING\b|\.ERROR\b) {NAME} (?:\s*:\s*|\s+))?? )
    (?P<keyword> INCLUDE | INCBIN ) (?: \s+ | (?=["']) )
    (?P<name> "[^"]*" | '[^']*' | [^\s;"'][^\s;]* )""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class Listing:
    name: str
    lines: list[SourceLine] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    """Each line as pasmo gets it, one character a byte, naming none of the user's paths."""
    binaries: dict[str, bytes] = field(default_factory=dict)
    """What INCBIN reads, by the name that `code` uses."""
    unreadable: dict[str, str] = field(default_factory=dict)
    """Why a binary is absent. That is an error only if its INCBIN is assembled."""
    inputs: list[Path] = field(default_factory=list)
    """Every file that was read."""
    directives: dict[int, list[str]] = field(default_factory=dict)
    """DeZog's ASSERTION and WPMEM comments, by the index of their line."""

    def message(self, index: int, calls: Sequence[int], text: str) -> str:
        call = f" (in the macro called at {self.lines[calls[0]]})" if calls else ""
        return f"{self.lines[index]}: {shortened(text)}{call}"


def readable(code: str) -> str:
    """Part of a listing's code as its author saw it."""
    try:
        return code.encode("latin-1").decode()
    except UnicodeDecodeError:
        return code


def read_file(path: Path, folders: Sequence[Path]) -> Listing:
    reader = _Reader(str(path), [*folders, path.parent])
    reader.add(str(path), files.read_bytes(path, MAX_BYTES), (path,))
    return reader.listing


def read_text(name: str, text: str, folders: Sequence[Path]) -> Listing:
    reader = _Reader(name, folders)
    reader.add(name, text.encode(errors="replace"), ())
    return reader.listing


class _Reader:
    def __init__(self, name: str, folders: Sequence[Path]) -> None:
        self.listing = Listing(name)
        self._folders = folders
        self._bytes = self._lines = self._files = 0

    def add(self, name: str, content: bytes, chain: tuple[Path, ...]) -> None:
        """Append a file's lines. `chain` holds the files that are open, this one last."""
        self.listing.inputs += chain[-1:]
        text, encoding = files.decode_with_encoding(content, name)
        if encoding.startswith("utf"):
            encoding = "utf-8"  # pasmo cannot read UTF-16. Other strings keep their saved bytes.
        lines = files.split_lines(text)
        self._count(name, len(content), len(lines))
        for number, written in enumerate(lines, 1):
            self._add_line(SourceLine(name, number, written), encoding, chain)

    def _count(self, place: str, size: int, lines: int) -> None:
        self._bytes += size
        self._lines += lines
        self._files += 1
        for total, limit, unit in (
            (self._bytes, MAX_BYTES, "bytes"),
            (self._lines, MAX_LINES, "lines"),
            (self._files, MAX_FILES, "files"),
        ):
            if total > limit:
                raise InputError(
                    f"{place}: the source with its includes is over the limit of {limit:,} {unit}; "
                    "include each file once, and bring data in with INCBIN"
                )

    def _add_line(self, line: SourceLine, encoding: str, chain: tuple[Path, ...]) -> None:
        code = _BLANK_OR_LITERAL.sub(lambda found: " " if found["blank"] else found[0], line.text)
        directive = _FILE_DIRECTIVE.match(code)
        if directive is None:
            self._append(line, code.encode(encoding).decode("latin-1"))
            return
        label, name = directive["label"].encode("ascii", "replace").decode(), directive["name"]
        name = name[1:-1] if name[0] in "\"'" else name
        spellings = _spellings(name, encoding)
        if directive["keyword"].upper() == "INCLUDE":
            self._append(line, label)
            self._include(self._find(spellings, line, chain), line, chain)
            return
        staged = f"{len(self.listing.lines)}.bin"
        self._append(line, f"{label}INCBIN {staged}")
        try:
            content = files.read_bytes(path := self._find(spellings, line, chain), _MAX_BINARY)
        except InputError as error:
            self.listing.unreadable[staged] = str(error).removeprefix(f"{line}: ")
        else:
            self.listing.binaries[staged] = content
            self.listing.inputs.append(path)
            self._count(str(line), len(content), 0)

    def _append(self, line: SourceLine, code: str) -> None:
        has_keyword = any(keyword in line.text for keyword in KEYWORDS)  # It spares the tokeniser.
        if has_keyword and (directives := directives_in(comment_of(line.text))):
            self.listing.directives[len(self.listing.lines)] = directives
        self.listing.lines.append(line)
        self.listing.code.append(code)

    def _include(self, path: Path, line: SourceLine, chain: tuple[Path, ...]) -> None:
        if any(path.samefile(outer) for outer in chain):
            route = " -> ".join(step.name for step in (*chain, path))
            raise InputError(f"{line}: {path.name} includes itself ({route}); remove one INCLUDE")
        if len(chain) > MAX_INCLUDE_DEPTH:
            raise InputError(
                f"{line}: includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}; "
                "include this file from further out"
            )
        self.add(str(path), files.read_bytes(path, MAX_BYTES), (*chain, path))

    def _find(self, spellings: list[str], line: SourceLine, chain: tuple[Path, ...]) -> Path:
        folders = dict.fromkeys([*self._folders, *(path.parent for path in chain[-1:])])
        for folder in folders:
            for spelling in spellings:
                if os.access(folder / spelling, os.F_OK) and (folder / spelling).is_file():
                    return _tidy(folder / spelling)
        searched = ", ".join("the current folder" if one == Path() else str(one) for one in folders)
        raise InputError(
            f"{line}: cannot find {spellings[0]!r} in {searched}; "
            "check the name, or add its folder with -I or include_dirs"
        )


def _spellings(name: str, encoding: str) -> list[str]:
    """What the file system may call a file: a project is often unpacked on another system."""
    path = name.replace("\\", "/")
    # macOS stores an accent apart from its letter.
    spellings = [path, name, *(unicodedata.normalize(form, path) for form in ("NFC", "NFD"))]
    for saved_as in (encoding, "cp1252"):
        with suppress(UnicodeError):  # Windows has no file names that are not Unicode.
            spellings.append(os.fsdecode(path.encode(saved_as)))
    return list(dict.fromkeys(spellings))


def _tidy(path: Path) -> Path:
    """The path without its `..` steps, unless a symbolic link gives them another meaning."""
    short = Path(os.path.normpath(path))
    return short if short.exists() and short.samefile(path) else path
