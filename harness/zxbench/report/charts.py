"""A comparison's charts, as SVG. Variants appear by number, so no user's text is in them."""

import io
from collections.abc import Sequence
from typing import cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter

from zxbench.bench.compare import Comparison, Entry

_COLOURS = (
    "#1f5fbf", "#d1600a", "#1b8a4b", "#a23bb0", "#0e8c99",
    "#8a6d00", "#d0387a", "#6b4a36", "#5a5fd6", "#55606b",
)  # fmt: skip
_DASHES = ("solid", "dashed", "dotted")
_BUDGET_COLOUR, _GRID_COLOUR, _BEST_COLOUR = "#b3261e", "#e3e6ea", "#f7d774"
_MOST_POINTS = 1000


def has_flaws(comparison: Comparison) -> bool:
    """Whether any answer in the sample is wrong or not optimal."""
    return any(entry.results.optimal_rate not in (None, 1) for entry in comparison.entries)


def _goal(comparison: Comparison) -> str:
    return "optimal" if comparison.is_graded else "correct"


def times_vary(comparison: Comparison) -> bool:
    """Enough for their spread to have a shape."""
    return any(len(set(entry.results.times)) > 2 for entry in comparison.entries)


def line_style(place: int) -> tuple[str, str]:
    """A variant's colour and dash, in words that CSS knows too."""
    rounds, colour = divmod(place, len(_COLOURS))
    return _COLOURS[colour], _DASHES[rounds % len(_DASHES)]


def bytes_against_time(comparison: Comparison) -> str:
    axes = new_axes("mean T-states", "bytes")
    points = {
        entry: (entry.results.mean_tstates, entry.results.size)
        for entry in comparison.entries
        if entry.results.mean_tstates is not None and entry.results.size is not None
    }
    for place, entry in reversed(list(enumerate(comparison.entries))):
        if entry in points:
            _mark(axes, place, *points[entry], is_hollow=bool(entry.losses))
    if best := [points[entry] for entry in comparison.best_trade_offs]:
        means, sizes = zip(*best, strict=True)
        axes.plot(means, sizes, color=_BEST_COLOUR, linewidth=3, marker="o", markersize=26)
    _scale_time(axes, [mean for mean, _ in points.values()])
    largest = max([1, *(size for _, size in points.values())])
    axes.set_ylim(0, 1.12 * largest + 1)
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    return as_svg(axes)


def solved_against_time(comparison: Comparison) -> str:
    axes = new_axes(
        "T-states", "cases finished" + f" and {_goal(comparison)}" * has_flaws(comparison)
    )
    budget = comparison.budget.worst_tstates
    every = [time for entry in comparison.entries for time in entry.results.times]
    every += [budget] if budget else []
    for place, entry in enumerate(comparison.entries):
        colour, dash = line_style(place)
        times, shares = _solved(entry, min(every, default=0), max(every, default=1))
        # The first lies on top, since the others are measured against it.
        axes.step(times, shares, where="post", color=colour, linestyle=dash, zorder=3 - place / 999)
    _scale_time(axes, every)
    axes.set_ylim(-0.02, 1.02)
    if budget:
        _budget_line(axes, budget, "budget")
    return as_svg(axes)


def quality_against_time(comparison: Comparison) -> str:
    axes = new_axes("mean T-states", f"{_goal(comparison)} answers")
    budget = comparison.budget
    means, rates = [], []
    for place, entry in reversed(list(enumerate(comparison.entries))):
        mean, rate = entry.results.mean_tstates, entry.results.optimal_rate
        if mean is not None and rate is not None:
            _mark(axes, place, mean, rate, is_hollow=bool(entry.losses))
            means.append(mean)
            rates.append(rate)
    if budget.optimal_rate is not None:
        rates.append(budget.optimal_rate)
        axes.axhline(budget.optimal_rate, color=_BUDGET_COLOUR, linestyle="--", linewidth=1)
    _scale_time(axes, means + ([budget.mean_tstates] if budget.mean_tstates else []))
    if budget.mean_tstates:
        _budget_line(axes, budget.mean_tstates, "budget for the mean")
    depth = max(1 - min(rates, default=1), 0.02)
    axes.set_ylim(1 - 1.1 * depth, 1 + 0.1 * depth)
    axes.set_yticks(
        [tick for tick in axes.get_yticks() if max(0, 1 - 1.1 * depth) <= tick < 1.0001]
    )
    return as_svg(axes)


def _solved(entry: Entry, start: int, end: int) -> tuple[list[int], list[float]]:
    sample = entry.results.sample
    times = sorted(round(one.mean_tstates) for one in sample if one.verdict.is_optimal)
    stride = len(times) // _MOST_POINTS + 1
    counts = range(len(times), 0, -stride)[::-1]
    shares = [0.0, *(count / len(sample) for count in counts)]
    return [start, *(times[count - 1] for count in counts), end], [*shares, shares[-1]]


def _mark(axes: Axes, place: int, mean: float, height: float, *, is_hollow: bool) -> None:
    colour = line_style(place)[0]
    face, ink = ("white", colour) if is_hollow else (colour, "white")
    disc = {"boxstyle": "circle,pad=0.25", "facecolor": face, "edgecolor": colour, "linewidth": 1.5}
    mark = axes.text(mean, height, str(place + 1), color=ink, ha="center", va="center", size=9)
    mark.set(bbox=disc, in_layout=False)


def new_axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(9, 4), layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color=_GRID_COLOUR)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _scale_time(axes: Axes, times: Sequence[float]) -> None:
    """Logarithmic if the times lie far apart."""
    least, most = max(min(times, default=1), 1), max([*times, 1])
    if most > 20 * least:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1,) if most > 1000 * least else (1, 2, 5)))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_xlim(least / 1.3, most * 1.3)
    else:
        margin = max(0.06 * (most - least), 0.01 * most)
        axes.set_xlim(max(least - margin, 0), most + margin)
    axes.xaxis.set_major_formatter(EngFormatter(sep="") if most >= 100_000 else "{x:,g}")


def _budget_line(axes: Axes, tstates: int, title: str) -> None:
    axes.axvline(tstates, color=_BUDGET_COLOUR, linestyle="--", linewidth=1)
    axes.annotate(
        f"{title}: {tstates:,}",
        (tstates, 0.04),
        xycoords=axes.get_xaxis_transform(),
        xytext=(-4, 0),
        textcoords="offset points",
        color=_BUDGET_COLOUR,
        rotation=90,
        ha="right",
        va="bottom",
    )


def as_svg(axes: Axes) -> str:
    text = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "zxbench"}):
        cast(Figure, axes.figure).savefig(text, format="svg", metadata=no_metadata)
    return text.getvalue()[text.getvalue().index("<svg") :]
