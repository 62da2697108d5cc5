"""The map that Boriel's ZX BASIC compiler writes with `-M`."""

import re
from collections.abc import Sequence

from zxbench.formats.symbols.records import Kind, Symbol, Symbols, rows

ROW = re.compile(r"([0-9A-Fa-f]{4,5}): \.?(\S+)")

_INNER = re.compile(r"(?:LABEL\.)?__LABEL\d+|.*__leave")
"""The compiler's own labels within a routine."""


def read(lines: Sequence[str]) -> Symbols:
    return Symbols(
        [
            Symbol(row[2], int(row[1], 16), Kind.LOCAL if _INNER.fullmatch(row[2]) else Kind.LABEL)
            for row in rows(ROW, lines)
        ]
    )
