"""The one runner: every command, test and workload loads and runs its program through this."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from zxbench.formats.image import BasicProgram, Image, SourceLine
from zxbench.formats.tap import Block
from zxbench.machine import Ending, Hardware, Run, Spectrum
from zxbench.machine.engine import MEMORY_SIZE
from zxbench.machine.registers import SP
from zxbench.machine.spectrum import NO_CODE as NO_CODE
from zxbench.machine.spectrum import Places
from zxbench.machine.system import PPC, word
from zxbench.program.call_start import CallStart
from zxbench.program.diagnosis import Checkpoints, explain
from zxbench.program.guards import Guards, Preserved, is_good_report, unbalanced, why_unfinished
from zxbench.program.listing import state_rows
from zxbench.program.places import instruction_before, place_of
from zxbench.program.writes import BadWriteError, UnwatchedPushesError, WriteGuard

_RETURNED = Ending.RETURNED  # Looking up an enum's member is slow, and a call should not be.
# A diagnosis watches closely from the last checkpoint, which is up to fifty times slower.
_CHECKPOINTS_WITHIN_LIMIT = 400
_SHORTEST_STRIDE, _LONGEST_STRIDE = 20_000, 500_000


class Runner:
    """A program in a Spectrum of its own. After a run, `fault` says what went wrong."""

    def __init__(
        self,
        hardware: Hardware,
        guards: Guards,
        image: Image = NO_CODE,
        *,
        basic: BasicProgram | None = None,
        tape: Sequence[Block] = (),
    ) -> None:
        """With a tape, that is what is loaded, and `image` says what code it holds."""
        self._basic, self._guards = basic, guards
        self.spectrum = spectrum = Spectrum(hardware=hardware.suited_to(image))
        if tape:
            spectrum.load_tape(tape)
        elif basic:
            spectrum.load_basic(basic)
        else:
            spectrum.load(image)
        self.image = as_loaded(image, spectrum.hardware, is_on_tape=bool(tape))
        """With the bank that each part of it now lies in."""
        spectrum.image = self.image
        self.loaded = spectrum.save()
        self.writes = WriteGuard(spectrum.engine, self.image, guards)
        self.fault: str | None = None
        self.guarded_tstates = 0
        """How much of the machine's clock was spent where every guard applies."""
        self._checkpoints: Checkpoints | None = None
        self._start = CallStart(spectrum)

    def call(
        self,
        address: int,
        registers: Mapping[str, int],
        limit: int,
        preserved: Preserved | None = None,
        stop_at: Places | None = None,
        is_as_loaded: bool = False,
        stacked: bytes = b"",
    ) -> Run:
        """`is_as_loaded` promises that nothing has changed since `loaded`, which saves time.

        `stacked` holds arguments, which the routine may remove from the stack or leave there.
        """
        spectrum = self.spectrum
        state, clock = spectrum.entry_registers(address), spectrum.tstates
        if preserved and not spectrum.unset_registers:
            preserved.mark(state)
        spectrum.begin_call(address, state, registers, 0, stacked)
        # A fault is explained by running part of the call again.
        self._start.remember(
            state, self.loaded if is_as_loaded and not stacked and address < MEMORY_SIZE else None
        )
        sp, self._checkpoints = (state[SP] + 2) % MEMORY_SIZE, None
        try:
            run = self._run_guarded(sp, len(stacked), limit, stop_at)
        except BadWriteError as error:
            self.fault = str(error)
            run = Run(Ending.STOPPED, spectrum.engine.now, spectrum.engine.registers())
        else:
            if run.ending is not _RETURNED:
                is_asked_for = run.ending is Ending.STOPPED
                self.fault = None if is_asked_for else why_unfinished(run, limit)
            elif run.registers[SP] != sp and run.registers[SP] != (sp + len(stacked)) % MEMORY_SIZE:
                self.fault = unbalanced(run.registers[SP] - sp)
            else:
                self.fault = preserved.fault(state, run.registers) if preserved else None
        self.guarded_tstates += spectrum.tstates - clock
        return run

    def command(self, text: str | None, limit: int, stop_at: Places | None = None) -> Run:
        """Run a BASIC command, or with None go on with a snapshot or a self-starting tape."""
        spectrum = self.spectrum
        if text is not None:
            spectrum.submit(text)
        if self._guards.only_warn and self.image.size:
            self.writes.begin_basic()
            spectrum.engine.watcher = self.writes
        try:
            run = spectrum.run(limit=limit, stop_at=stop_at)
        finally:
            spectrum.engine.watcher = None
        if not self.image.size:  # Machine code that BASIC calls escapes the guards.
            self.guarded_tstates += run.tstates
        # A snapshot may have been taken in the middle of a call.
        has_returned = run.ending is _RETURNED and text is None and self.image.snapshot is not None
        is_sound = is_good_report(run) or run.ending is Ending.STOPPED or has_returned
        self.fault = None if is_sound else why_unfinished(run, limit)
        return run

    def explained(self, cause: str) -> str:
        """For the call that has just failed: the cause, the place and the last instructions."""
        checkpoints = self._checkpoints or Checkpoints(self._start.state(), self.image)
        return explain(self.spectrum, self.image, cause, checkpoints)

    def with_registers(self, headline: str, run: Run) -> str:
        """For a command that has just failed. They would say nothing about a fault of BASIC's."""
        has_code = self.image.size > 0 and run.report is None
        return "\n".join([headline, *(state_rows(self.spectrum) if has_code else ())])

    @property
    def basic_line(self) -> SourceLine | None:
        """Where the line that BASIC is on was written."""
        return self._basic.lines.get(word(self.spectrum.memory, PPC)) if self._basic else None

    @property
    def write_warning(self) -> str | None:
        if self.writes.warning is None:
            return None
        cause, pc = self.writes.warning
        return f"{cause}, near {place_of(self.image, instruction_before(self.image, pc))}"

    def _run_guarded(self, sp: int, stacked: int, limit: int, stop_at: Places | None) -> Run:
        spectrum, writes = self.spectrum, self.writes
        stride = _stride(limit)
        # An observer must not see a call twice.
        writes.begin_call(sp, stacked, not spectrum.observers)
        spectrum.engine.watcher, clock = writes, spectrum.tstates
        try:
            run = spectrum.run(limit=stride, stop_at=stop_at)
            return run if run.ending is _RETURNED else self._go_on(run, stride, limit, stop_at)
        except UnwatchedPushesError:
            spectrum.restore(self._start.state())
            spectrum.tstates = clock
            return self._run_guarded(sp, stacked, limit, stop_at)
        finally:
            spectrum.engine.watcher = None

    def _go_on(self, run: Run, stride: int, limit: int, stop_at: Places | None) -> Run:
        """The rest of a long call, with a checkpoint after each stride."""
        spectrum, engine = self.spectrum, self.spectrum.engine
        self._checkpoints = Checkpoints(self._start.state(), self.image)
        cut_short = Ending.LIMIT, Ending.HALTED
        while run.ending in cut_short and run.tstates >= stride and engine.now < limit:
            self._checkpoints.offer(spectrum)
            run = spectrum.run(limit=min(stride, limit - engine.now), stop_at=stop_at)
        return replace(run, tstates=engine.now)


def as_loaded(image: Image, hardware: Hardware, *, is_on_tape: bool = False) -> Image:
    """With the bank that each part will lie in. A tape's loader may choose any."""
    if not hardware.model.has_paging:
        return image.flattened()
    return image if is_on_tape else image.loaded_into(0)


@lru_cache(maxsize=64)
def _stride(limit: int) -> int:
    """The T-states from one checkpoint to the next."""
    return min(max(limit // _CHECKPOINTS_WITHIN_LIMIT, _SHORTEST_STRIDE), _LONGEST_STRIDE, limit)
