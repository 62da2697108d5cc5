"""The saved states from which part of a run is repeated, to explain a fault."""

from collections import deque
from collections.abc import Iterator
from mmap import mmap
from typing import NamedTuple

from zxbench.formats.image import Image
from zxbench.machine import Spectrum
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE, Engine
from zxbench.machine.registers import PC, SP
from zxbench.machine.spectrum import SavedState
from zxbench.program.places import is_programs_code

STEPPED_TSTATES = 2_000
"""How much of the end of a failed run is repeated an instruction at a time."""


class _Checkpoint(NamedTuple):
    time: int
    state: SavedState


class Checkpoints:
    """The start of a run, and the latest states in which it was seen in its own code.

    A program that loses its way does so after those, or else soon after it starts.
    """

    def __init__(self, start: SavedState, time: int, image: Image) -> None:
        self._image = image
        self._start = _Checkpoint(time, start)
        self._latest: deque[_Checkpoint] = deque(maxlen=2)
        self._first_offer: int | None = None

    def offer(self, engine: Engine, state: SavedState) -> None:
        if engine.now == self._start.time:
            return
        self._first_offer = self._first_offer or engine.now
        if is_programs_code(self._image, engine.location) and not engine.is_stuck:
            self._latest.append(_Checkpoint(engine.now, state))

    def earliest_of_latest(self) -> _Checkpoint:
        """A checkpoint far enough back to show the calls that led up to the end."""
        return self._latest[0] if len(self._latest) > 1 else self._start

    def before(self, time: int) -> _Checkpoint:
        return max((self._start, *(one for one in self._latest if one.time <= time)))

    def stretches(self, end: int) -> Iterator[tuple[SavedState, int]]:
        """Where to look for the cause: each state, and the time until which to run it."""
        last = self.before(end - STEPPED_TSTATES)
        if last is not self._start and self._first_offer:
            yield self._start.state, self._first_offer
        yield last.state, end


class CallStart:
    """The machine as the latest call found it, kept at a cost that a short call can bear."""

    def __init__(self, spectrum: Spectrum) -> None:
        self._spectrum, self._engine = spectrum, spectrum.engine
        self._ram = spectrum.memory[ROM_SIZE:]
        # A bytearray tends to lie a few bytes past the RAM's own place in a page, and some
        # processors then take ten times as long to copy one to the other.
        self._ram_then = memoryview(mmap(-1, len(self._ram)))
        self._ports_then, self._banks_then = self._engine.ports.save(), b""
        self._registers: list[int] = []
        self._phase = 0
        self._base: SavedState | None = None

    def remember(self, registers: list[int], phase: int, base: SavedState | None) -> None:
        """After `begin_call`. `base` is the machine just before that, if it is known already."""
        if base is None:
            if self._spectrum.has_input_waiting:
                base = self._spectrum.save()
            else:
                engine, self._ram_then[:] = self._engine, self._ram
                self._ports_then, self._banks_then = engine.ports.save(), engine.save_paged_out()
        self._registers, self._phase, self._base = registers, phase, base

    def checkpoints(self, image: Image) -> Checkpoints:
        return Checkpoints(self.state(), self._phase, image)

    def state(self) -> SavedState:
        spectrum, registers = self._spectrum, list(self._registers)
        now = spectrum.save()
        if self._base is None:
            self._ram[:] = self._ram_then
            self._engine.ports.restore(self._ports_then)
            self._engine.restore_paged_out(self._banks_then)
        else:
            spectrum.restore(self._base)
        registers[SP] = (registers[SP] + 2) % MEMORY_SIZE
        spectrum.begin_call(registers[PC], registers, None, self._phase)
        then = spectrum.save()
        spectrum.restore(now)
        return then
