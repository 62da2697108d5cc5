"""Reads and writes sjasmplus's Source Level Debugging data, which DeZog reads too."""

import re
from collections.abc import Iterator, Sequence

from zxbench.errors import InputError
from zxbench.formats.image import BANK_SIZE, MEMORY_SIZE, Image, SourceLine
from zxbench.formats.locations import BANKS, PAGED, address_of
from zxbench.formats.symbols.records import Comment, Kind, Line, Position, Symbol, Symbols
from zxbench.formats.symbols.rows import rows

ROW = re.compile(
    r"\|.*|(?P<file>[^|]+)\|(?P<line>\d{1,9})[\d:]*+\|(?P<macro_file>[^|]*)\|(?P<macro_line>\d{1,9})"
    r"[\d:]*+\|(?P<page>-?\d{1,9})\|(?P<value>-?\d{1,10})\|(?P<type>[A-Z])\|(?P<data>.*)"
)

_VERSION = "|SLD.data.version|1"
_KEYWORDS = "||K|KEYWORDS|WPMEM,LOGPOINT,ASSERTION"
_DEVICE_48K = "pages.size:16384,pages.count:4,slots.count:4,slots.adr:0,16384,32768,49152"
_DEVICE_128K = "pages.size:16384,pages.count:8,"
_NOT_NAMES = {"+module", "+endmod", "+macro", "+sizeof"}
_CONSTANTS = {"+equ", "+struct_def"}


def read(lines: Sequence[str]) -> Symbols:
    symbols, has_banks = Symbols(), False
    for row in rows(ROW, lines):
        if row["type"] == "Z":
            has_banks = row["data"].startswith(_DEVICE_128K)
        elif row["type"] in ("K", "L", "T"):
            value, page = int(row["value"]), int(row["page"])
            bank = page if has_banks and value in PAGED and page in BANKS else None
            if row["type"] == "T":
                symbols.lines.append(_line(row, value, bank))
            elif row["type"] == "K":
                line = _line(row, value, bank)
                comment = Comment(value, line.position, row["data"], bank, line.macro_call)
                symbols.comments.append(comment)
            else:
                symbols.names += _names(row["data"], value, bank)
    return symbols


def write(images: Sequence[Image]) -> str:
    """For a 48K, whose pages are numbered by their addresses."""
    records = [record for image in images for record in _records(image)]
    first_file = records[0].partition("|")[0] if records else ""
    device = f"{first_file}|1||0|-1|-1|Z|{_DEVICE_48K}"
    return "\n".join([_VERSION, _KEYWORDS, device, *records, ""])


def _line(row: re.Match[str], address: int, bank: int | None) -> Line:
    outer = Position(row["file"], int(row["line"]))
    if not int(row["macro_line"]):
        return Line(address, outer, bank, last=address)
    inner = Position(row["macro_file"] or outer.file, int(row["macro_line"]))
    return Line(address, inner, bank, last=address, macro_call=outer)


def _names(data: str, value: int, bank: int | None) -> list[Symbol]:
    """`data` is the module, the label, the local label and then any traits."""
    fields = data.split(",")
    parts, traits = fields[:3], set(fields[3:])
    if traits & _NOT_NAMES or not any(parts[1:]):
        return []
    name = ".".join(filter(None, parts))
    if traits & _CONSTANTS:
        return [Symbol(name, value, Kind.CONSTANT)]
    return [Symbol(name, value, Kind.LOCAL if any(parts[2:]) else Kind.LABEL, bank)]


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
    for span in image.spans:
        if span.is_code:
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
