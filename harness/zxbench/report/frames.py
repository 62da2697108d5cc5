"""The passes of a play as terminal text and as JSON."""

from itertools import groupby

from zxbench.observe.frames import Frames
from zxbench.report.profile import profile_record, show_profile
from zxbench.report.tables import Grid, figure, print_grid
from zxbench.report.terminal import duration
from zxbench.report.wording import plural, visible

_NAMED_RUNS = 12
_KEYS = (
    *("count", "fps", "dropped_frames", "headroom_tstates", "overruns", "worst", "passed"),
    *("failure", "warnings", "mean_tstates", "max_tstates", "budget_tstates", "stack_depth"),
    *("seconds", "torn", "frames", "tstates", "halted_tstates", "idle_tstates"),
)


def frames_record(frames: Frames, profiled: int) -> dict[str, object]:
    profile = profile_record(frames.profile(profiled), frames.clock)
    return {key: getattr(frames, key) for key in _KEYS} | {
        "machine": frames.clock.model.machine,
        "profiled": profiled,
        "routines": profile["routines"],
        "lines": profile["lines"],
    }


def show_frames(frames: Frames, profiled: int, top: int) -> None:
    """What the player sees comes first, and the verdict last, where it stays in view."""
    print(visible(f"{pace(frames)}\n{heading(frames)}.\n"))
    print_grid(summary_grid(frames, profiled))
    which = ", the worst" if profiled == frames.worst else ""
    what = "that delayed" if frames.is_overrun(profiled) else "of"
    print(f"The work {what} pass {profiled}{which}:\n")
    show_profile(frames.profile(profiled), frames.clock, 1, top)
    print(visible("\n".join(["", *filter(None, [tearing(frames), outcome(frames)])])))


def pace(frames: Frames) -> str:
    dropped = plural(frames.dropped_frames, "dropped frame")
    return f"{frames.fps:.1f} passes a second, with {dropped}."


def heading(frames: Frames) -> str:
    loop = frames.scenario.loop
    cut = "from one interrupt to the next" if loop is None else f"through {loop}"
    played = f"{duration(frames.seconds)} of play on a {frames.clock.model.name}"
    stack = f", with up to {frames.stack_depth:,} bytes of stack" if frames.stack_depth else ""
    return f"{plural(frames.count, 'pass')} {cut}, in {played}{stack}"


def summary_grid(frames: Frames, profiled: int) -> Grid:
    kinds = frames.tstates, frames.halted_tstates, frames.idle_tstates

    def row(title: str, length: float, *tstates: float) -> list[str]:
        return [title, f"{length:.2f}", *map(figure, tstates)]

    means = (round(sum(kind) / frames.count) for kind in kinds)
    rows = [row("mean", sum(frames.frames) / frames.count, *means)]
    for index in dict.fromkeys([frames.worst, profiled]):
        title = f"worst: pass {index}" if index == frames.worst else f"pass {index}"
        rows.append(row(title, frames.frames[index], *(kind[index] for kind in kinds)))
    rows.append([*row("budget", frames.scenario.per, frames.budget_tstates), "", ""])
    return Grid(["", "frames", "T-states of work", "halted", "idle"], rows)


def outcome(frames: Frames) -> str:
    if not frames.overruns and frames.failure:
        return "The play failed, though no pass overruns."
    if not frames.overruns:
        room = plural(frames.headroom_tstates, "T-state")
        return f"No pass overruns. There is room for {room} more in each."
    allowed = frames.scenario.most_overruns
    budget = f", against a budget of {allowed:,}" if allowed else ""
    verb = "overruns" if frames.overruns == 1 else "overrun"
    return (
        f"{frames.overruns:,} of {plural(frames.count, 'pass')} {verb}{budget}: "
        f"{in_runs(frames.overrunning)}. The worst has {frames.verdict(frames.worst)}."
    )


def tearing(frames: Frames) -> str | None:
    if not (torn := frames.torn):
        return None if torn is None else "No pass tears."
    verb = "tears" if len(torn) == 1 else "tear"
    return (
        f"{len(torn):,} of {plural(frames.count, 'pass')} {verb}: {in_runs(torn)}. "
        f"In pass {torn[0]}, {frames.tear_culprit(torn[0])}."
    )


def in_runs(indices: list[int]) -> str:
    """Such as `passes 3, 17-20, 41`."""
    groups = groupby(enumerate(indices), lambda pair: pair[1] - pair[0])
    runs = [[index for _, index in group] for _, group in groups]
    named = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs[:_NAMED_RUNS]]
    rest = sum(map(len, runs[_NAMED_RUNS:]))
    noun = "passes" if indices[1:] else "pass"
    return f"{noun} {', '.join(named)}" + (f" and {rest:,} more" if rest else "")
