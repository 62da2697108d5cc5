"""The contended engine. All that relies on SkoolKit's undocumented simulator is here."""

from collections.abc import Sequence
from types import SimpleNamespace

import skoolkit
from skoolkit import simutils

from zxbench.errors import MissingToolError
from zxbench.machine.engine import HALT, MEMORY_SIZE, Engine
from zxbench.machine.registers import Registers
from zxbench.machine.timing import INTERRUPT_LENGTH, STOCK_FRAME

# Where each field of Registers is kept: its high byte and its low byte, or all in one place.
_PLACES = (
    (simutils.B, simutils.C),
    (simutils.D, simutils.E),
    (simutils.H, simutils.L),
    (simutils.A, simutils.F),
    (None, simutils.PC),
    (None, simutils.SP),
    (simutils.IXh, simutils.IXl),
    (simutils.IYh, simutils.IYl),
    (simutils.xB, simutils.xC),
    (simutils.xD, simutils.xE),
    (simutils.xH, simutils.xL),
    (simutils.xA, simutils.xF),
    (simutils.I, simutils.R),
    (None, simutils.IFF),
    (None, simutils.IM),
)
_NOWHERE = -1
_LONGEST_INSTRUCTION = 23
"""In T-states, at the end of a frame, where nothing is contended."""


class ContendedEngine(Engine):
    def __init__(self) -> None:
        super().__init__(STOCK_FRAME)
        if skoolkit.CCMIOSimulator is None:
            raise MissingToolError(
                "contended timing needs SkoolKit's compiled simulator; "
                "install a C compiler, then reinstall skoolkit"
            )
        self._cpu = simutils.from_memory(skoolkit.CCMIOSimulator, bytearray(MEMORY_SIZE))
        self._state = memoryview(self._cpu.registers)
        self._previous_pc, self._is_waking = 0, False
        self._ports = ports = SimpleNamespace(border=7, values=b"")

        def write_port(_state: object, port: int, value: int, _offset: int) -> None:
            if port % 2 == 0:
                ports.border = value & 7

        ports.read_port = lambda _state, port: ports.values[port]
        ports.write_port = write_port
        self._cpu.set_tracer(ports)
        self.memory = memoryview(self._cpu.memory)

    @property
    def pc(self) -> int:
        return int(self._state[simutils.PC])

    @property
    def sp(self) -> int:
        return int(self._state[simutils.SP])

    @property
    def halted(self) -> bool:
        # The simulator leaves a HALT just before it takes the interrupt that ends it.
        return bool(self._state[simutils.HALT]) or self._is_waking

    def registers(self) -> Registers:
        state = self._state
        return Registers(
            *(state[low] + (0 if high is None else state[high] << 8) for high, low in _PLACES)
        )

    def set_registers(self, state: Sequence[int]) -> None:
        for (high, low), value in zip(_PLACES, state, strict=True):
            if high is None:
                self._state[low] = value
            else:
                self._state[high], self._state[low] = divmod(value, 256)
        self._state[simutils.HALT], self._previous_pc, self._is_waking = 0, 0, False

    def set_ports(self, values: bytes) -> None:
        self._ports.values = values

    def _run_undisturbed(self, until: int, stops: frozenset[int]) -> bool:
        if self.is_at(stops):
            return True
        # Whether the interrupt is taken depends on the instruction before it, so those are
        # stepped, as are the first after `begin`: see _run_instruction.
        until = min(until, self.next_interrupt - _LONGEST_INSTRUCTION)
        if not INTERRUPT_LENGTH <= self.now < until:
            self._run_instruction()
            return False
        # The simulator takes one stop, so go over the same stretch for each: the last run
        # ends at the earliest arrival. A HALT at a stop is one arrival, not one every 4 T.
        start = self.now, self.border, bytes(self._state), bytes(self.memory)
        for stop in (stops - {self.pc} if self.halted else stops) or [_NOWHERE]:
            self.now, self.border, self._state.cast("B")[:], self.memory[:] = start
            self._simulate(stop, 0, until)
            until = self.now
        return self.is_at(stops)

    def _run_instruction(self) -> None:
        self._previous_pc = self.pc
        is_halt = self.memory[self.pc] == HALT
        # At the top of the first frame the simulator's HALT would end for an interrupt that is
        # over for us. Nothing is contended there, so let it believe that it is a little later.
        skew = INTERRUPT_LENGTH if self.now < INTERRUPT_LENGTH else 0
        self.now += skew
        self._simulate(_NOWHERE, 1, 0)
        self.now -= skew
        self._is_waking = is_halt and not self._state[simutils.HALT]

    def _take_interrupt(self) -> bool:
        state = self._state
        state[simutils.T] = self.now
        if state[simutils.IFF]:
            self._cpu.accept_interrupt(self._cpu.registers, self._cpu.memory, self._previous_pc)
        taken = bool(state[simutils.T] > self.now)
        self.now, self._is_waking = state[simutils.T], False
        return taken

    def _simulate(self, stop: int, most_instructions: int, until: int) -> None:
        self._state[simutils.T], self._ports.border = self.now, self.border
        self._cpu.trace(self.pc, stop, most_instructions, until, False, *[None] * 5)
        self.now, self.border = self._state[simutils.T], self._ports.border
