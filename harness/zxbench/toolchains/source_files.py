"""Finds the sources that symbol files name, which were relative to wherever the build ran."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from zxbench.formats.files import read_text, split_lines
from zxbench.formats.image import SourceLine
from zxbench.formats.symbols.records import Position, Statement

_MACRO_BOUNDARY = re.compile(r"[^;\"']*?(?:^|[\s:.])(macro|endm)(?:[\s;]|$)", re.IGNORECASE)


class SourceFiles:
    def __init__(self, folders: Sequence[Path]) -> None:
        self.found: list[Path] = []
        self.missing: list[str] = []
        near = (one / step for step in (".", "src", "..", "../src") for one in folders)
        self._folders = list(dict.fromkeys(near))
        self._files: dict[str, tuple[str, list[str]]] = {}
        self._macro_lines: dict[str, set[int]] = {}

    def text(self, file: str) -> list[str]:
        """The file's lines, or none if it cannot be found."""
        if file not in self._files:
            self._files[file] = self._read(file)
        return self._files[file][1]

    def line(self, position: Position) -> SourceLine:
        lines = self.text(position.file)
        text = lines[position.number - 1] if 0 < position.number <= len(lines) else ""
        return SourceLine(self._files[position.file][0], position.number, text)

    def line_and_calls(self, statement: Statement) -> tuple[SourceLine, tuple[SourceLine, ...]]:
        """After `SLDOPT swapon`, sjasmplus gives a macro's line and its call in each other's place.

        Nothing in the SLD file says so, but a macro is defined before it is called.
        """
        line, call = statement.position, statement.macro_call
        if call is None:
            return self.line(line), ()
        if line.file == call.file:
            is_swapped = call.number < line.number
        else:
            is_swapped = self._is_in_macro(call) and not self._is_in_macro(line)
        if is_swapped:
            line, call = call, line
        return self.line(line), (self.line(call),)

    def _is_in_macro(self, position: Position) -> bool:
        if position.file not in self._macro_lines:
            numbers = self._macro_lines[position.file] = set()
            is_inside = False
            for number, text in enumerate(self.text(position.file), 1):
                if found := _MACRO_BOUNDARY.match(text):
                    is_inside = found[1].lower() == "macro"
                if is_inside or found:
                    numbers.add(number)
        return position.number in self._macro_lines[position.file]

    def _read(self, name: str) -> tuple[str, list[str]]:
        path = next(filter(os.path.isfile, self._candidates(name.replace("\\", "/"))), None)
        if path is None:
            self.missing.append(name)
            return name, []
        self.found.append(path)
        return os.path.normpath(path), split_lines(read_text(path))

    def _candidates(self, name: str) -> Iterator[Path]:
        yield from (folder / name for folder in self._folders)
        # The project may have moved since, so ever less of the path is trusted.
        parts = PurePosixPath(name).parts
        for first in range(max(1, len(parts) - 8), len(parts)):
            yield from (folder.joinpath(*parts[first:]) for folder in self._folders)
        # SDCC writes `my-game.c` as `my_game.c`.
        pattern = re.sub(r"[^A-Za-z0-9.]", "?", PurePosixPath(name).name)
        for folder in self._folders if 0 < len(pattern) < 256 else ():
            matches = sorted(folder.glob(pattern)) if pattern.strip(".") else []
            yield from (path for path in matches if _mangled(path.name) == _mangled(name))


def _mangled(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]", "_", PurePosixPath(name).name)
