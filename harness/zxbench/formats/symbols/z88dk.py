"""The map that z88dk writes with `-m`, which has the lines of C if `-debug` is given too."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zxbench.formats.locations import BANK_SIZE, BANKS, MEMORY_SIZE, PAGED
from zxbench.formats.symbols.records import (
    NEXT_REFUSAL,
    Kind,
    Line,
    Position,
    StartUp,
    Symbol,
    Symbols,
    UnsupportedError,
    rows,
    signed,
)

ROW = re.compile(
    r"""(?P<name>[^\s=]++) \s*+ =\s (?:
        \$(?P<value>[0-9A-Fa-f]{1,16}) (?:
            \s;\s (?P<type>\w+), \s*(?P<scope>[^,]*), [^,]*, \s*(?P<module>[^,]*),
                \s*(?P<section>[^,]*) (?:,\s*(?P<location>.*))?
          | \s;\s (?P<older_scope>[GL]) (?:\s+(?P<older_module>\S+))?
        )?
      | (?P<oldest_value>[0-9A-F]{4,8}) ,\s (?P<oldest_scope>[GL]): \s*(?P<oldest_module>\S*)
    )""",
    re.VERBOSE,
)
"""Older versions tell only whether a name is global or local, and its module, or not even that."""

_C_LINE = "__C_LINE_"
_MARKERS = (_C_LINE, "__ASM_LINE_", "__CDBINFO__")
_SECTION_FIGURE = re.compile(r"(?:__\w*|ASM)(?i:head|tail|size)(?:_\w+)?")
_BANKED_SECTION = re.compile(r"(?:BANK|CODE|RODATA|DATA|BSS)_(\d{1,3})(?!\d)")
_DATA_SECTIONS = ("data", "rodata", "bss")


class _Entry(NamedTuple):
    name: str
    value: int
    is_address: bool | None
    """None if the map does not say."""
    is_public: bool
    module: str
    section: str
    location: str
    """`file:line`, or `file::function::level::block:line`."""

    @property
    def address(self) -> int:
        return self.value % MEMORY_SIZE

    @property
    def bank(self) -> int | None:
        """The bank from the bits above the address, or else from the section's name."""
        if self.address not in PAGED:
            return None
        found = _BANKED_SECTION.match(self.section)
        return self.value // MEMORY_SIZE or (int(found[1]) if found else None)


def read(lines: Sequence[str]) -> Symbols:
    entries = list(map(_entry, rows(ROW, lines)))
    named = [entry for entry in entries if not entry.name.startswith(_MARKERS)]
    public = {entry.name: entry.value for entry in named if entry.is_public}
    if public.get("__ZXNEXT"):
        raise UnsupportedError(NEXT_REFUSAL)
    exporters = {one.module for one in named if one.is_public and one.is_address is not False}
    bss = range(public.get("__BSS_head", 0), public.get("__BSS_END_tail", 0))
    has_bss = BANK_SIZE <= bss.start < bss.stop <= MEMORY_SIZE
    return Symbols(
        [_symbol(entry, entry.module in exporters) for entry in named],
        list(_c_lines(entries, named)),
        start_up=StartUp(bss, keeps_loaded=True) if has_bss else None,
    )


def _entry(row: re.Match[str]) -> _Entry:
    name, kind = row["name"], row["type"]
    is_address = kind != "const" if kind else False if _SECTION_FIGURE.fullmatch(name) else None
    return _Entry(
        name,
        signed(int(row["value"] or row["oldest_value"], 16)),
        is_address,
        (row["scope"] or row["older_scope"] or row["oldest_scope"]) not in ("local", "L"),
        row["module"] or row["older_module"] or row["oldest_module"] or "",
        row["section"] or "",
        row["location"] or "",
    )


def _symbol(entry: _Entry, has_public_labels: bool) -> Symbol:
    private_to = None if entry.is_public else entry.module
    may_be_address = 0 <= entry.value < MEMORY_SIZE or (entry.value > 0 and entry.bank in BANKS)
    if not (may_be_address if entry.is_address is None else entry.is_address):
        return Symbol(entry.name, entry.value, Kind.CONSTANT, None, private_to)
    # A static function is `local` too, and so is every label of a program in one module.
    is_inner = not entry.name.startswith("_") if entry.module.endswith("_c") else has_public_labels
    kind = Kind.LABEL if entry.is_address else Kind.UNKNOWN
    if is_inner and not entry.is_public:
        kind = Kind.LOCAL
    return Symbol(entry.name, entry.address, kind, entry.bank, private_to)


def _c_lines(entries: Sequence[_Entry], named: Sequence[_Entry]) -> Iterator[Line]:
    """A line has no length. It ends at the latest with its section, or at the next C name."""
    stops = defaultdict(list)
    for entry in sorted(named, key=lambda entry: entry.address):
        if entry.is_address and (entry.is_public or entry.name.startswith("_")):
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
