"""The passes of a play as terminal text and as JSON."""

from itertools import groupby

from zxbench.observe.frames import Frames
from zxbench.report.profile import profile_record, show_profile
from zxbench.report.tables import Grid, figure, print_grid
from zxbench.report.terminal import duration
from zxbench.report.wording import passes, plural, visible

_NAMED_RUNS = 12


def frames_record(frames: Frames, profiled: int) -> dict[str, object]:
    profile = profile_record(frames.profile(profiled), frames.clock)
    return {
        "count": frames.count,
        "mean_tstates": frames.mean_tstates,
        "max_tstates": frames.max_tstates,
        "worst": frames.worst,
        "overruns": frames.overruns,
        "budget_tstates": frames.budget_tstates,
        "passed": frames.passed,
        "failure": frames.failure,
        "warnings": frames.warnings,
        "machine": frames.clock.model.machine,
        "seconds": frames.seconds,
        "tstates": frames.tstates,
        "halted_tstates": frames.halted_tstates,
        "idle_tstates": frames.idle_tstates,
        "profiled": profiled,
        "routines": profile["routines"],
        "lines": profile["lines"],
    }


def show_frames(frames: Frames, profiled: int, top: int) -> None:
    """The verdict comes last, where it stays in view."""
    which = ", the worst" if profiled == frames.worst else ""
    print(f"The work of pass {profiled}{which}:\n")
    show_profile(frames.profile(profiled), frames.clock, 1, top)
    print(visible(f"\n{heading(frames)}\n"))
    print_grid(summary_grid(frames, profiled))
    print(outcome(frames))


def heading(frames: Frames) -> str:
    loop = frames.scenario.loop
    cut = "from one interrupt to the next" if loop is None else f"through {loop}"
    played = f"{duration(frames.seconds)} of play on a {frames.clock.model.name}"
    return f"{passes(frames.count)} {cut}, in {played}"


def summary_grid(frames: Frames, profiled: int) -> Grid:
    kinds = frames.tstates, frames.halted_tstates, frames.idle_tstates

    def row(title: str, work: float, *waits: float) -> list[str]:
        return [title, figure(work), share(frames, work), *map(figure, waits)]

    rows = [row("mean", *(round(sum(kind) / frames.count) for kind in kinds))]
    for index in dict.fromkeys([frames.worst, profiled]):
        title = f"worst: pass {index}" if index == frames.worst else f"pass {index}"
        rows.append(row(title, *(kind[index] for kind in kinds)))
    rows.append(
        [f"budget: {frames.scenario.per_in_words}", figure(frames.budget_tstates), "", "", ""]
    )
    return Grid(["T-states", "work", "of budget", "halted", "idle"], rows)


def outcome(frames: Frames) -> str:
    margin = abs(frames.budget_tstates - frames.max_tstates)
    if not frames.overruns:
        none = "The play failed, but no earlier pass" if frames.failure else "No pass"
        return f"{none} overruns. The worst has {plural(margin, 'T-state')} to spare."
    excess = plural(margin, "T-state")
    if frames.overruns == 1:
        return f"1 of {passes(frames.count)} overruns: pass {frames.worst}, by {excess}."
    return (
        f"{frames.overruns:,} of {passes(frames.count)} overrun, the worst by {excess}. "
        f"They are passes {_in_runs(frames.overrunning)}."
    )


def share(frames: Frames, work: float) -> str:
    return f"{work / frames.budget_tstates:.1%}"


def _in_runs(indices: list[int]) -> str:
    """Such as `3, 17-20, 41`."""
    groups = groupby(enumerate(indices), lambda pair: pair[1] - pair[0])
    runs = [[index for _, index in group] for _, group in groups]
    named = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_NAMED_RUNS]]
    rest = sum(map(len, runs[_NAMED_RUNS:]))
    return ", ".join(named) + (f" and {rest:,} more" if rest else "")
