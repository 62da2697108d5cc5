"""The passes of a main loop as an HTML page."""

from base64 import b64encode

from zxbench.observe.frames import Frames
from zxbench.report.frames import heading, outcome, share
from zxbench.report.frames_chart import work_by_pass
from zxbench.report.pages import render_page


def frames_page(name: str, frames: Frames, chosen: int | None = None) -> str:
    """The page details the `chosen` pass, and then those with the most work."""
    first = [] if chosen is None else [chosen]
    shown = list(dict.fromkeys([*first, *frames.slowest]))
    return render_page(
        "frames.html",
        name=name,
        frames=frames,
        heading=heading(frames),
        outcome=outcome(frames),
        mean_share=share(frames, frames.mean_tstates),
        max_share=share(frames, frames.max_tstates),
        chart=work_by_pass(frames, shown),
        passes=[
            (index, frames.profile(index), b64encode(frames.screen_png(index, 1)).decode())
            for index in shown
        ],
    )
