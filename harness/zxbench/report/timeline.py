"""One pass laid out against the scan lines, for the page of `frames` to draw."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from zxbench.machine.ula import SCREEN_LINES
from zxbench.observe.frames import Frames
from zxbench.observe.frames.replay import WAITING

_MOST_FRAMES = 6
_COLOURS = ("#5b8fd9", "#e8a33d", "#58b07c", "#c97bc4", "#e07a6e", "#5cc1c7", "#b5b24a", "#9a8be0")
_OTHER, _WAIT = "#a9b1ba", "#f1f3f5"


class Band(NamedTuple):
    """Scan lines during which one routine was running."""

    frame: int
    line: int
    lines: int
    name: str
    colour: str


class Timeline(NamedTuple):
    bands: list[Band]
    legend: dict[str, str]
    frames: int
    is_cut: bool
    lines_in_frame: int
    picture: range
    """The scan lines of the picture, between the borders."""


def timeline(frames: Frames, index: int) -> Timeline:
    model, interval = frames.clock.model, frames.intervals[index]
    height, top = model.frame // model.line, interval.start - interval.start % model.frame
    # An interval ends a few T-states into the next frame, which is not worth a column.
    end = min(interval.end - interval.end % model.line, top + _MOST_FRAMES * model.frame)
    names = frames.replayer.routine_by_line(interval.start, max(end, interval.start + 1))
    busiest = Counter(name for name in names if name not in WAITING.values()).most_common()
    legend = {name: colour for (name, _), colour in zip(busiest, _COLOURS, strict=False)}
    legend |= {name: _WAIT for name in WAITING.values() if name in names}
    numbered = enumerate(names, (interval.start - top) // model.line)
    bands = []
    for (frame, name), group in groupby(numbered, lambda pair: (pair[0] // height, pair[1])):
        lines = [line % height for line, _ in group]
        bands.append(Band(frame, lines[0], len(lines), name, legend.get(name, _OTHER)))
    first = round(model.first_pixel / model.line)
    picture = range(first, first + SCREEN_LINES)
    is_cut = interval.end - end > model.line
    return Timeline(bands, legend, bands[-1].frame + 1, is_cut, height, picture)
