"""Plays a program under the meter, and says how the play ended."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import accumulate, pairwise

from zxbench.errors import InputError, ProgramError
from zxbench.formats.tap import FileKind, tape_files
from zxbench.machine import Ending, Run
from zxbench.machine.engine import GuardError
from zxbench.observe.frames.meter import PATIENCE_SECONDS, Meter, Pass
from zxbench.observe.frames.pacing import intervals_of_a_loop, intervals_of_interrupts
from zxbench.observe.frames.replay import Replayer
from zxbench.observe.frames.results import Frames
from zxbench.observe.frames.scenario import MOST_PASSES, USUAL_COUNT, Scenario
from zxbench.observe.frames.tearing import TearFinder
from zxbench.program import Program
from zxbench.program.launch import Launch

_NO_LIMIT = 1 << 50
"""The meter ends the run, and has a limit of its own."""
_MANY_ENTRIES = 50
_MOST_MOVES = 2
"""A game's stack may go deeper for good now and then, as from its title to its play."""
_PARTS = 4
_ENDINGS = {
    Ending.RETURNED: "the program returned",
    Ending.NEEDS_KEY: "BASIC is waiting for a key",
    Ending.LIMIT: "the limit came first",
}


def play_frames(
    program: Program,
    routine: str | int | None = None,
    *,
    loop: str | int | None = None,
    idle: str | int | Sequence[str | int] = (),
    per: float = 1,
    count: int | None = None,
    keys: str = "",
    skip: int = 0,
    tearing: bool = False,
) -> Frames:
    """Call a routine, and measure the passes of its main loop.

    By default machine code is called at its start, a snapshot is resumed, BASIC is RUN, and a
    tape is started by its loader. A play that goes wrong is a ProgramError.
    """
    if not isinstance(program, Program):
        raise InputError(f"play_frames takes what zx.load gives, not {program!r:.40}")
    if not program.spectrum.contended:
        raise InputError("frames are always timed with contention; drop contended=False")
    idle = [idle] if isinstance(idle, str | int) else idle
    scenario = Scenario(
        loop=loop, idle=idle, per=per, count=count, keys=keys, skip=skip, tearing=tearing
    )
    launch = Launch(routine=routine)
    name = routine if program.is_called_by(launch) else "the program"
    frames = play_scenario(program, launch, scenario, name)
    if frames.failure:
        raise ProgramError(frames.failure)
    return frames


def play_scenario(
    program: Program, launch: Launch, scenario: Scenario, name: str | int | None
) -> Frames:
    """The launch's limit may end the play early. `name` is what a failure calls the program."""
    return _Play(program, launch, scenario, name).frames()


class _Play:
    def __init__(
        self, program: Program, launch: Launch, scenario: Scenario, name: str | int | None
    ) -> None:
        self._program, self._scenario, self._name = program, scenario, name
        self._spectrum = spectrum = program.spectrum
        self._loop = None if scenario.loop is None else spectrum.code_location(scenario.loop)
        self._idle = {spectrum.code_location(place): place for place in scenario.idle}
        self._launch = replace(launch, keys=scenario.keys, loop=self._loop, patience=_NO_LIMIT)
        files = tape_files(program.built.tape if launch.routine is None else ())
        self._meter = Meter(
            spectrum,
            self._loop,
            frozenset(self._idle),
            scenario.skip + (scenario.count or (MOST_PASSES if launch.limit else USUAL_COUNT)),
            plays_all_keys=scenario.count is None,
            has_loader=any(file.kind != FileKind.PROGRAM for file in files),
        )
        self._tears = TearFinder(spectrum) if scenario.looks_for_tears else None
        self._screen_digests: list[bytes] = []
        self._meter.at_pass = self._begin_pass

    def frames(self) -> Frames:
        spectrum, meter, skip = self._spectrum, self._meter, self._scenario.skip
        with spectrum.observing(*filter(None, (meter, self._tears))):
            run = self._program.start(self._launch)
        if self._program.fault:  # A fault on a new stack is found late, by going back to it.
            meter.passes = [one for one in meter.passes if one.end <= spectrum.engine.now]
        passes, is_complete = meter.passes, len(meter.passes) == meter.count
        doubts = [*self._doubts()]
        following = self._following_pass() if is_complete and self._loop is not None else []
        unfinished = meter.work_until(spectrum.engine.now)
        ending = None if is_complete and not self._program.fault else self._ending(run)
        if len(passes) <= skip:
            raise ProgramError(self._why_no_pass(str(ending)))
        failures, warnings = list[str](), [*self._warnings()]
        if ending:
            shortfall = f"pass {len(passes) - skip} did not end: {ending}"
            is_limit = run.ending is Ending.LIMIT
            if is_limit and unfinished > self._scenario.budget_tstates(spectrum.clock):
                failures.append(f"{shortfall}, after {unfinished:,} T-states of work")
            elif self._program.fault or self._scenario.count:
                failures.append(ending if is_complete else shortfall)
            elif not is_limit:
                warnings.append(shortfall)
        pace = intervals_of_interrupts if self._loop is None else intervals_of_a_loop
        counted, torn = range(skip, len(passes)), None
        if self._tears:
            torn = {at - skip: top for at, top in self._tears.torn.items() if at in counted}
        return Frames(
            scenario=self._scenario,
            clock=spectrum.clock,
            passes=passes[skip:],
            intervals=pace([*passes, *following], spectrum.clock.frame)[skip : len(passes)],
            screen_digests=self._screen_digests[skip + 1 :],
            torn_frames=torn,
            stack_depth=self._program.stack_depth,
            warnings=warnings,
            # A program that has crashed may well have done all sorts of things on its way.
            failures=failures if self._program.fault else [*failures, *doubts],
            replayer=Replayer(spectrum, meter.for_replay(), meter.checkpoints),
        )

    def _begin_pass(self, index: int) -> None:
        # The meter counts from 0 again once it finds that the start-up is over.
        self._screen_digests[index:] = [sha256(self._spectrum.displayed_screen()).digest()]
        if self._tears:
            self._tears.begin_pass(index)

    def _following_pass(self) -> list[Pass]:
        """The last pass's length may be known only at a wait of the next. That is played unseen."""
        spectrum, meter, played = (
            self._spectrum,
            self._meter.for_one_more_pass(),
            self._meter.passes,
        )
        present, longest = spectrum.save(), max(one.end - one.start for one in played)
        if tears := self._tears:
            meter.at_pass = lambda index: tears.begin_pass(len(played) + index)
        with (
            spectrum.off_the_record(),
            spectrum.observing(*filter(None, (meter, self._tears))),
            suppress(GuardError),
        ):
            spectrum.run(limit=2 * (longest + spectrum.clock.frame))
        spectrum.restore(present)
        return meter.passes

    def _why_no_pass(self, ending: str) -> str:
        loop = self._scenario.loop
        if self._meter.passes:
            return f"only {len(self._meter.passes):,} passes ended, and all are skipped: {ending}"
        if self._meter.is_loading:
            return f"the tape never started its machine code, so no pass began: {ending}"
        if loop is None:
            return f"no pass ran from one interrupt to the next, so name a loop label: {ending}"
        if self._meter.has_begun:
            return f"the loop label {loop} was reached only once, so no pass ended: {ending}"
        return f"the loop label {loop} was never reached: {ending}"

    def _ending(self, run: Run) -> str:
        program, script = self._program, self._spectrum.script
        if self._meter.is_overdue and script and script[0].label:
            program.fault = f"the keys waited {PATIENCE_SECONDS} s for {script[0].label} in vain"
            return program.fault
        if self._meter.is_overdue:
            program.give_up(f"for {PATIENCE_SECONDS} s it has been stuck or waiting for a key")
        if program.fault:
            return str(program.failure(self._name))
        return _ENDINGS.get(run.ending, f"BASIC stopped with the report {run.report}")

    def _doubts(self) -> Iterator[str]:
        """Reasons why the play cannot pass, however quick its passes were."""
        program, passes = self._program, self._meter.passes[self._scenario.skip :]
        if program.rom_write:
            yield f"{program.rom_write}; if that is meant, list it in `writable`"
        if program.ignored_paging:
            yield program.ignored_paging
        sps = [one.sp for one in passes if one.is_in_time]
        if is_stack_growing(sps):
            yield (
                f"the stack keeps growing: SP went from {sps[0]:#06x} to {sps[-1]:#06x} "
                f"in {len(passes):,} passes"
            )
        for address in self._meter.abandoned:
            yield (
                f"the idle routine {self._idle[address]} did not return to its caller, so work "
                "may have been counted as idle; name only its waiting loop as `idle`"
            )
        if self._loop is None and passes and not sps:
            yield (
                "the program never waited for an interrupt; "
                "name its `loop` label, and any routine that polls as `idle`"
            )
        if self._spectrum.has_keys_to_play:
            yield "the play ended before the keys did; drop `count` or the limit to play them all"

    def _warnings(self) -> Iterator[str]:
        """Signs that waiting was counted as work, which can only make a verdict harsher."""
        elapsed_frames = self._spectrum.engine.now // self._spectrum.engine.frame + 1
        for address, name in self._idle.items():
            if not self._meter.entries[address]:
                yield f"the idle routine {name} was never entered"
            elif self._meter.entries[address] > _MANY_ENTRIES * elapsed_frames:
                yield (
                    f"the idle routine {name} is entered over {_MANY_ENTRIES} times a frame, and "
                    "the loop that calls it counts as work; name that loop as idle instead"
                )


def is_stack_growing(sps: Sequence[int]) -> bool:
    """Tells a leak from a stack that is only deeper at times. `sps` has SP after each pass."""
    lowest_before = list(accumulate(sps, min))
    highest_after = list(accumulate(reversed(sps), max))[::-1]
    moves = sum(
        after < before for before, after in zip(lowest_before, highest_after[1:], strict=False)
    )
    if moves > _MOST_MOVES:
        return True
    # The loop may be reached at several depths, which hides each step of a leak but not its trend.
    size = len(sps) // _PARTS
    parts = [sps[n * size : (n + 1) * size] for n in range(_PARTS)] if size > 1 else []
    return bool(parts) and all(max(later) < max(earlier) for earlier, later in pairwise(parts))
