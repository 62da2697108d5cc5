"""The machine as the latest call found it, kept at a cost that a short call can bear."""

from mmap import mmap

from zxbench.formats.image import Image
from zxbench.machine import Spectrum
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.registers import PC, SP
from zxbench.machine.spectrum import SavedState
from zxbench.program.diagnosis import Checkpoints


class CallStart:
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
