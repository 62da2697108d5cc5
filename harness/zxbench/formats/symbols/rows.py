"""Matches each line of a symbol file to its format's pattern."""

import re
from collections.abc import Iterator, Sequence

from zxbench.formats.symbols.records import BadLineError


def is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", ";")


def rows(pattern: re.Pattern[str], lines: Sequence[str]) -> Iterator[re.Match[str]]:
    for index, line in enumerate(lines):
        if not is_blank(line):
            if (row := pattern.fullmatch(line.strip())) is None:
                raise BadLineError(index)
            yield row
