"""The work of each pass against the budget, as SVG. No user's text is in it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from zxbench.observe.frames import Frames
from zxbench.report.charts import as_svg, new_axes

_WORK_COLOUR, _OVER_COLOUR, _INK = "#5b8fd9", "#c9372c", "#1c2127"
_MOST_BARS = 600
_LABEL_ROOM = 0.06
"""The share of the width and of the height that a label needs to itself."""


def _passes_to_a_bar(frames: Frames) -> int:
    return -(-frames.count // _MOST_BARS)


def work_by_pass(frames: Frames, marked: Sequence[int]) -> str:
    """A bar that stands for several passes shows the worst, so that no overrun is lost."""
    budget, stride = frames.budget_tstates, _passes_to_a_bar(frames)
    starts = np.arange(0, frames.count, stride)
    work, edges = np.maximum.reduceat(frames.tstates, starts), np.append(starts, frames.count) - 0.5
    is_over = np.maximum.reduceat(np.isin(np.arange(frames.count), frames.overrunning), starts)
    across = "pass" if stride == 1 else f"pass (each bar is the worst of {stride:,})"
    axes = new_axes(across, "T-states of work")
    axes.stairs(np.where(is_over, 0, work), edges, fill=True, color=_WORK_COLOUR)
    axes.stairs(np.where(is_over, work, 0), edges, fill=True, color=_OVER_COLOUR)
    top = 1.12 * max(budget, frames.max_tstates)
    axes.set(xlim=(edges[0], edges[-1]), ylim=(0, top))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(False, axis="x")
    axes.axhline(budget, color=_INK, linestyle="--", linewidth=1)
    axes.annotate(
        f"budget\n{budget:,}",
        (1, budget),
        xycoords=axes.get_yaxis_transform(),
        xytext=(6, 0),
        textcoords="offset points",
        va="center",
    )
    _mark(axes, frames, marked, top)
    return as_svg(axes)


def _mark(axes: Axes, frames: Frames, marked: Sequence[int], top: float) -> None:
    """Each pass gets a dot, and a link to its section if there is room for one."""
    taken: list[tuple[float, float]] = []
    for index in marked:
        work = frames.tstates[index]
        axes.plot(index, work, "o", color=_INK, markersize=3.5, clip_on=False)
        x, y = index / frames.count, work / top
        if all(max(abs(x - across), abs(y - up)) > _LABEL_ROOM for across, up in taken):
            taken.append((x, y))
            label = axes.annotate(
                str(index), (index, work), xytext=(0, 5), textcoords="offset points", ha="center"
            )
            label.set_url(f"#pass-{index}")
