"""A comparison as an HTML page."""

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
from zxbench.report.pages import render_page


def comparison_page(comparison: Comparison, replay: Replay, *, by_case: bool) -> str:
    times_vary, has_flaws = charts.times_vary(comparison), charts.has_flaws(comparison)
    return render_page(
        "compare.html",
        name=comparison.name,
        heading=heading(comparison),
        labels=[flagged_label(entry) for entry in comparison.entries],
        loses=[bool(entry.losses) for entry in comparison.entries],
        line_style=charts.line_style,
        summary=summary_grid(comparison),
        findings=findings(comparison, replay),
        bytes_chart=charts.bytes_against_time(comparison),
        finished_chart=charts.solved_against_time(comparison) if times_vary else None,
        quality_chart=charts.quality_against_time(comparison) if has_flaws else None,
        cases=case_grid(comparison) if by_case else None,
    )
