"""Reads and writes sjasmplus's Source Level Debugging data, which DeZog reads too."""

import re
from collections.abc import Iterator, Sequence

from zxbench.errors import InputError
from zxbench.formats.image import Image, SourceLine
from zxbench.formats.locations import BANK_SIZE, BANKS, MEMORY_SIZE, PAGED, address_of
from zxbench.formats.symbols.records import (
    NEXT_REFUSAL,
    Kind,
    Position,
    Statement,
    Symbol,
    Symbols,
    UnsupportedError,
    rows,
)

ROW = re.compile(
    r"\|.*|(?P<file>[^|]+)\|(?P<line>\d{1,9})(?P<columns>[\d:]*+)"
    r"\|(?P<macro_file>[^|]*)\|(?P<macro_line>\d{1,9})(?P<macro_columns>[\d:]*+)"
    r"\|(?P<page>-?\d{1,9})\|(?P<value>-?\d{1,10})\|(?P<type>[A-Z])\|(?P<data>.*)"
)

_VERSION = "|SLD.data.version|1"
_KEYWORDS = "||K|KEYWORDS|WPMEM,LOGPOINT,ASSERTION"
_DEVICE_48K = "pages.size:16384,pages.count:4,slots.count:4,slots.adr:0,16384,32768,49152"
_DEVICE = re.compile(r"pages\.size:(\d{1,9}),pages\.count:(\d{1,9})")
_NEXT_PAGES = 8192, 224
_NOT_NAMES = {"+module", "+endmod", "+macro"}
_CONSTANTS = {"+equ", "+struct_def"}


def read(lines: Sequence[str]) -> Symbols:
    symbols, has_banks, full_name = Symbols(), False, ""
    files: dict[str, None] = {}
    for row in rows(ROW, lines):
        if not (kind := row["type"]):
            _read_heading(row[0], symbols)
            continue
        files[row["file"]] = files[row["macro_file"] or row["file"]] = None
        value, page = int(row["value"]), int(row["page"])
        bank = page if has_banks and value in PAGED and page >= 0 else None
        if kind == "T":
            symbols.instructions.append(_statement(row, value, bank))
        elif kind == "K":
            symbols.comments.append(_statement(row, value, bank))
        elif kind == "Z":
            has_banks = _has_banks(row["data"])
        elif kind == "L" and (named := _name_and_kind(row["data"], full_name)):
            before = len(symbols.instructions)
            symbols.names.append(Symbol(named[0], value, named[1], bank, None, before))
        # The older record that comes just before an L has the name right, where L may add a module.
        full_name = row["data"] if kind in "FD" else ""
    symbols.files = list(files)
    return symbols


def write(images: Sequence[Image]) -> str:
    """An SLD file for a 48K, whose pages are numbered by their addresses."""
    records = [record for image in images for record in _records(image)]
    first_file = records[0].partition("|")[0] if records else ""
    device = f"{first_file}|1||0|-1|-1|Z|{_DEVICE_48K}"
    return "\n".join([_VERSION, _KEYWORDS, device, *records, ""])


def _read_heading(line: str, symbols: Symbols) -> None:
    """Read the version or the keywords. Any other line that starts with a bar is a comment."""
    name, _, value = line.rpartition("|")
    if name == _VERSION.rpartition("|")[0] and line != _VERSION:
        raise UnsupportedError(
            f"version {value} of SLD data is not supported; sjasmplus writes version 1 since 1.18"
        )
    if name == _KEYWORDS.rpartition("|")[0]:
        symbols.keywords = frozenset(value.split(","))


def _has_banks(device: str) -> bool:
    """Whether the device's pages are a 128K's banks, as those of ZXSPECTRUM256 and up are too."""
    found = _DEVICE.match(device)
    size, count = map(int, found.groups()) if found else (0, 0)
    if (size, count) == _NEXT_PAGES:
        raise UnsupportedError(NEXT_REFUSAL)
    return size == BANK_SIZE and count >= len(BANKS)


def _statement(row: re.Match[str], address: int, bank: int | None) -> Statement:
    position, call = Position(row["file"], int(row["line"])), None
    if number := int(row["macro_line"]):
        position, call = Position(row["macro_file"] or position.file, number), position
    is_whole_line = not (row["columns"] or row["macro_columns"])
    return Statement(address, bank, position, call, is_whole_line, row["data"])


def _name_and_kind(data: str, full_name: str) -> tuple[str, Kind] | None:
    """`data` is the module, the label, the local label and then any traits."""
    fields = data.split(",")
    parts, traits = fields[:3], set(fields[3:])
    if traits & _NOT_NAMES or not any(parts[1:]):
        return None
    kind = Kind.CONSTANT if traits & _CONSTANTS else Kind.LOCAL if any(parts[2:]) else Kind.LABEL
    return full_name or ".".join(filter(None, parts)), kind


def _records(image: Image) -> Iterator[str]:
    """An image does not know where a label was written, so it gets the line of its first byte."""
    if not image.spans:
        return
    top = image.spans[0].expanded_from[:1] or (image.spans[0].line,)
    outer = "_"  # What sjasmplus puts before a local label that follows no global one.
    for label in image.labels:
        outer = outer if label.is_local else label.name
        span = image.span_at(label.address)
        place = _place((*span.expanded_from, span.line) if span else top, label.address)
        yield f"{place}|L|,{outer},{label.name if label.is_local else ''}"
    labelled = {label.name for label in image.labels if not label.is_local}
    for name, value in image.symbols.items():
        if name not in labelled:
            yield f"{_file(top[0])}|{top[0].number}||0|-1|{value}|L|,{name},,+equ"
    for span in image.code_spans:
        yield f"{_place((*span.expanded_from, span.line), span.address)}|T|"
    for one in image.directives:
        yield f"{_place((*one.expanded_from, one.line), address_of(one.location))}|K|; {one.text}"


def _place(lines: Sequence[SourceLine], address: int) -> str:
    """`lines` has any macro calls, and then the line itself."""
    outer, inner = lines[0], lines[-1]
    macro = f"{_file(inner)}|{inner.number}" if len(lines) > 1 else "|0"
    page = address % MEMORY_SIZE // BANK_SIZE
    return f"{_file(outer)}|{outer.number}|{macro}|{page}|{address}"


def _file(line: SourceLine) -> str:
    if "|" in line.file or not line.file.isprintable():
        raise InputError(f"{line.file!r} cannot be named in an SLD file; rename it")
    return line.file
