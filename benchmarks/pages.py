"""Puts a benchmark's table into a page of the docs, between two marks."""

import re
from pathlib import Path

from zxbench.formats.files import write_whole
from zxbench.machine.timing import STOCK_MHZ, Clock
from zxbench.report.tables import Grid, markdown_grid

ROOT = Path(__file__).parents[1]


def put_in_page(page: str, name: str, grid: Grid) -> None:
    """`page` is a path from the top of the project."""
    start, end = f"<!-- {name} -->", "<!-- end -->"
    block = f"{start}\n{markdown_grid(grid)}\n{end}"
    text, found = re.subn(f"(?s){start}.*?{end}", lambda _: block, (ROOT / page).read_text("utf-8"))
    if found != 1:
        raise SystemExit(f"{page} must have one {start} ... {end}")
    write_whole(ROOT / page, text)


def seconds(tstates: float | None, mhz: float = STOCK_MHZ) -> str:
    return f"{Clock(mhz).seconds(tstates or 0):#.3g}".removesuffix(".") + " s"
