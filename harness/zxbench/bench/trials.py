"""Runs one case from several starts and states of the machine, and keeps the worst of them.

Effort is counted in T-states and never in the host's time, so that every host makes the same runs.
A case is short if it can end before the next interrupt. Its figures then leave out the starts from
which it cannot, since the interrupt's time and stack are not its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from statistics import fmean
from typing import TYPE_CHECKING, Any

from zxbench.bench.case_program import CaseProgram
from zxbench.bench.conditions import INTERRUPT_WRITES, how_to_accept
from zxbench.bench.interrupts import InterruptLog, StackTrace, is_filler, overwritten
from zxbench.bench.measurement import Measurement
from zxbench.bench.playing import AS_FROM_USR, State, play
from zxbench.bench.workload import Workload
from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.program.places import place_of
from zxbench.program.starts import slowest_start, spread_start, starts_to_average

if TYPE_CHECKING:
    from zxbench.bench.variant import Variant

RUN_OVERHEAD = 20_000
"""The T-states that the host could have emulated in the time that it takes to set up a run."""
VERY_LONG = 2_000_000
"""A case of this many T-states meets dozens of interrupts from any start."""

_STARTS_IN_A_MEAN, _EFFORT_FOR_A_MEAN = 256, 20_000_000
"""These two are shared among the cases of the sample."""
_MOST_LONG_STARTS, _EFFORT_FOR_LONG_STARTS = 64, 25_000_000
_MOST_INTERRUPTS, _EFFORT_FOR_INTERRUPTS = 24, VERY_LONG
_DENSELY = 8
"""A case that is looked at closely has this many times as many interrupts."""
_BEFORE_THE_END = (24, 48, 96)
"""A fill by PUSH hides what an interrupt wrote, unless that came just before the end."""
_LONGEST_DIAGNOSIS = 10_000_000
_NO_INTERRUPTS = "disable them in the code, or set interrupts = false if its callers do"
_NO_NOISE = "(register_seed = false stops varying these)"


def case_text(workload: Workload[Any, Any], case: Any) -> str:
    """What seeds a case's state, and tells it from others."""
    try:
        return str(workload.format_case(case))
    except InputError:  # Only a report needs the true text, and it will say so.
        return repr(case)


class Trials:
    def __init__(self, variant: "Variant[Any, Any]", case: Any) -> None:
        variant.code.enter()
        self._variant, self._case, self._conditions = variant, case, variant.conditions
        self._frame, seed = variant.program.spectrum.engine.frame, variant.conditions.register_seed
        self.text = case_text(variant.workload, case)
        self._state = State.seeded(seed, self.text)
        self._is_long = False
        self._times: dict[tuple[State, int], int] = {}
        self._judged: Measurement | None = None
        self._slowest: tuple[Measurement, State] | None = None
        self.effort = 0
        """The T-states that it has cost so far."""

    def run_once(self) -> Measurement:
        self._is_long = True
        self._time(self._state, self._conditions.phases[0])
        return self._result()

    def sample(self, index: int, count: int | None = None) -> Measurement:
        """Time the case from starts that are spread across the frame.

        It is number `index` of `count` that share a mean. With no count it has one such start.
        """
        phases, state = self._conditions.phases, self._state
        if len(phases) == 1 or not isinstance(self._variant.built, Image):
            return self.run_once()
        first = spread_start(phases, index)
        run = self._play(self._variant.program, state, first)
        is_kept = self._keep(run, state, first)
        if run.phase is None and self._judged is run:  # Most cases end here.
            return run
        if not is_kept:  # It met an interrupt, and may not have needed to.
            self._time(state, phases[0])
            if self._is_long:
                del self._times[state, first]
                self._time(state, first)
        if self._has_fault or self._result().phase is None:
            return self._result()
        wanted = min(_STARTS_IN_A_MEAN, _EFFORT_FOR_A_MEAN // self._cost) // count if count else 1
        starts = [first] if is_kept and wanted <= 1 else self._spread(index, max(wanted, 1))
        mean = fmean([self._time(state, phase) for phase in starts])
        # Cases are ranked by their slowest run, so each gets one that meets the most contention.
        if not self._is_long:
            picture = self._variant.hardware.model.first_pixel - 1
            self._time(state, min(max(picture, phases[0]), phases[-1]))
        return replace(self._result(), spread_tstates=mean)

    def stress(self, sampled: Measurement, *, closely: bool = False) -> Measurement:
        """Go on from `sample` with the other states, and with interrupts inside."""
        if self._has_fault or not isinstance(self._variant.built, Image):
            return sampled
        program, log = self._variant.program, InterruptLog()
        phases = self._conditions.phases
        phase = phases[0] if sampled.phase is None else sampled.phase
        if self._state is not AS_FROM_USR:
            with program.spectrum.observing(log):
                self._time(self._state.inverted(), phase)
        points = min(_MOST_INTERRUPTS, _EFFORT_FOR_INTERRUPTS // self._cost)
        if points:
            self._time(AS_FROM_USR, phase)
        if self._conditions.interrupts and not self._conditions.is_from_top:
            # A very long call has had many interrupts already, and all that is left is to see
            # what they overwrote, if one found SP away from the stack.
            is_in_doubt = self._state is AS_FROM_USR or log.away_from_the_stack(program)
            self._fail_for_stray_iy(log)
            self._interrupt(points * _DENSELY**closely or int(bool(is_in_doubt)))
        return replace(self._result(), spread_tstates=sampled.mean_tstates)

    def seek_slowest_start(self, to_beat: int = 0) -> Measurement:
        """Go on from `sample` or `stress`. A result no slower than `to_beat` may not be exact."""
        assert self._slowest
        (slowest, state), phases = self._slowest, self._conditions.phases
        if self._has_fault or slowest.phase is None or len(phases) == 1:
            return self._result()
        if self._is_long:
            self._try_long_starts([state])
        else:
            clock = self._variant.hardware.clock
            slowest_start(lambda at: self._time(state, at), phases, clock, to_beat=to_beat)
        return self._result()

    def look_again(self, before: Measurement) -> Measurement:
        """More starts and states for a case that is too long to be run afresh through each step."""
        self._is_long, self._judged, self._slowest = True, before, (before, self._state)
        if isinstance(self._variant.built, Image):
            is_seeded = self._state is not AS_FROM_USR
            self._try_long_starts(
                [self._state.inverted(), self._state] if is_seeded else [self._state]
            )
        return self._result()

    def _try_long_starts(self, states: Sequence[State]) -> None:
        count = max(2, min(_MOST_LONG_STARTS, _EFFORT_FOR_LONG_STARTS // self._cost))
        for index, state in zip(range(count), cycle(states)):
            self._time(state, spread_start(self._conditions.phases, index))

    @property
    def _has_fault(self) -> bool:
        return self._judged is not None and self._judged.verdict.fault is not None

    @property
    def _cost(self) -> int:
        return RUN_OVERHEAD + (self._slowest[0].tstates if self._slowest else 0)

    def _result(self) -> Measurement:
        judged = self._judged
        assert judged
        assert self._slowest
        slowest = self._slowest[0]
        if judged.crashed or (judged is slowest and len(self._times) == 1):
            return judged
        plain = self._times.get((AS_FROM_USR, slowest.phase or self._conditions.phases[0]))
        return replace(
            judged,
            tstates=slowest.tstates,
            phase=slowest.phase,
            is_slowed_by_state=plain is not None and plain < slowest.tstates,
        )

    def _spread(self, index: int, count: int) -> Iterator[int]:
        phases = self._conditions.phases
        if not self._is_long:
            clock = self._variant.hardware.clock
            phases = starts_to_average(lambda at: self._time(self._state, at), phases, clock)
        offset = spread_start(phases, index) - phases.start
        return (phases[(offset + n * len(phases)) // count] for n in range(count))

    def _time(self, state: State, phase: int) -> int:
        """The T-states of a run on the variant's own program, which is made only once."""
        if (known := self._times.get((state, phase))) is not None:
            return known
        if self._has_fault:  # There is nothing more to learn, and a hang takes long.
            return self._cost - RUN_OVERHEAD
        run = self._play(self._variant.program, state, phase)
        self._keep(run, state, phase)
        return run.tstates

    def _keep(self, run: Measurement, state: State, phase: int) -> bool:
        """False for a short case's run that met an interrupt, whose figures do not count."""
        variant = self._variant
        self._times[state, phase] = run.tstates
        if phase + run.tstates > self._frame and not self._is_long:
            earliest = self._conditions.phases[0]
            # From no start does a short case take two frames. In another state it may be long.
            self._is_long = phase == earliest or run.tstates > 2 * self._frame
            if not self._is_long:
                variant.program.writes.forget_depth()
                if state != self._state or run.verdict.fault:
                    self._time(state, earliest)
                if run.verdict.fault and not self._has_fault:
                    self._confirm_fault(state, phase)
                return False
        variant.note_footprint(variant.program, has_answer=not run.crashed)
        if self._slowest is None or run.tstates > self._slowest[0].tstates:
            self._slowest = run, state
        if run.verdict.fault is not None:
            self._judged = self._explained(run, state, phase)
        elif self._judged is None or run.verdict.loss > self._judged.verdict.loss:
            self._judged, run.verdict_phase = run, run.phase
        return True

    def _confirm_fault(self, state: State, phase: int) -> None:
        """An interrupt's own time or stack may trip a guard, so the run is given room for them."""
        run = self._play(self._variant.interrupted_program, state, phase)
        if run.verdict.fault is not None:
            self._judged = self._explained(run, state, phase)

    def _play(self, program: CaseProgram, state: State, phase: int) -> Measurement:
        workload, accepted = self._variant.workload, self._conditions.accepted
        try:
            run = play(workload, program, self._case, state, phase, accepted)
        except InputError as error:
            if f"case {self.text}:" in str(error):
                raise
            raise InputError(f"case {self.text}: {error}") from error
        except Exception as error:
            error.add_note(f"case {self.text}")
            raise
        self.effort += run.tstates + RUN_OVERHEAD
        return run

    def _explained(self, run: Measurement, state: State, phase: int) -> Measurement:
        """A failed run, with what was varied to make it fail."""
        program = self._variant.program

        def passes(state: State, phase: int) -> bool:
            with program.spectrum.off_the_record():
                return self._play(program, state, phase).verdict.fault is None

        is_interrupted = self._conditions.interrupts and phase + run.tstates > self._frame
        cause, needs_phase = "", False
        if (state, phase) != (AS_FROM_USR, 0) and passes(AS_FROM_USR, 0):
            needs_phase = phase != 0 and passes(state, 0)
            if needs_phase:
                cause = f"it started at T-state {phase:,} of the frame (`phase` narrows the starts)"
            elif passes(State(None, state.ram), 0):
                cause = f"it depends on a register or flag that the case does not set {_NO_NOISE}"
            else:
                cause = f"it depends on RAM outside the program that it has not set {_NO_NOISE}"
        if is_interrupted and (needs_phase or not cause) and run.tstates < _LONGEST_DIAGNOSIS:
            program.interrupts = False
            try:
                if passes(state, phase):
                    cause, needs_phase = f"an interrupt causes this; {_NO_INTERRUPTS}", True
            finally:
                program.interrupts = True
        needs_phase = needs_phase or bool(run.phase and (cause or not run.crashed))
        return _with_cause(run, cause, phase if needs_phase else None)

    def _interrupt(self, points: int) -> None:
        """Start the case so late that the interrupt comes inside it, at each of some points."""
        if not points or self._has_fault:
            return
        program = self._variant.interrupted_program
        for delay in self._interrupt_delays(points):
            log = InterruptLog()
            with program.spectrum.observing(log):
                run = self._play(program, self._state, self._frame - delay)
            when = f"an interrupt came {delay:,} T-states into the call"
            if run.verdict.fault is not None:
                self._judged = _with_cause(run, f"{when}; {_NO_INTERRUPTS}", None)
                return
            if self._fail_for_stray_iy(log):
                return
            pointers = log.away_from_the_stack(program)
            is_watched = pointers and INTERRUPT_WRITES not in self._conditions.accepted
            if is_watched and (damage := self._damage(pointers)):
                advice = f"{_NO_INTERRUPTS}, or {how_to_accept(INTERRUPT_WRITES)} if that is spare"
                verdict = replace(run.verdict, fault=f"{when}, and overwrote {damage}; {advice}")
                self._judged = replace(run, verdict=verdict)
                return

    def _fail_for_stray_iy(self, log: InterruptLog) -> bool:
        if log.stray_iy is None or self._has_fault or INTERRUPT_WRITES in self._conditions.accepted:
            return False
        assert self._judged
        fault = (
            f"an interrupt came while IY was {log.stray_iy:#06x}, and the ROM's handler may write "
            f"through IY; {_NO_INTERRUPTS}, or {how_to_accept(INTERRUPT_WRITES)} if they use IM 2"
        )
        self._judged = replace(self._judged, verdict=replace(self._judged.verdict, fault=fault))
        return True

    def _interrupt_delays(self, points: int) -> list[int]:
        """More points only add to fewer, so a replay of one case meets what a whole check met."""
        assert self._slowest
        program, span = self._variant.interrupted_program, self._slowest[0].tstates
        if is_long := span > self._frame:
            span = self._frame
        else:

            def time_from(phase: int) -> int:
                return self._play(program, self._state, phase).tstates

            clock = self._variant.hardware.clock
            span = self._frame - starts_to_average(time_from, range(self._frame), clock)[-1]
        delays = range(1, max(span, 2))
        spread = (spread_start(delays, index + 1) for index in range(points))
        late = () if is_long else (span - early for early in _BEFORE_THE_END)
        return [delay for delay in dict.fromkeys([*late, *spread]) if delay in delays]

    def _damage(self, pointers: list[int]) -> str | None:
        """What the latest interrupted run has left changed, that a run from the top does not."""
        program, trace = self._variant.interrupted_program, StackTrace()
        after = bytes(program.spectrum.memory)
        self._play(program, self._state, 0)
        if not (changed := overwritten(pointers, after, bytes(program.spectrum.memory))):
            return None
        with program.spectrum.observing(trace):
            self._play(program, self._state, 0)
        for sp, addresses in changed.items():
            if not trace.is_stack(sp) or not is_filler(program, addresses):
                where = place_of(program.image, addresses[0])
                return f"{len(addresses)} bytes from {where}, since SP was {sp:#06x}"
        return None


def _with_cause(run: Measurement, cause: str, phase: int | None) -> Measurement:
    headline, newline, rest = str(run.verdict.fault).partition("\n")
    fault = "; ".join(filter(None, [headline, cause])) + newline + rest
    return replace(run, verdict=replace(run.verdict, fault=fault), verdict_phase=phase)
