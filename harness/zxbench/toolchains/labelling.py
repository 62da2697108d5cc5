"""Gives a built program the names and the source lines that its symbol files hold."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path, PurePosixPath

from zxbench.formats.dezog import directives_in
from zxbench.formats.files import decode, read_bytes, split_lines
from zxbench.formats.image import (
    BANK_SIZE,
    MEMORY_SIZE,
    Directive,
    Image,
    Label,
    Segment,
    SourceLine,
    Span,
)
from zxbench.formats.instructions import LONGEST_INSTRUCTION, instruction_length
from zxbench.formats.locations import located
from zxbench.formats.symbols import read_symbols
from zxbench.formats.symbols.records import Comment, Kind, Line, Position, Symbol

_MAX_SOURCE_BYTES = 16 * 1024 * 1024
_PREFIXES = (b"\xcb", b"\xdd", b"\xed", b"\xfd")
_SDCC_DATA = ("s__INITIALIZER", "s__INITIALIZED", "l__INITIALIZER")


def labelled(image: Image, files: Sequence[Path], folders: Sequence[Path]) -> Image:
    """Sources are sought in `folders`, and then near the symbol files."""
    read = [read_symbols(path) for path in files]
    names = [symbol for symbols in read for symbol in symbols.names]
    lines = [line for symbols in read for line in symbols.lines]
    sources = _Sources([*folders, *(path.parent for path in files)])
    labels, spans = _labels(image, names), tuple(_continued(image, _spans(image, lines, sources)))
    comments = [comment for symbols in read for comment in symbols.comments]
    directives = tuple(dict.fromkeys(_directives(comments, sources)))
    warnings = sources.warnings(files[0])
    placed: list[Label | Span] = [*labels, *spans]
    if not any(_bytes_at(image, one.address, one.bank) for one in placed):
        warnings.append(
            f"{files[0]}: none of its labels lies in the program; "
            "check the origin, and that both come from the same build"
        )
    # Of several that share a name, a global one wins, and then the first.
    by_rank = sorted(names, key=lambda symbol: symbol.kind is Kind.LOCAL)
    return _with_sdcc_data(
        replace(
            image,
            symbols={symbol.name: symbol.value for symbol in reversed(by_rank)},
            labels=labels,
            spans=spans,
            directives=directives,
            warnings=(*image.warnings, *warnings),
            inputs=(*image.inputs, *files, *sources.found),
        )
    )


def _bytes_at(image: Image, address: int, bank: int | None) -> bytes:
    """As many as an instruction can have. With no bank, those of any will do."""
    for segment in reversed(image.segments):
        is_bank = None in (bank, segment.bank) or bank == segment.bank
        if is_bank and segment.address <= address < segment.end:
            return segment.data[address - segment.address :][:LONGEST_INSTRUCTION]
    return b""


def _labels(image: Image, names: Sequence[Symbol]) -> tuple[Label, ...]:
    """In order of address, so that each local label follows its routine's."""
    told = {symbol.name for symbol in names if symbol.kind is not Kind.UNKNOWN}
    told_with_bank = {symbol.name for symbol in names if symbol.bank is not None}
    labels = {}
    for name, value, kind, bank in names:
        if kind is Kind.UNKNOWN:
            is_label = name not in told and bool(_bytes_at(image, value, None))
        else:
            is_label = kind is not Kind.CONSTANT and BANK_SIZE <= value < MEMORY_SIZE
        if is_label and (bank is not None or name not in told_with_bank):
            is_local = kind is Kind.LOCAL
            short = name.rpartition(".")[2] if is_local else name
            labels[name, value, bank] = Label(short, value, is_local, bank)
    return tuple(sorted(labels.values(), key=lambda one: (*_order(one), one.is_local)))


def _order(thing: Label | Line) -> tuple[int, int]:
    return -1 if thing.bank is None else thing.bank, thing.address


def _spans(image: Image, lines: Sequence[Line], sources: "_Sources") -> Iterator[Span]:
    # Lines that make no code share the address of the next that does.
    in_ram = (line for line in lines if BANK_SIZE <= line.address < MEMORY_SIZE)
    owners = {_order(line): line for line in sorted(in_ram, key=lambda line: line.position.number)}
    ordered = [owners[key] for key in sorted(owners)]
    for line, after in zip_longest(ordered, ordered[1:]):
        ends = [MEMORY_SIZE, line.end or MEMORY_SIZE]
        if after and after.bank == line.bank:
            ends.append(after.address)
        if line.last is not None:
            code = _bytes_at(image, line.last, line.bank)
            ends.append(line.last + (instruction_length(code) if code else LONGEST_INSTRUCTION))
        calls = (sources.line(line.macro_call),) if line.macro_call else ()
        size = min(ends) - line.address
        yield Span(line.address, size, True, sources.line(line.position), calls, line.bank)


def _directives(comments: Iterable[Comment], sources: "_Sources") -> Iterator[Directive]:
    for address, position, comment, bank, macro_call in comments:
        for text in directives_in(comment):
            calls = (sources.line(macro_call),) if macro_call else ()
            location = located(address % MEMORY_SIZE, bank)
            yield Directive(location, sources.line(position), text, expanded_from=calls)


def _continued(image: Image, spans: Iterable[Span]) -> Iterator[Span]:
    """A line that makes several instructions is listed as a line that DUP repeats is.

    Only the code tells them apart: each repeat starts with the same opcode.
    """
    previous, first_opcode = None, b""
    for span in spans:
        code = _bytes_at(image, span.address, span.bank)
        opcode = code[: 2 if code[:1] in _PREFIXES else 1]
        if previous and span == replace(
            previous, address=previous.address + previous.size, size=span.size
        ):
            yield replace(span, is_continuation=opcode != first_opcode)
        else:
            first_opcode = opcode
            yield span
        previous = span


def _with_sdcc_data(image: Image) -> Image:
    """Give C's variables their first values, as the start-up code would before any call."""
    source, target, size = (image.symbols.get(name, 0) for name in _SDCC_DATA)
    values = image.bytes_at(source, size) if source < MEMORY_SIZE else b""
    if not 0 < len(values) == size <= MEMORY_SIZE - target or image.snapshot:
        return image
    if image.origin <= target <= image.end - size:  # A binary has filling where they lie.
        offset = target - image.origin
        return replace(image, code=image.code[:offset] + values + image.code[offset + size :])
    if _bytes_at(image, target, None):
        return image
    return replace(image, further_segments=(*image.further_segments, Segment(target, values)))


class _Sources:
    """Finds the files that symbol files name, which were relative to wherever the build ran."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.found: list[Path] = []
        self._missing: list[str] = []
        near = (one / step for step in (".", "src", "..", "../src") for one in folders)
        self._folders = list(dict.fromkeys(near))
        self._files: dict[str, tuple[str, list[str]]] = {}

    def line(self, position: Position) -> SourceLine:
        if position.file not in self._files:
            self._files[position.file] = self._read(position.file)
        name, lines = self._files[position.file]
        text = lines[position.number - 1] if 0 < position.number <= len(lines) else ""
        return SourceLine(name, position.number, text)

    def warnings(self, symbol_file: Path) -> list[str]:
        if not self._missing:
            return []
        more = f" and {len(self._missing) - 1} more" if self._missing[1:] else ""
        return [
            f"{symbol_file}: cannot find the source {self._missing[0]}{more}, so lines have no "
            "text; name the folder with -I or include_dirs"
        ]

    def _read(self, name: str) -> tuple[str, list[str]]:
        path = next(filter(os.path.isfile, self._candidates(name.replace("\\", "/"))), None)
        if path is None:
            self._missing.append(name)
            return name, []
        self.found.append(path)
        text = decode(read_bytes(path, _MAX_SOURCE_BYTES), str(path))
        return os.path.normpath(path), split_lines(text)

    def _candidates(self, name: str) -> Iterator[Path]:
        yield from (folder / name for folder in self._folders)
        # The project may have moved since, and SDCC writes `my-game.c` as `my_game.c`.
        pattern = re.sub(r"[^A-Za-z0-9.]", "?", PurePosixPath(name).name)
        for folder in self._folders if 0 < len(pattern) < 256 else ():
            matches = sorted(folder.glob(pattern)) if pattern.strip(".") else []
            yield from (path for path in matches if _mangled(path.name) == _mangled(name))


def _mangled(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]", "_", PurePosixPath(name).name)
