"""The README's chart of the solvers: bytes against time."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pages import seconds

from zxbench.machine.timing import Clock
from zxbench.report.tables import percent

ALWAYS_OPTIMAL, SOMETIMES_MISSES, GRID = "#1f5fbf", "#c2570a", "#e3e6ea"
BYTE_TICKS = (512, 1024, 2048, 4096, 8192)
SECOND_TICKS = (0.1, 1, 10, 45)


class Figures(NamedTuple):
    solver: str
    optimal_rate: float
    mean_tstates: float
    max_tstates: int
    size: int


def draw_chart(solvers: Sequence[Figures], file: Path) -> None:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log")
    axes.set(xlabel="Bytes, with work areas and stack", ylabel="Seconds at 3.5 MHz")
    axes.set_xticks(BYTE_TICKS, [f"{tick:,}" for tick in BYTE_TICKS])
    axes.set_yticks(SECOND_TICKS, [f"{tick:g}" for tick in SECOND_TICKS])
    axes.minorticks_off()
    axes.grid(color=GRID)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    for solver in solvers:
        _draw_solver(axes, solver)
    axes.margins(x=0.14, y=0.16)
    axes.plot([], [], "o", color="dimgrey", markerfacecolor="white", label="Slowest known game")
    axes.plot([], [], "o", color="dimgrey", label="Mean of random draws")
    axes.legend(loc="lower left", frameon=False)
    # With no date and a fixed salt, the same figures give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "zxbench"}):
        figure.savefig(file, metadata=dict.fromkeys(("Creator", "Date")))


def _draw_solver(axes: Axes, solver: Figures) -> None:
    colour = ALWAYS_OPTIMAL if solver.optimal_rate == 1 else SOMETIMES_MISSES
    mean, slowest = map(Clock().seconds, (solver.mean_tstates, solver.max_tstates))
    axes.plot([solver.size] * 2, [mean, slowest], "o-", color=colour)
    axes.plot(solver.size, slowest, "o", color=colour, markerfacecolor="white")

    def label(text: str, time: float, offset: tuple[int, int], **style: str) -> None:
        place = solver.size, time
        axes.annotate(text, place, offset, textcoords="offset points", color=colour, **style)

    label(seconds(solver.mean_tstates), mean, (7, 0), va="center")
    label(seconds(solver.max_tstates), slowest, (7, 0), va="center")
    label(solver.solver, mean, (0, -17), ha="center", weight="bold")
    label(f"{percent(solver.optimal_rate)} optimal", mean, (0, -29), ha="center", size="small")
