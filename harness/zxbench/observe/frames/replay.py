"""Plays a stretch again, to see what it did. Runs are repeatable, so it does just the same."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from zxbench.formats.locations import PAGED
from zxbench.machine import Spectrum
from zxbench.machine.beam import OFFSETS, Raster
from zxbench.machine.engine import Engine, Steps
from zxbench.machine.screen import SCREEN
from zxbench.machine.system import word
from zxbench.observe.frames.tearing import screen_picture
from zxbench.observe.frames.waits import HALTED, IDLE, WORK, Checkpoint, Waits
from zxbench.observe.profile import Profile
from zxbench.observe.profile.layout import Layout
from zxbench.observe.profile.machine_code import CodeProfiler
from zxbench.observe.profile.stack import CallStack
from zxbench.program.places import location_of

WAITING = {HALTED: "(halted)", IDLE: "(idle)"}


class Replayer:
    """Times are the engine's. The machine is always left as it was."""

    def __init__(self, spectrum: Spectrum, waits: Waits, checkpoints: Sequence[Checkpoint]) -> None:
        self._spectrum, self._engine, self._image = spectrum, spectrum.engine, spectrum.image
        self._waits, self._checkpoints = waits, list(checkpoints)

    def profile(self, start: int, end: int) -> Profile:
        profiler, profile = _WorkProfiler(self._layout, self._waits), Profile(contended=True)
        with self._at(start) as spectrum:
            with spectrum.observing(profiler):
                self._run_to(end)
            profiler.fill(profile, spectrum)
        return profile

    def screen(self, time: int) -> bytes:
        with self._at(time) as spectrum:
            return spectrum.displayed_screen()

    def screen_png(self, time: int, scale: int, *, beam: bool) -> bytes:
        with self._at(time) as spectrum:
            return spectrum.screen_png(scale, beam=beam)

    def routine_by_line(self, start: int, end: int) -> list[str]:
        """What was running as each scan line began, from the line that `start` is in."""
        line, names = self._engine.model.line, []
        profiler = _WorkProfiler(self._layout, self._waits)
        with self._at(start) as spectrum, spectrum.observing(profiler):
            for time in range(start - start % line, end, line):
                self._run_to(max(time, start + 1))
                kind = self._waits.kind
                names.append(WAITING.get(kind) or self._layout.name(profiler.stack.running))
        return names

    def interrupt_tstates(self, start: int) -> int:
        """What the first interrupt after this time takes, or 0 if none comes within a frame."""
        engine = self._engine
        with self._at(start) as spectrum:
            self._run_to(engine.next_interrupt)
            interrupts, due = engine.interrupts, engine.now
            while engine.interrupts == interrupts and engine.now < due + engine.model.line:
                due_before = engine.now
                self._run_to(engine.now + 1)
            if engine.interrupts == interrupts:
                return 0
            spectrum.run(limit=engine.frame, stop_at=word(engine.memory, engine.sp))
            return engine.now - due_before

    def late_drawer(self, top: int, pass_end: int) -> str | None:
        """The routine that wrote most of what the frame showed before it was finished."""
        engine = self._engine
        with self._at(pass_end):
            finished = screen_picture(engine)
        with self._at(top + engine.model.line):
            raster = Raster(engine, top)
            raster.draw(top + engine.frame)
        stale = raster.shown() != finished
        writers = _Writers(engine, frozenset(OFFSETS[stale].tolist()))
        first_line = int(np.argmax(stale.any(axis=(1, 2))))
        with self._at(
            min(top + engine.model.first_pixel + first_line * engine.model.line, pass_end)
        ):
            for start in (SCREEN.start, PAGED.start)[: 1 + engine.has_paging]:
                engine.mark_writes(range(start, start + len(SCREEN)), True)
            engine.watcher = writers
            try:
                self._run_to(pass_end)
            finally:
                engine.watcher = None
        by_routine: Counter[str] = Counter()
        for location, writes in writers.counts.items():
            region = self._layout.regions[location]
            by_routine[self._layout.name(location if region < 0 else region)] += writes
        return max(by_routine, key=by_routine.__getitem__, default=None)

    @cached_property
    def _layout(self) -> Layout:
        layout = Layout(self._image)
        if self._engine.has_paging:
            layout.add_banks()
        return layout

    def _run_to(self, time: int) -> None:
        if time > self._engine.now:
            self._spectrum.run(limit=time - self._engine.now)

    @contextmanager
    def _at(self, time: int) -> Iterator[Spectrum]:
        spectrum, present = self._spectrum, self._spectrum.save()
        earlier = (one for one in self._checkpoints if one.time <= time)
        nearest = max(earlier, key=lambda one: one.time, default=self._checkpoints[0])
        try:
            with spectrum.off_the_record(), spectrum.observing(self._waits):
                self._waits.go_back(nearest)
                self._run_to(time)
                yield spectrum
        finally:
            spectrum.restore(present)


class _Writers:
    """Counts the writes to some bytes of the screen, by the instruction that made them."""

    def __init__(self, engine: Engine, offsets: frozenset[int]) -> None:
        self.counts: Counter[int] = Counter()
        self._engine, self._offsets = engine, offsets

    def is_relevant(self, address: int, pc: int, sp: int, paging: int) -> bool:
        is_in_screen = address in SCREEN or (self._engine.has_paging and address in PAGED)
        return is_in_screen and address % SCREEN.start in self._offsets

    def note(self, address: int, pc: int, sp: int, paging: int) -> None:
        if self.is_relevant(address, pc, sp, paging):  # PC is past the instruction.
            self.counts[location_of(self._engine, pc - 1, paging)] += 1


class _WorkProfiler(CodeProfiler):
    """It skips the waits, so that they add no time, no calls and no hits."""

    def __init__(self, layout: Layout, waits: Waits) -> None:
        super().__init__(layout, CallStack())
        self._waits = waits
        self._wait_start: int | None = None

    def stepped(self, engine: Engine, steps: Steps, was_halted: bool) -> None:
        pc, sp = self._location(steps.pcs[0]), steps.sps[0]
        # The run stops wherever the kind of time changes, so all these steps are of one kind.
        if self._waits.kind != WORK:
            self._wait_start = pc if self._wait_start is None else self._wait_start
            self._paging = engine.ports.paging if engine.has_paging else None
            return
        if self._wait_start is not None:  # The idle routine may have returned meanwhile.
            self._transfer(self._wait_start, pc, sp, self.total)
            self._wait_start = None
        super().stepped(engine, steps, was_halted)
