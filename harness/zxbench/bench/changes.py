"""Which routines' times have changed since an earlier build."""

from collections import Counter
from typing import NamedTuple

from zxbench.bench.results import Results
from zxbench.formats.image import Image
from zxbench.observe.profile import Profile, profiling

_MOST_PROFILED_CASES, _MOST_PROFILED_TSTATES = 20, 2_000_000
_SHOWN_ROUTINES = 8


class RoutineChange(NamedTuple):
    """Its own T-states, as a mean over some cases."""

    name: str
    before: float
    after: float


def routine_changes(earlier: Results, today: Results) -> list[RoutineChange]:
    """Those whose time changed most, over a spread of the cases that both builds finished."""
    if not all(isinstance(one.variant.built, Image) for one in (earlier, today)):
        return []
    pairs = zip(earlier.sample, today.sample, strict=False)
    cases = [one for other, one in pairs if not one.crashed and not other.crashed]
    mean = max(earlier.mean_tstates or 1, today.mean_tstates or 1)
    count = min(len(cases), _MOST_PROFILED_CASES, max(1, int(_MOST_PROFILED_TSTATES / mean)))
    before, after = Counter[str](), Counter[str]()
    for results, times in ((earlier, before), (today, after)):
        for n in range(count):
            routines = _profile(results, cases[n * len(cases) // count].case).routines
            times.update({one.name: one.own for one in routines.values()})
    changes = [
        RoutineChange(name, before[name] / count, after[name] / count)
        for name in {**before, **after}
        if abs(after[name] - before[name]) >= count  # Less than a T-state in each case is noise.
    ]
    return sorted(changes, key=lambda one: -abs(one.after - one.before))[:_SHOWN_ROUTINES]


def _profile(results: Results, case: object) -> Profile:
    if results.playthrough and (frames := results.playthrough.frames):
        assert isinstance(case, int)
        return frames.replayer.profile(frames.passes[case].start, frames.passes[case].end)
    with profiling(results.variant.program) as profile:
        results.variant.measure(case)
    return profile
