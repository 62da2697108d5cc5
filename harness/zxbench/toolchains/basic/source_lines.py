"""Reads the lines of source files: their numbers, labels, comments and headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from zxbench.errors import InputError
from zxbench.formats.files import split_lines
from zxbench.formats.image import SourceLine
from zxbench.toolchains.basic.escapes import RAW_MARK, plain_spaces
from zxbench.toolchains.basic.lexer import LABEL
from zxbench.toolchains.basic.names import has_remark
from zxbench.toolchains.basic.refusal import LineError, located

MAX_LINE_NUMBER = 9999
MAX_STORED_LINE_NUMBER = 0x3FFF
"""The editor takes no number over 9999, but the ROM runs a line that was poked up to this."""
MAX_CONTINUATIONS = 500
# How zmakebas numbers a listing that has labels.
_FIRST_AUTOMATIC = 10
_AUTOMATIC_STEP = 2
_BASIN_NO_AUTOSTART = "8224"  # Two spaces, left in the header of a program saved without LINE.

_NUMBERED = re.compile("([0-9]+) *(.*)", re.DOTALL)
_LABEL_DEFINITION = re.compile(f"{LABEL} *: *")
_AUTOSTART = re.compile(rf"(?:#autostart|auto(?= ))(?: +([0-9]+|{LABEL}))?", re.IGNORECASE)
_BASIN_CHECK = re.compile("check +[0-9a-f]+", re.IGNORECASE)
_BASIN_VARIABLE = re.compile("var [^:]+: *(num|str)", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    text: str
    """What follows the number, with any continuation lines joined on."""
    source: SourceLine


class SourceLines:
    """The lines of one program, from any number of files."""

    def __init__(self) -> None:
        self.lines: dict[int, Line] = {}
        self.labels: dict[str, int] = {}
        self.warnings: list[str] = []
        self._label_places: dict[str, SourceLine] = {}
        self._waiting_labels: list[str] = []
        self._autostart: tuple[str, SourceLine] | None = None
        self._last_number: int | None = None

    def read(self, text: str, file: str) -> None:
        lines = list(_logical_lines(text, file))
        numbered = any(_NUMBERED.match(line.text) for line in lines)
        automatic = not numbered or any(_LABEL_DEFINITION.match(line.text) for line in lines)
        variables = [line for line in lines if _BASIN_VARIABLE.match(line.text)]
        if variables:
            self.warnings.append(
                f"{variables[0].source}: the saved variables are left out; "
                "set them with LET if the program needs them"
            )
        for line in lines:
            with located(line.source):
                if match := _AUTOSTART.fullmatch(line.text):
                    self._set_autostart(match[1], line.source)
                elif not _is_ignored(line.text):
                    self._add(line, automatic=automatic)
        # A label at the very end names the place after the last line.
        self._bind_labels(self._next_number())

    def autostart(self) -> int | None:
        if self._autostart is None:
            return None
        target, place = self._autostart
        with located(place):
            if not target.startswith("@"):
                return _line_number(target, MAX_STORED_LINE_NUMBER)
            if target[1:] not in self.labels:
                raise LineError(f"there is no label {target} to start at")
            return self.labels[target[1:]]

    def _set_autostart(self, target: str | None, place: SourceLine) -> None:
        if target == _BASIN_NO_AUTOSTART and not place.text.lstrip().startswith("#"):
            return
        if self._autostart and self._autostart[0] != target:
            raise LineError(f"the autostart is already set at {self._autostart[1]}; keep one")
        if target is None:  # It names the next line, through a label that nobody can write.
            self._waiting_labels.append("")
        self._autostart = (target or "@", place)

    def _add(self, line: Line, *, automatic: bool) -> None:
        text = line.text
        if label := _LABEL_DEFINITION.match(text):
            self._define_label(label[1], line.source)
            text = text[label.end() :]
            if not text:
                return
        if match := _NUMBERED.match(text):
            text = match[2]
            highest = MAX_STORED_LINE_NUMBER if text.startswith(RAW_MARK) else MAX_LINE_NUMBER
            number = _line_number(match[1], highest)
        elif automatic:
            number = _line_number(str(self._next_number()))
        else:
            raise LineError("the line has no number; give it one, or start a comment with #")
        if number in self.lines:
            raise LineError(
                f"line {number} is already at {self.lines[number].source}; renumber one of them"
            )
        self._bind_labels(number)
        self._last_number = number
        if text:  # As on a Spectrum, a number alone stores nothing.
            self.lines[number] = Line(text, line.source)

    def _next_number(self) -> int:
        if self._last_number is None:
            return _FIRST_AUTOMATIC
        return self._last_number + _AUTOMATIC_STEP

    def _define_label(self, name: str, place: SourceLine) -> None:
        if name in self._label_places:
            raise LineError(f"@{name} is already at {self._label_places[name]}; rename one")
        self._label_places[name] = place
        self._waiting_labels.append(name)

    def _bind_labels(self, number: int) -> None:
        self.labels.update(dict.fromkeys(self._waiting_labels, number))
        self._waiting_labels.clear()


def _is_ignored(text: str) -> bool:
    return bool(text.startswith("#") or _BASIN_CHECK.fullmatch(text) or _BASIN_VARIABLE.match(text))


def _line_number(digits: str, highest: int = MAX_LINE_NUMBER) -> int:
    significant = digits.lstrip("0") or "0"
    if len(significant) > len(str(highest)) or int(significant) > highest:
        raise LineError(f"line number {digits[:12]} is over {highest}; renumber the line")
    return int(significant)


def _logical_lines(text: str, file: str) -> Iterator[Line]:
    """The lines that are not blank, each joined to the next if it ends in a backslash."""
    joined, first = "", None
    for number, written in enumerate(split_lines(text.removeprefix("\ufeff")), 1):
        first = first or SourceLine(file, number, written)
        joined = _join(joined, plain_spaces(written).rstrip())
        if number - first.number > MAX_CONTINUATIONS:
            raise InputError(f"{first}: continued over {MAX_CONTINUATIONS} times; split the line")
        if _continues(joined):
            joined = joined[:-1]
            continue
        if joined:
            yield Line(joined, first)
        joined, first = "", None
    if first:
        raise InputError(f"{first}: the last line ends in a backslash; remove it")


def _join(start: str, rest: str) -> str:
    """Indentation is layout, except inside a string."""
    if start.count('"') % 2:
        return start + rest
    parts_words = start[-1:].isalnum() and rest.startswith(" ")
    return start + " " * parts_words + rest.lstrip() if rest else start.rstrip()


def _continues(text: str) -> bool:
    if not text.endswith("\\") or text.endswith("\\\\") or text.startswith("#"):
        return False
    label = _LABEL_DEFINITION.match(text)
    return not has_remark(text[label.end() if label else 0 :].lstrip("0123456789"))
