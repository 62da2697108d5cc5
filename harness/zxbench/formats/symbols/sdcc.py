"""SDCC's .noi and .cdb files. With `--debug`, both have the lines of C and the static names."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from zxbench.formats.locations import MEMORY_SIZE
from zxbench.formats.symbols.records import Kind, Line, Position, StartUp, Symbol, Symbols, rows

NOI_ROW = re.compile(r"DEF (\S++) 0x([0-9A-Fa-f]{1,8})|LOAD .*")
CDB_ROW = re.compile(r"L:(.+):([0-9A-Fa-f]{1,8})|[MFST]:.*")

_C_LINE = re.compile(r"C\$([^$]+)\$(\d{1,9})\$.*")
_INSTRUCTION = "A$"
_C_NAME = re.compile(r"(?:G|F([^$]+))\$([^$]+)\$.*")
"""A global, or a static with its module."""
_VARIABLE = re.compile(r"S:[^(]+\([^)]*\),E,")
"""E is the address space of all variables that are neither in registers nor on the stack."""
_ASSEMBLY_LINE = re.compile(r".+\.\d+")
"""What the assembler's -j calls each line."""
_AREA_FIGURES = ("s__", "l__", ".__.")
"""The linker's own names, for the start and the length of each area."""


def read_noi(lines: Sequence[str]) -> Symbols:
    values = _values(NOI_ROW, lines)

    def area(name: str) -> range:
        start = values.get(f"s__{name}", 0)
        return range(start, start + values.get(f"l__{name}", 0))

    symbols = _symbols(values)
    target = values.get("s__INITIALIZED", 0)
    symbols.start_up = StartUp(area("DATA"), area("INITIALIZER"), target, area("GSINIT"))
    return symbols


def read_cdb(lines: Sequence[str]) -> Symbols:
    symbols = _symbols(_values(CDB_ROW, lines))
    symbols.needs_noi = any(map(_VARIABLE.match, lines))
    return symbols


def _values(pattern: re.Pattern[str], lines: Sequence[str]) -> dict[str, int]:
    return {row[1]: int(row[2], 16) for row in rows(pattern, lines) if row[1]}


def _symbols(values: Mapping[str, int]) -> Symbols:
    names = list(_names(values))
    starts = {symbol.value for symbol in names if symbol.kind is Kind.LABEL}
    return Symbols(names, list(_c_lines(values, starts)))


def _names(values: Mapping[str, int]) -> Iterator[Symbol]:
    """The names that the assembler knows. A static that is not unique gets its module's too."""
    c_names = [(found, values[name]) for name in values if (found := _C_NAME.fullmatch(name))]
    uses = Counter(found[2] for found, _ in c_names)
    for found, value in c_names:
        module = f"{found[1]}." if found[1] and uses[found[2]] > 1 else ""
        yield Symbol(f"{module}_{found[2]}", value, Kind.LABEL)
    for name, value in values.items():
        if "$" not in name and not _ASSEMBLY_LINE.fullmatch(name):
            kind = Kind.CONSTANT if name.startswith(_AREA_FIGURES) else Kind.LABEL
            yield Symbol(name, value, kind)


def _c_lines(values: Mapping[str, int], label_addresses: set[int]) -> Iterator[Line]:
    instructions = sorted({at for name, at in values.items() if name.startswith(_INSTRUCTION)})
    marks = sorted(
        (values[name], int(found[2]), found[1])
        for name in values
        if (found := _C_LINE.fullmatch(name))
    )
    positions = {address: Position(file, number) for address, number, file in marks}
    starts = sorted({*positions, *label_addresses})
    for start, end in zip(starts, [*starts[1:], MEMORY_SIZE], strict=False):
        first, after = bisect_left(instructions, start), bisect_left(instructions, end)
        # A function on one line is marked at its end only.
        is_unmarked = start not in positions and end not in label_addresses
        position = positions.get(end if is_unmarked else start)
        if position and first < after:
            yield Line(instructions[first], position, last=instructions[after - 1])
