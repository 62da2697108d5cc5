"""A list of equates: sjasmplus's `--sym` and `--exp`, and pasmo's symbol file."""

import re
from collections.abc import Sequence

from zxbench.formats.numbers import whole_number
from zxbench.formats.symbols.records import BadLineError, Kind, Symbol, Symbols, rows, signed

ROW = re.compile(r"([^\s:]++):?\s++(?i:equ)\s++(\S++)\s*+(?:;.*)?")

_NAMELESS = re.compile(r"\d[0-9A-F]{7}|\d+>.*")
"""What pasmo calls a LOCAL label, and what sjasmplus calls one in a macro."""


def read(lines: Sequence[str]) -> Symbols:
    values = {}
    for row in rows(ROW, lines):
        if (value := whole_number(row[2])) is None:
            raise BadLineError([line.strip() for line in lines].index(row[0]))
        if not _NAMELESS.fullmatch(row[1]):
            values[row[1]] = signed(value)
    # sjasmplus writes `.loop` after `draw` as `draw.loop`, and `draw` in a module likewise.
    return Symbols(
        [
            Symbol(name, value, Kind.LOCAL if name.rpartition(".")[0] in values else Kind.UNKNOWN)
            for name, value in values.items()
        ]
    )
