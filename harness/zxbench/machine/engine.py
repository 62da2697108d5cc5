"""What the Spectrum needs of a CPU, and the frame interrupt, which is the same for any."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from typing import Any, Protocol

from zxbench.formats.image import BANK_SIZE
from zxbench.formats.image import MEMORY_SIZE as MEMORY_SIZE
from zxbench.machine.paging import FIXED_BANKS, Ports128
from zxbench.machine.ports import Ports
from zxbench.machine.registers import Registers
from zxbench.machine.timing import Clock

ROM_SIZE = BANK_SIZE
HALT = 0x76
LONGEST_INSTRUCTION = 23
"""In T-states, where nothing is contended."""

EngineState = tuple[Any, ...]
"""All of an engine, in a form that only its own kind can read."""
TimedWrite = tuple[int, int, int, int]
"""An OUT: the time at which its output cycle ends, its own location, the port and the value."""


class WriteWatcher(Protocol):
    """It is shown a write with PC, and with SP as it was before any push."""

    def is_notable(self, address: int, pc: int, sp: int) -> bool:
        """Whether `note` would do anything. Asking changes nothing."""

    def note(self, address: int, pc: int, sp: int) -> None:
        """An exception ends the run after this instruction."""


class ParkingStops(frozenset[int]):
    """Stops in the ROM, for an engine that can watch only one address cheaply.

    A CPU that comes to any of them but `exit` either has nothing to stop for, or writes to a port
    from the ROM, or is still in the ROM at the next interrupt.
    """

    exit: int


class Engine(ABC):
    """A Z80 with 64 KB of memory, of which it cannot write the first 16.

    Every engine does all of this, so that no guard or observer depends on which one is in use.
    A stop is a location: see `image.locations`.
    """

    memory: memoryview
    """As the Z80 sees it now. It stays the same object, whatever is paged in."""

    def __init__(self, clock: Clock) -> None:
        self.frame, self._interrupt_length = clock.frame, clock.model.interrupt_length
        self.ports = Ports128() if clock.model.has_paging else Ports()
        self.has_paging = clock.model.has_paging
        self.now = 0
        """T-states since the top of the frame in which `begin` was called."""
        self.next_interrupt = self.frame
        self.interrupts = 0
        """How many were taken since `begin`."""
        self.watcher: WriteWatcher | None = None
        """It is shown the writes to the addresses of `mark_writes`, and maybe others."""

    def begin(self, state: Sequence[int], now: int = 0) -> None:
        """Start afresh from these registers. The current frame's interrupt is over."""
        self.set_registers(state)
        self.now = now
        self.next_interrupt = self.frame
        self.interrupts = 0

    def save(self) -> EngineState:
        return self._save_cpu(), self.ports.save(), self.now, self.next_interrupt, self.interrupts

    def restore(self, state: EngineState) -> None:
        cpu, ports, self.now, self.next_interrupt, self.interrupts = state
        self._restore_cpu(cpu)
        self.ports.restore(ports)

    def run(self, until: int, stops: frozenset[int]) -> bool:
        """Run until the time, or until the next instruction is at a stop: then return True."""
        while self.now < until:
            if self.now < self.next_interrupt:
                end = until if until < self.next_interrupt else self.next_interrupt
                if self._run_undisturbed(end, stops):
                    return True
            elif self.now >= self.next_interrupt + self._interrupt_length:
                self.next_interrupt += self.frame
                if self.is_stuck:
                    return False
            elif self.is_at(stops):
                return True
            elif self._take_interrupt():
                self.interrupts += 1
            else:
                self._run_instruction()
        return self.is_at(stops)

    def take_due_interrupt(self) -> bool:
        """Start the interrupt, if it comes before the next instruction."""
        late = self.now - self.next_interrupt
        if late >= self._interrupt_length:
            self.next_interrupt += self.frame
        elif late >= 0 and self._take_interrupt():
            self.interrupts += 1
            return True
        return False

    def run_instruction(self) -> None:
        """One instruction, once `take_due_interrupt` has said no."""
        self._run_instruction()

    def is_at(self, stops: frozenset[int]) -> bool:
        return self.pc in stops and not self.halted

    @property
    def location(self) -> int:
        """PC, with the bank or the ROM that it is in."""
        return self.pc

    @property
    def aliases(self) -> tuple[int, ...]:
        """Every location that stands for PC."""
        return (self.pc,)

    def view(self, paging: int) -> memoryview:
        """For reading, the 64 KB as they would be with this written to port 0x7FFD."""
        return self.memory

    def bank(self, number: int) -> bytes:
        start = FIXED_BANKS.get(number, MEMORY_SIZE - BANK_SIZE)
        return bytes(self.memory[start : start + BANK_SIZE])

    def store(self, location: int, data: bytes) -> None:
        """Write to RAM, whether or not the bank is paged in."""
        address = location % MEMORY_SIZE
        self.memory[address : address + len(data)] = data

    def page(self, paging: int) -> None:  # noqa: B027
        """Set port 0x7FFD, even if it is locked. A machine that has none is left as it is."""

    @property
    def is_stuck(self) -> bool:
        """Halted with interrupts disabled. `run` gives up at the end of such a frame."""
        return self.halted and not self.registers().iff

    @property
    def position(self) -> int:
        """PC + 65536 * SP, as `trace` gives them."""
        return self.pc | self.sp << 16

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
        """Set all of them, in the order of Registers, and forget MEMPTR and any HALT or EI."""

    @abstractmethod
    def mark_writes(self, addresses: range, marked: bool) -> None:
        """Say whether the watcher must see writes to these addresses. The ROM's always are."""

    @abstractmethod
    def start_port_log(self) -> list[TimedWrite]:
        """A list that gains each OUT once, until `end_port_log`. All who ask get the same list."""

    @abstractmethod
    def end_port_log(self) -> None: ...

    @abstractmethod
    def trace(self, until: int, stops: frozenset[int]) -> "tuple[array[int], array[int]]":
        """Run towards `until`, short of any interrupt or stop, a step at a time.

        Gives the `position` after each step, and the T-states since the call.
        A prefix may be a step of its own. A HALT is one step, however long it lasts.
        A step that pages is the last.
        """

    @abstractmethod
    def _save_cpu(self) -> Any:
        """With its memory."""

    @abstractmethod
    def _restore_cpu(self, state: Any) -> None: ...

    @abstractmethod
    def _run_undisturbed(self, until: int, stops: frozenset[int]) -> bool:
        """Run whole instructions towards `until` with no interrupt; True at a stop."""

    @abstractmethod
    def _run_instruction(self) -> None: ...

    @abstractmethod
    def _take_interrupt(self) -> bool:
        """Start the interrupt, unless the CPU refuses it now."""
