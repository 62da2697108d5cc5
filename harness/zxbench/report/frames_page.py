"""The passes of a main loop as an HTML page."""

from base64 import b64encode

from zxbench.observe.frames import Frames
from zxbench.report.frames import heading, outcome, tearing
from zxbench.report.frames_chart import work_by_pass
from zxbench.report.pages import render_page
from zxbench.report.timeline import timeline


def frames_page(name: str, frames: Frames, chosen: int | None = None) -> str:
    """The page details the `chosen` pass, and then the trouble spots."""
    first = [] if chosen is None else [chosen]
    shown = list(dict.fromkeys([*first, *frames.trouble_spots]))
    return render_page(
        "frames.html",
        name=name,
        frames=frames,
        heading=heading(frames),
        outcome=outcome(frames),
        chart=work_by_pass(frames, shown),
        timed=shown[0],
        timeline=timeline(frames, shown[0]),
        tearing=tearing(frames),
        torn_picture=frames.torn and _data(frames.torn_png(frames.torn[0], 1)),
        passes=[
            (index, frames.profile(index), _data(frames.screen_png(index, 1, beam=True)))
            for index in shown
        ],
    )


def _data(png: bytes) -> str:
    return f"data:image/png;base64,{b64encode(png).decode()}"
