"""Plays one pass again, to see what it did. Runs are repeatable, so it does just the same."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from zxbench.formats.image import Image
from zxbench.machine import Spectrum
from zxbench.machine.engine import Engine, Steps
from zxbench.observe.frames.waits import WORK, Checkpoint, Waits
from zxbench.observe.profile import Profile
from zxbench.observe.profile.machine_code import CodeProfiler


class Replayer:
    def __init__(
        self,
        spectrum: Spectrum,
        image: Image,
        waits: Waits,
        starts: Mapping[int, Checkpoint],
        lengths: Sequence[int],
    ) -> None:
        """`starts` has the first pass and any others. `lengths` are whole passes, in T-states."""
        self._spectrum, self._image, self._waits = spectrum, image, waits
        self._starts, self._lengths = starts, lengths

    def profile(self, index: int) -> Profile:
        profiler, profile = _WorkProfiler(self._image, self._waits), Profile(contended=True)
        with self._at_start_of(index) as spectrum:
            with spectrum.observing(profiler):
                spectrum.run(limit=self._lengths[index])
            profiler.fill(profile, spectrum)
        return profile

    def screen_png(self, index: int, scale: int) -> bytes:
        with self._at_start_of(index) as spectrum:
            spectrum.run(limit=self._lengths[index])
            return spectrum.screen_png(scale)

    @contextmanager
    def _at_start_of(self, index: int) -> Iterator[Spectrum]:
        spectrum, present = self._spectrum, self._spectrum.save()
        nearest = max(kept for kept in self._starts if kept <= index)
        try:
            with spectrum.off_the_record(), spectrum.observing(self._waits):
                self._waits.go_back(self._starts[nearest])
                if nearest < index:
                    spectrum.run(limit=sum(self._lengths[nearest:index]))
                yield spectrum
        finally:
            spectrum.restore(present)


class _WorkProfiler(CodeProfiler):
    """It skips the waits, so that they add no time, no calls and no hits."""

    def __init__(self, image: Image, waits: Waits) -> None:
        super().__init__(image)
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
            self._turn(self._wait_start, pc, sp, self.total)
            self._wait_start = None
        super().stepped(engine, steps, was_halted)
