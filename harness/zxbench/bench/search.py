"""Looks for slower cases and slower starts than a plan's own. Effort is counted in T-states.

A case is steady if it takes the same time from every start in the frame.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest
from operator import attrgetter
from typing import Any

from zxbench.bench.measurement import Measurement, Unchecked
from zxbench.bench.playing import State
from zxbench.bench.trials import RUN_OVERHEAD, VERY_LONG, Trials
from zxbench.bench.variant import Variant

MOST_CRASHES = 5
"""A program that crashes or hangs this often is given up, since each hang takes long."""
MOST_EXHAUSTIVE_CASES, MOST_EXHAUSTIVE_TSTATES = 65_536, 500_000_000

_PARTS, _KEPT_OF_A_PART = 64, 64
_CLIMBERS, _EFFORT_FOR_CLIMBING = 4, 100_000_000
_CLOSE_LOOKS, _EFFORT_FOR_SHORT_CASES, _EFFORT_FOR_LONG_CASES = 3, 1_000_000_000, 100_000_000
_TSTATES = attrgetter("tstates")


@dataclass
class Found:
    """What a search has run beyond a plan."""

    kept: list[Measurement] = field(default_factory=list)
    """Every case that is flawed, and the slowest of the others."""
    cases: int = 0
    unchecked: Counter[str] = field(default_factory=Counter)
    unsought_starts: int = 0
    """How many were not kept, although the start matters to them."""

    def add(self, other: "Found") -> None:
        self.kept += other.kept
        self.cases += other.cases
        self.unchecked += other.unchecked
        self.unsought_starts += other.unsought_starts


def parts_of(size: int) -> list[range]:
    """The indexes of a space, cut in the same way for any number of workers."""
    return [range(size * n // _PARTS, size * (n + 1) // _PARTS) for n in range(_PARTS)]


def run_part(
    planned: Collection[str], may_be_steady: bool, variant: Variant[Any, Any], indexes: range
) -> Found:
    """Those cases of a part of the space that have not been run already."""
    variant.code.enter()
    skipped = Found()
    left = _needing_exact_runs(planned, variant, indexes, skipped) if may_be_steady else indexes
    found = _found(_unplanned(planned, variant, left), _KEPT_OF_A_PART)
    found.add(skipped)
    return found


def _needing_exact_runs(
    planned: Collection[str], variant: Variant[Any, Any], indexes: range, skipped: Found
) -> Iterator[int]:
    """Counts in `skipped` the cases that need no exact run, and gives the indexes of the rest.

    A case needs none if it is correct on the quicker engine, does nothing there that the ULA could
    delay, and is no slower than another such case. This loop sets the speed of a whole check.
    """
    workload, space, conditions = variant.workload, variant.space, variant.conditions
    program = variant.uncontended_program
    seed, phase = conditions.register_seed, conditions.phases[0]
    spectrum, engine, slowest = program.spectrum, program.spectrum.engine, (0, -1)
    for index in indexes:
        if (text := workload.format_case(case := space[index])) in planned:
            continue
        registers, ram = State.seeded(seed, text)
        program.begin_case(registers, ram, phase)
        engine.listen_for_contention()
        start, guarded = spectrum.tstates, program.guarded_tstates
        try:
            verdict = workload.judge(case, workload.play(program, case))
            is_correct = verdict.fault is None and not verdict.loss
        except Exception:  # The exact run will meet it again, and report it.
            is_correct = False
        tstates = spectrum.tstates - start
        is_guarded = 0 < tstates == program.guarded_tstates - guarded
        is_steady = phase + tstates <= engine.frame and not engine.may_have_met_contention
        if is_correct and is_guarded and is_steady:
            variant.note_footprint(program)
            skipped.cases += 1
            if not verdict.is_judged:
                skipped.unchecked[Unchecked.NOT_JUDGED] += 1
            if tstates > slowest[0]:
                slowest, is_slowest_judged = (tstates, index), verdict.is_judged
        else:
            program.writes.forget_depth()
            yield index
    if slowest[0]:
        skipped.cases -= 1
        skipped.unchecked[Unchecked.NOT_JUDGED] -= not is_slowest_judged
        yield slowest[1]


def _unplanned(
    planned: Collection[str], variant: Variant[Any, Any], indexes: Iterable[int]
) -> Iterator[Measurement]:
    space, crashes = variant.space, 0
    for index in indexes:
        trials = Trials(variant, space[index])
        if trials.text not in planned:
            yield (one := trials.sample(index))
            if (crashes := crashes + one.crashed) == MOST_CRASHES:
                return


def climb(variant: Variant[Any, Any], measured: Sequence[Measurement]) -> Found:
    """From each of the slowest cases to its slowest neighbour, for as long as that is slower."""
    workload, tried, effort = variant.workload, list[Measurement](), 0
    seen = {workload.format_case(one.case) for one in measured}
    # A few long cases would use up a fixed effort, so the climb may take as long as the plan did.
    allowed = max(_EFFORT_FOR_CLIMBING, sum(map(_TSTATES, measured)))
    for top in nlargest(_CLIMBERS, measured, key=_TSTATES):
        foot = None
        while top is not foot:
            foot = top
            for case in workload.nearby_cases(foot.case):
                trials = Trials(variant, case)
                if trials.text in seen:
                    continue
                seen.add(trials.text)
                tried.append(one := trials.sample(len(tried)))
                effort += trials.effort
                if one.verdict.fault is not None or effort > allowed:
                    return _found(tried, len(tried))
                top = max(top, one, key=_TSTATES)
    return _found(tried, len(tried))


def retry_slowest(
    variant: Variant[Any, Any], measured: Sequence[Measurement], *, every: bool = False
) -> Iterator[tuple[int, Measurement]]:
    """The slowest cases by their index, each from its slowest start, until the effort is spent.

    The first few, or with `every` all of them, are also tried in every state and with interrupts.
    """
    order = sorted(range(len(measured)), key=lambda index: -measured[index].tstates)
    effort = worst = 0
    for rank, index in enumerate(index for index in order if not measured[index].crashed):
        before, is_close = measured[index], every or rank < _CLOSE_LOOKS
        if before.verdict.fault is not None or (before.phase is None and not is_close):
            continue
        is_long = before.tstates > variant.hardware.clock.frame
        allowed = _EFFORT_FOR_LONG_CASES if is_long else _EFFORT_FOR_SHORT_CASES
        if rank and not every and effort + before.tstates + RUN_OVERHEAD > allowed:
            return
        trials = Trials(variant, before.case)
        if before.tstates > VERY_LONG and not every:
            after = _worse(before, trials.look_again(before))
        else:
            sampled = trials.sample(index)
            if is_close:
                trials.stress(sampled, closely=every or rank == 0)
            after = _worse(before, trials.seek_slowest_start(0 if every else worst))
        effort, worst = effort + trials.effort, max(worst, after.tstates)
        yield index, after
        if after.verdict.fault is not None and not every:
            return


def _worse(before: Measurement, after: Measurement) -> Measurement:
    """The worse verdict and the longer time, with the mean of the first."""
    if after.crashed:
        return after
    is_worse = after.verdict.fault is not None or after.verdict.loss > before.verdict.loss
    slowest = max(after, before, key=_TSTATES)
    return replace(
        after if is_worse else before,
        tstates=slowest.tstates,
        phase=slowest.phase,
        is_slowed_by_state=slowest.is_slowed_by_state,
        spread_tstates=before.mean_tstates,
    )


def _found(measured: Iterable[Measurement], most_kept: int) -> Found:
    found, varying, steady = Found(), list[Measurement](), None
    for one in measured:
        found.cases += 1
        if one.lapses:
            found.unchecked.update(map(str, one.lapses))
        if one.verdict.fault is not None or one.verdict.loss:
            found.kept.append(one)
        elif one.phase is not None:
            varying.append(one)
        elif steady is None or one.tstates > steady.tstates:
            steady = one  # Of those that take the same time from every start, it stands for all.
    found.kept += [*filter(None, [steady]), *nlargest(most_kept, varying, key=_TSTATES)]
    found.unsought_starts = max(len(varying) - most_kept, 0)
    return found
