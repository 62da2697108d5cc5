"""Tables as terminal text, Markdown and CSV, in which a user's text stays text."""

import csv
import io
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from zxbench.report.terminal import print_table
from zxbench.report.wording import visible

_COLUMN_GAP = 3
_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])")
_FORMULA_STARTS = ("=", "+", "-", "@")


class Grid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many columns, from the left, name the row. The rest hold figures."""

    def without_empty_columns(self) -> "Grid":
        columns = range(len(self.header))
        return self.of([n for n in columns if n < self.labels or any(r[n] for r in self.rows)])

    def of(self, columns: Sequence[int]) -> "Grid":
        header, *rows = ([row[n] for n in columns] for row in (self.header, *self.rows))
        return Grid(header, rows, self.labels)


def figure(value: float | None) -> str:
    """Whole, but for a small number that is not."""
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:,.1f}".removesuffix(".0")


def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return ""
    return f"{share:.0%}" if share in (0, 1) else f"{min(max(share, 0.0001), 0.9999):.2%}"


def print_grid(grid: Grid) -> None:
    """Print a table, in several parts if the terminal is narrow, so that no figure is broken."""
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    widths = [
        max(map(len, cells)) + _COLUMN_GAP for cells in zip(grid.header, *grid.rows, strict=True)
    ]
    labels = list(range(grid.labels))
    parts = [list(labels)]
    for column in range(grid.labels, len(widths)):
        if parts[-1] != labels and sum(widths[n] for n in (*parts[-1], column)) > room:
            parts.append(list(labels))
        parts[-1].append(column)
    for part in map(grid.of, parts):
        print_table(part.header, part.rows, align="<" * grid.labels)
        print()


def markdown_text(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(visible(text).split()))


def markdown_code(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{visible(text)}\n{fence}"


def markdown_grid(grid: Grid) -> str:
    rule = ["---" if n < grid.labels else "--:" for n in range(len(grid.header))]
    header, *rows = (list(map(markdown_text, row)) for row in (grid.header, *grid.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def csv_text(records: Sequence[Mapping[str, object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    names = list(dict.fromkeys(name for record in records for name in record))
    rows: Iterable[Sequence[object]] = [names, *([one.get(n) for n in names] for one in records)]
    text = io.StringIO()
    # Quotes keep a cell whole in a spreadsheet that splits at semicolons.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return visible(f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell)
