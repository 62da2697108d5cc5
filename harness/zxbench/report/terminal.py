"""Results go to stdout; warnings and progress go to stderr."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from zxbench.report.wording import visible

_SECONDS_BETWEEN_LINES = 10


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record), flush=True)


def warn(*messages: str) -> None:
    for message in messages:
        note(f"warning: {message}")


def note(message: str) -> None:
    print(visible(message), file=sys.stderr, flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, align: str = "") -> None:
    """`align` has a `<` or `>` for each column; any beyond it are set right, as numbers are."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title, side in zip(map(visible, header), align.ljust(len(header), ">"), strict=False):
        table.add_column(Text(title), justify="left" if side == "<" else "right", overflow="fold")
    for row in rows:
        # Text, so that a user's [brackets] are not taken for markup.
        table.add_row(*(Text(visible(cell)) for cell in row))
    # A file or a pipe has no width to squeeze the columns into.
    Console(width=None if sys.stdout.isatty() else 400).print(table)


@contextmanager
def progress(title: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """A bar with the time left. Call what it gives with the amount done so far."""
    if not sys.stderr.isatty():
        yield _plain_progress(title, total)
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(title), total=total)
        yield lambda done: bar.update(task, completed=done)


def _plain_progress(title: str, total: float | None) -> Callable[[float], None]:
    """For logs: a line now and then, and none at all for short work."""
    start = last = time.monotonic()

    def update(done: float) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            line = f"{min(done / total, 1):.0%}" if total else f"{done:,.0f}"
            if total and 0 < done < total:
                line += f", {duration((last - start) * (total - done) / done)} left"
            note(f"{title}: {line}")

    return update


def duration(seconds: float) -> str:
    """Three or so figures, in a unit that suits."""
    if seconds >= 7200:
        return f"{seconds / 3600:,.1f} h"
    if seconds >= 120:
        return f"{seconds / 60:.1f} min"
    if seconds >= 0.1:
        return f"{seconds:,.2f} s"
    return f"{seconds * 1000:.3g} ms"
