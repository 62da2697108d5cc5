"""What the Spectrum needs of a CPU, and the frame interrupt, which is the same for any."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from zxbench.machine.registers import Registers
from zxbench.machine.timing import INTERRUPT_LENGTH

ROM_SIZE = 0x4000
MEMORY_SIZE = 0x10000
CONTENDED_RAM = range(0x4000, 0x8000)
HALT = 0x76


class Engine(ABC):
    """A Z80 with 64 KB of memory, of which it cannot write the first 16."""

    memory: memoryview
    border = 7

    def __init__(self, frame: int) -> None:
        self.frame = frame
        self.now = 0
        """T-states since the top of the frame in which `begin` was called."""
        self.next_interrupt = frame
        self.interrupts = 0
        """How many were taken since `begin`."""

    def begin(self, state: Sequence[int], now: int = 0) -> None:
        """Start afresh from these registers. The current frame's interrupt is over."""
        self.set_registers(state)
        self.now = now
        self.next_interrupt = self.frame
        self.interrupts = 0

    def run(self, until: int, stops: frozenset[int]) -> bool:
        """Run until the time, or until the next instruction is at a stop: then return True."""
        while self.now < until:
            if self.now < self.next_interrupt:
                end = until if until < self.next_interrupt else self.next_interrupt
                if self._run_undisturbed(end, stops):
                    return True
            elif self.now >= self.next_interrupt + INTERRUPT_LENGTH:
                self.next_interrupt += self.frame
                if self.is_stuck:
                    return False
            elif self.is_at(stops):
                return True
            else:
                self.step()
        return self.is_at(stops)

    def step(self) -> bool:
        """Take the interrupt if it is due, or else run one instruction and return True."""
        late = self.now - self.next_interrupt
        if late >= INTERRUPT_LENGTH:
            self.next_interrupt += self.frame
        elif late >= 0 and self._take_interrupt():
            self.interrupts += 1
            return False
        self._run_instruction()
        return True

    def is_at(self, stops: frozenset[int]) -> bool:
        return self.pc in stops and not self.halted

    @property
    def is_stuck(self) -> bool:
        """Halted with interrupts disabled. `run` gives up at the end of such a frame."""
        return self.halted and not self.registers().iff

    @property
    @abstractmethod
    def pc(self) -> int:
        """The next instruction's address, or that of the HALT while halted."""

    @property
    @abstractmethod
    def sp(self) -> int: ...

    @property
    @abstractmethod
    def halted(self) -> bool: ...

    @abstractmethod
    def registers(self) -> Registers: ...

    @abstractmethod
    def set_registers(self, state: Sequence[int]) -> None:
        """Set all of them, in the order of Registers, and forget any HALT, EI or prefix."""

    @abstractmethod
    def set_ports(self, values: bytes) -> None:
        """Say what each of the 65,536 ports reads."""

    @abstractmethod
    def _run_undisturbed(self, until: int, stops: frozenset[int]) -> bool:
        """Run whole instructions towards `until` with no interrupt; True at a stop."""

    @abstractmethod
    def _run_instruction(self) -> None: ...

    @abstractmethod
    def _take_interrupt(self) -> bool:
        """Start the interrupt, unless the CPU refuses it now."""
