"""A comparison as one HTML page that needs no other file, script or network."""

import html
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from zxbench.bench.compare import Comparison
from zxbench.report import charts
from zxbench.report.compare import (
    Replay,
    case_grid,
    findings,
    flagged_label,
    heading,
    summary_grid,
)
from zxbench.report.tables import Grid
from zxbench.report.wording import visible


def comparison_page(comparison: Comparison, replay: Replay, *, by_case: bool) -> str:
    template = Template((files(__package__) / "compare_page.html").read_text("utf-8"))
    entries = comparison.entries
    discs = [_disc(place, bool(entry.losses)) for place, entry in enumerate(entries)]
    labels = [_text(flagged_label(entry)) for entry in entries]
    disc_key = [disc + label for disc, label in zip(discs, labels, strict=True)]
    hollow = " A hollow mark loses answers." * any(entry.losses for entry in entries)
    more = []
    if charts.times_vary(comparison):
        note = "Higher and further left is better."
        if charts.has_flaws(comparison):
            note += " A line that stops short of 100% has answers that are wrong or not optimal."
        key = [_line(place) + label for place, label in enumerate(labels)]
        svg = charts.solved_against_time(comparison)
        more.append(_chart("Share of cases finished against time", note, svg, key))
    if charts.has_flaws(comparison):
        note = f"The top left is best, and a dashed line is a budget.{hollow}"
        svg = charts.quality_against_time(comparison)
        more.append(_chart("Time against answer quality", note, svg, disc_key))
    return template.substitute(
        name=_text(comparison.name),
        heading=_text(heading(comparison)),
        table=_table(summary_grid(comparison), discs),
        findings="\n".join(
            f'<div class="loss"><p>{_text(text)}</p><code>{_text(command)}</code></div>'
            if command
            else f'<p class="verdict">{_text(text)}</p>'
            for text, command in findings(comparison, replay)
        ),
        trade_offs=_chart(
            "Bytes against T-states",
            "The bottom left is best. The gold line joins the best trade-offs: nothing else is "
            "both as small and as fast." + hollow,
            charts.bytes_against_time(comparison),
            disc_key,
        ),
        charts="\n".join(more),
        cases=f"<h2>Each case</h2>\n{_table(case_grid(comparison))}" if by_case else "",
    )


def _chart(title: str, note: str, svg: str, key: Sequence[str]) -> str:
    items = "\n".join(f"<li>{item}</li>" for item in key)
    return (
        f'<h2>{title}</h2>\n<p class="note">{note}</p>\n'
        f'<div role="img" aria-label="{title}">{svg}</div>\n<ul class="key">\n{items}\n</ul>'
    )


def _table(grid: Grid, marks: Sequence[str] = ()) -> str:
    """`marks` is HTML to put in front of each row."""

    def row(tag: str, cells: Sequence[str], mark: str = "") -> str:
        return "".join(
            f'<{tag} class="label">{"" if place else mark}{_text(cell)}</{tag}>'
            if place < grid.labels
            else f"<{tag}>{_text(cell)}</{tag}>"
            for place, cell in enumerate(cells)
        )

    body = (row("td", cells, marks[n] if marks else "") for n, cells in enumerate(grid.rows))
    rows = "\n".join(f"<tr>{cells}</tr>" for cells in (row("th", grid.header), *body))
    return f'<div class="scroll"><table>\n{rows}\n</table></div>'


def _disc(place: int, is_hollow: bool) -> str:
    kind = "disc hollow" if is_hollow else "disc"
    return f'<span class="{kind}" style="--ink: {charts.line_style(place)[0]}">{place + 1}</span>'


def _line(place: int) -> str:
    colour, dash = charts.line_style(place)
    return f'<span class="line" style="border-top: 3px {dash} {colour}"></span>'


def _text(text: str) -> str:
    return html.escape(visible(text))
