"""Plays a program under the meter, and says how the play ended."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from zxbench.errors import InputError, ProgramError
from zxbench.formats.image import Image
from zxbench.formats.tap import FileKind, tape_files
from zxbench.machine import Ending, Run, Spectrum
from zxbench.machine.model import on_48k
from zxbench.observe.frames.labels import code_location
from zxbench.observe.frames.meter import PATIENCE_SECONDS, Meter, PlayOverError
from zxbench.observe.frames.replay import Replayer
from zxbench.observe.frames.results import Frames
from zxbench.observe.frames.scenario import MOST_PASSES, USUAL_COUNT, Scenario
from zxbench.program import Program
from zxbench.program.launch import Launch
from zxbench.program.places import place_of

_NO_LIMIT = 1 << 50
"""The meter ends the run, and has a patience of its own."""
_MANY_ENTRIES = 50


def play_scenario(
    program: Program, launch: Launch, scenario: Scenario, name: str | int | None
) -> Frames:
    """The launch's limit may end the play early. `name` is what a failure calls the program."""
    files = tape_files(program.built.tape if launch.routine is None else ())
    has_loader = any(file.kind != FileKind.PROGRAM for file in files)
    count = scenario.count or (MOST_PASSES if launch.limit else USUAL_COUNT)
    playing = _Play(program.spectrum, program.image, scenario, count, has_loader)
    program.fault = None
    run = playing.run(
        lambda: program.start(replace(launch, keys=scenario.keys, patience=_NO_LIMIT))
    )
    return playing.frames(run, program.warnings(), program.fault and str(program.failure(name)))


def play_frames(
    program: Program,
    routine: str | int | None = None,
    *,
    loop: str | int | None = None,
    idle: str | int | Sequence[str | int] = (),
    per: float = 1,
    count: int | None = None,
    keys: str = "",
) -> Frames:
    """Call a routine, and measure the passes of its main loop.

    By default machine code is called at its start, a snapshot is resumed, BASIC is RUN, and a
    tape is started by its loader.
    A play that goes wrong, or that has
    fewer passes than `count`, is a ProgramError.
    """
    if not isinstance(program, Program):
        raise InputError(f"play_frames takes what zx.load gives, not {program!r:.40}")
    if not program.spectrum.contended:
        raise InputError("frames are always timed with contention; drop contended=False")
    idle = [idle] if isinstance(idle, str | int) else idle
    scenario = Scenario(loop=loop, idle=idle, per=per, count=count, keys=keys)
    launch = Launch(routine=routine)
    name = routine if program.is_called_by(launch) else "the program"
    frames = play_scenario(program, launch, scenario, name)
    if frames.failure:
        raise ProgramError(frames.failure)
    return frames


class _Play:
    def __init__(
        self,
        spectrum: Spectrum,
        image: Image,
        scenario: Scenario,
        count: int,
        has_loader: bool,
    ) -> None:
        self._spectrum, self._image, self._scenario = spectrum, image, scenario

        def locate(place: str | int) -> int:
            location = code_location(image, place)
            return location if spectrum.engine.has_paging else on_48k(location)

        loop = None if scenario.loop is None else locate(scenario.loop)
        self._idle = {locate(place): place for place in scenario.idle}
        self._meter = Meter(spectrum, loop, frozenset(self._idle), count, has_loader=has_loader)
        self._count = count
        self._is_overdue = False

    def run(self, start: Callable[[], Run]) -> Run:
        spectrum = self._spectrum
        try:
            with spectrum.observing(self._meter):
                return start()
        except PlayOverError:
            self._is_overdue = self._played < self._count
            return Run(Ending.STOPPED, spectrum.engine.now, spectrum.engine.registers())

    def frames(self, run: Run, warnings: Sequence[str], fault: str | None) -> Frames:
        """`fault` is what went wrong with the run."""
        meter, scenario = self._meter, self._scenario
        if not self._played:
            raise ProgramError(self._why_no_pass(run, fault))
        work, halted, idle = meter.passes
        lengths = list(map(sum, zip(work, halted, idle, strict=True)))
        failure = None
        if self._played < self._count:
            shortfall = f"pass {self._played} did not end: {self._ending(run, fault)}"
            if run.ending is Ending.LIMIT and (unfinished := self._unfinished_overrun()):
                failure = f"{shortfall}, after {unfinished:,} T-states of work"
            elif run.ending is not Ending.LIMIT and (fault or self._is_overdue or scenario.count):
                failure = shortfall
            elif run.ending is not Ending.LIMIT or scenario.count:
                warnings = [*warnings, shortfall]
        return Frames(
            scenario=scenario,
            clock=self._spectrum.clock,
            tstates=work,
            halted_tstates=halted,
            idle_tstates=idle,
            warnings=[*warnings, *self._doubts()],
            failure=failure,
            replayer=Replayer(self._spectrum, self._image, meter.follower(), meter.starts, lengths),
        )

    @property
    def _played(self) -> int:
        return len(self._meter.passes[0])

    def _unfinished_overrun(self) -> int | None:
        """The work of the pass that was cut short, if it is too much already."""
        work = self._meter.work_until(self._spectrum.engine.now)
        return work if work > self._scenario.budget_tstates(self._spectrum.clock) else None

    def _why_no_pass(self, run: Run, fault: str | None) -> str:
        loop, ending = self._scenario.loop, self._ending(run, fault)
        if self._meter.is_loading:
            return f"the tape never started its machine code, so no pass began: {ending}"
        if loop is None:
            return f"no pass ran from one interrupt to the next, so name a loop label: {ending}"
        if self._meter.has_begun:
            return f"the loop label {loop} was reached only once, so no pass ended: {ending}"
        return f"the loop label {loop} was never reached: {ending}"

    def _ending(self, run: Run, fault: str | None = None) -> str:
        if fault:
            return fault
        if self._is_overdue:
            place = place_of(self._image, self._spectrum.engine.location)
            return f"after {PATIENCE_SECONDS} s the Z80 is at {place}, stuck or waiting for a key"
        return {
            Ending.RETURNED: "the program returned",
            Ending.REPORT: f"BASIC stopped with the report {run.report}",
            Ending.NEEDS_KEY: "BASIC is waiting for a key",
        }.get(run.ending, "the limit came first")

    def _doubts(self) -> Iterator[str]:
        """Signs that the figures do not mean what the user takes them for."""
        meter = self._meter
        _, halted, idle = meter.passes
        elapsed_frames = self._spectrum.engine.now // self._spectrum.engine.frame + 1
        for address, name in self._idle.items():
            if not meter.entries[address]:
                yield f"the idle routine {name} was never entered"
            elif address in meter.abandoned:
                yield (
                    f"the idle routine {name} did not return to its caller, "
                    "so all the time up to the loop label was counted as idle"
                )
            elif meter.entries[address] > _MANY_ENTRIES * elapsed_frames:
                yield (
                    f"the idle routine {name} is entered over {_MANY_ENTRIES} times a frame, and "
                    "the loop that calls it counts as work; name that loop as idle instead"
                )
        busy = sum(not any(waits) for waits in zip(halted, idle, strict=True))
        if busy and self._scenario.loop is None:
            yield (
                f"{busy:,} of {self._played:,} passes never waited, so work may run on past "
                "an interrupt unseen; name the loop label, and any routine that polls as idle"
            )
        if self._spectrum.is_typing and self._played == self._count:
            yield "the play ended before the keys did; raise the count to play them all"
