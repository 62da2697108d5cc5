"""A comparison as an HTML page."""

from collections.abc import Sequence

from zxbench.bench.compare import Comparison
from zxbench.report import charts
from zxbench.report.compare import (
    Replay,
    case_grid,
    changes_grid,
    findings,
    flagged_label,
    heading,
    summary_grid,
)
from zxbench.report.pages import render_page


def comparison_page(comparisons: Sequence[Comparison], replay: Replay, *, by_case: bool) -> str:
    return render_page(
        "compare.html",
        name=", ".join(one.name for one in comparisons),
        heading="Each group ran cases of its own" if comparisons[1:] else heading(comparisons[0]),
        line_style=charts.line_style,
        sections=[_section(one, replay, by_case=by_case) for one in comparisons],
    )


def _section(comparison: Comparison, replay: Replay, *, by_case: bool) -> dict[str, object]:
    times_vary, has_flaws = charts.times_vary(comparison), charts.has_flaws(comparison)
    return {
        "name": comparison.name,
        "heading": heading(comparison),
        "labels": [flagged_label(entry) for entry in comparison.entries],
        "loses": [bool(entry.losses) for entry in comparison.entries],
        "summary": summary_grid(comparison),
        "changes": changes_grid(comparison) if comparison.changes else None,
        "findings": findings(comparison, replay),
        "bytes_chart": charts.bytes_against_time(comparison),
        "finished_chart": charts.solved_against_time(comparison) if times_vary else None,
        "quality_chart": charts.quality_against_time(comparison) if has_flaws else None,
        "cases": case_grid(comparison) if by_case else None,
    }
