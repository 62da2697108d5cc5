"""The map that z88dk writes with `-m`, which has the lines of C if `-debug` is given too."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zxbench.formats.locations import MEMORY_SIZE, PAGED
from zxbench.formats.symbols.records import Kind, Line, Position, Symbol, Symbols
from zxbench.formats.symbols.rows import rows

ROW = re.compile(
    r"([^\s=]++)\s*+= \$([0-9A-Fa-f]{1,16}) ; (\w+),([^,]*),[^,]*,([^,]*),([^,]*),(.*)"
)

_C_LINE = "__C_LINE_"
_MARKERS = (_C_LINE, "__ASM_LINE_", "__CDBINFO__")
_BANKED_SECTION = re.compile(r"(?:BANK|CODE|RODATA|DATA|BSS)_0?([0-7])(?!\d)")
_DATA_SECTIONS = ("data", "rodata", "bss")


class _Entry(NamedTuple):
    name: str
    value: int
    type: str
    scope: str
    module: str
    section: str
    location: str
    """`file:line`, or `file::function::level::block:line`."""

    @property
    def address(self) -> int:
        """A banked section may have its bank in the bits above."""
        return self.value % MEMORY_SIZE

    @property
    def bank(self) -> int | None:
        found = _BANKED_SECTION.match(self.section)
        return int(found[1]) if found and self.address in PAGED else None


def read(lines: Sequence[str]) -> Symbols:
    entries = [
        _Entry(row[1], int(row[2], 16), *map(str.strip, row.groups()[2:]))
        for row in rows(ROW, lines)
    ]
    named = [entry for entry in entries if not entry.name.startswith(_MARKERS)]
    exporters = {one.module for one in named if (one.type, one.scope) == ("addr", "public")}
    names = [_symbol(entry, entry.module in exporters) for entry in named]
    return Symbols(names, list(_c_lines(entries, named)))


def _symbol(entry: _Entry, has_public_labels: bool) -> Symbol:
    if entry.type != "addr":
        return Symbol(entry.name, entry.value, Kind.CONSTANT)
    # A static function is `local` too, and so is every label of a program in one module.
    is_inner = not entry.name.startswith("_") if entry.module.endswith("_c") else has_public_labels
    kind = Kind.LOCAL if is_inner and entry.scope == "local" else Kind.LABEL
    return Symbol(entry.name, entry.address, kind, entry.bank)


def _c_lines(entries: Sequence[_Entry], named: Sequence[_Entry]) -> Iterator[Line]:
    """A line has no length. It ends at the latest with its section, or at the next C name."""
    stops = defaultdict(list)
    for entry in sorted(named, key=lambda entry: entry.address):
        if entry.type == "addr" and (entry.scope == "public" or entry.name.startswith("_")):
            stops[entry.section].append(entry.address)
        elif entry.name.endswith("_tail"):
            stops[entry.name[2:].removesuffix("_tail")].append(entry.address)
    for entry in entries:
        place, _, number = entry.location.rpartition(":")
        is_code = entry.section and not entry.section.lower().startswith(_DATA_SECTIONS)
        if entry.name.startswith(_C_LINE) and is_code and re.fullmatch(r"[1-9]\d{0,8}", number):
            later = stops[entry.section]
            index = bisect_right(later, entry.address)
            position = Position(place.partition("::")[0].strip(), int(number))
            end = later[index] if index < len(later) else None
            yield Line(entry.address, position, entry.bank, end=end)
