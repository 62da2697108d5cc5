"""The machine as the latest call found it, kept at a cost that a short call can bear."""

from zxbench.formats.image import Image
from zxbench.machine import Spectrum
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.registers import PC, SP
from zxbench.machine.spectrum import SavedState
from zxbench.program.diagnosis import Checkpoints


class CallStart:
    def __init__(self, spectrum: Spectrum) -> None:
        self._spectrum, self._ports = spectrum, spectrum.engine.ports
        self._ram = spectrum.memory[ROM_SIZE:]
        self._ram_then = memoryview(bytearray(self._ram))
        self._ports_then = self._ports.save()
        self._has_paging = spectrum.engine.has_paging
        self._registers: list[int] = []
        self._phase = 0
        self._base: SavedState | None = None

    def remember(self, registers: list[int], phase: int, base: SavedState | None) -> None:
        """After `begin_call`. `base` is the machine just before that, if it is known already."""
        if base is None:
            if self._has_paging or self._spectrum.has_input_waiting:
                base = self._spectrum.save()
            else:
                self._ram_then[:], self._ports_then = self._ram, self._ports.save()
        self._registers, self._phase, self._base = registers, phase, base

    def checkpoints(self, image: Image) -> Checkpoints:
        return Checkpoints(self.state(), self._phase, image)

    def state(self) -> SavedState:
        spectrum, registers = self._spectrum, list(self._registers)
        now = spectrum.save()
        if self._base is None:
            self._ram[:] = self._ram_then
            self._ports.restore(self._ports_then)
        else:
            spectrum.restore(self._base)
        registers[SP] = (registers[SP] + 2) % MEMORY_SIZE
        spectrum.begin_call(registers[PC], registers, None, self._phase)
        then = spectrum.save()
        spectrum.restore(now)
        return then
