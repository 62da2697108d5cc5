"""What the Spectrum needs of a CPU, and the frame interrupt, which is the same for any."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, Protocol

from zxbench.formats.locations import BANK_SIZE, FIXED_BANKS
from zxbench.formats.locations import MEMORY_SIZE as MEMORY_SIZE
from zxbench.machine import ula
from zxbench.machine.hardware import Hardware
from zxbench.machine.ports import Ports, Ports128
from zxbench.machine.registers import Registers

ROM_SIZE = BANK_SIZE
HALT, EI = 0x76, 0xFB
LONGEST_INSTRUCTION = 23
"""In T-states, where nothing is contended."""

EngineState = tuple[Any, ...]
"""All of an engine, in a form that only its own kind can read."""
TimedWrite = tuple[int, int, int, int]
"""An OUT: the time at which its output cycle ends, its own location, the port and the value."""


class Steps(NamedTuple):
    """PC, SP and the time, before some instructions and after each. The time has any origin."""

    pcs: Sequence[int]
    sps: Sequence[int]
    times: Sequence[int]


class GuardError(Exception):
    """A watcher or an observer raises this to end the run. Its text, if any, is the fault.

    A write that a watcher refuses is still made.
    """


ReadCheck = Callable[[int, int], None]
"""It is given an address and port 0x7FFD, and does nothing but raise GuardError or not."""


class WriteWatcher(Protocol):
    """It is shown a write with PC, with SP as it was before any push, and with port 0x7FFD."""

    def is_relevant(self, address: int, pc: int, sp: int, paging: int) -> bool:
        """Whether `note` would do anything. Asking changes nothing."""

    def note(self, address: int, pc: int, sp: int, paging: int) -> None:
        """It may be shown a write more than once, and before the engine has made it."""


class Engine(ABC):
    """A Z80 with 64 KB of memory, of which it cannot write the first 16.

    Every engine does all of this, so that no guard or observer depends on which one is in use.
    A stop is a location: see `formats.locations`.
    """

    memory: memoryview
    """As the Z80 sees it now. It stays the same object, whatever is paged in."""

    def __init__(self, hardware: Hardware) -> None:
        self.model, self.frame = hardware.model, hardware.clock.frame
        self.has_paging, self._interrupt_length = self.model.has_paging, self.model.interrupt_length
        kind = Ports128 if self.has_paging else Ports
        self.ports = kind(has_kempston=bool(hardware.kempston))
        self._port_log: list[TimedWrite] | None = None
        self.now = 0
        """T-states since the top of the frame in which `begin` was called."""
        self.next_interrupt = self.frame
        self.interrupts = 0
        """How many were taken since `begin`."""
        self._tops: tuple[EngineState, ...] = ()
        """The state just after the interrupt of each of the last two frames."""
        self.watcher: WriteWatcher | None = None
        """It is shown the writes to the addresses of `mark_writes`, and maybe others."""
        self.may_pass: Callable[[Engine], bool] | None = None
        """Given this engine or a scout at a stop, it says whether the stop can be skipped."""

    def begin(self, state: Sequence[int], now: int = 0) -> None:
        """Start afresh from these registers. The current frame's interrupt is over."""
        self.set_registers(state)
        self.now = now
        self.next_interrupt = self.frame
        self.interrupts, self._tops = 0, ()

    def save(self) -> EngineState:
        clock = self.now, self.next_interrupt, self.interrupts
        return self._save_cpu(), self.ports.save(), self.save_paged_out(), *clock, self._tops

    def restore(self, state: EngineState) -> None:
        cpu, ports, banks, self.now, self.next_interrupt, self.interrupts, self._tops = state
        self._restore_cpu(cpu)
        self.ports.restore(ports)
        self.restore_paged_out(banks)

    def save_paged_out(self) -> bytes:
        """The RAM that `memory` does not show."""
        return b""

    def restore_paged_out(self, banks: bytes) -> None:  # noqa: B027
        """Once `memory` and the ports have been restored."""

    def run(self, until: int, stops: frozenset[int]) -> bool:
        """Run until the time, or until the next instruction is at a stop: then return True."""
        while self.now < until:
            if self.now < self.next_interrupt:
                end = until if until < self.next_interrupt else self.next_interrupt
                if self._run_undisturbed(end, stops):
                    return True
            elif self.now >= self.next_interrupt + self._interrupt_length:
                self._begin_frame()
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
            self._begin_frame()
        elif late >= 0 and self._take_interrupt():
            self.interrupts += 1
            return True
        return False

    def run_instruction(self) -> None:
        """One instruction, once `take_due_interrupt` has said no."""
        self._run_instruction()

    def run_past_stop(self, until: int, stops: frozenset[int]) -> bool:
        """`run_instruction`, and then `run`."""
        self.run_instruction()
        return self.run(until, stops)

    def run_unwatched(self, until: int) -> None:
        """Go over part of a frame again, with no stops and no interrupt."""
        while self.now < until:
            self._run_undisturbed(until, frozenset())

    @contextmanager
    def looking_back(self, state: EngineState) -> Iterator[None]:
        """Go back to a state, unseen by the watcher and the port log, and then to the present."""
        present, usual = self.save(), (self.watcher, self._port_log, self.may_pass)
        self.watcher = self._port_log = self.may_pass = None
        try:
            self.restore(state)
            yield
        finally:
            self.restore(present)
            self.watcher, self._port_log, self.may_pass = usual

    def top_of_last_frame(self) -> EngineState | None:
        """Where the latest frame began that the beam has finished, if one has since `begin`."""
        if self.frame != self.model.frame:
            return None
        is_finished = self.now >= self.next_interrupt - self.frame + ula.last_visible(self.model)
        return next(reversed(self._tops if is_finished else self._tops[:-1]), None)

    def _begin_frame(self) -> None:
        self.next_interrupt += self.frame
        latest, self._tops = self._tops[-1:], ()
        self._tops = (*latest, self.save())

    def displayed_screen(self) -> memoryview:
        """From the first byte of the screen that the ULA is showing."""
        return self.memory[ROM_SIZE:]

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

    def start_port_log(self) -> list[TimedWrite]:
        """A list that gains each OUT once, until `end_port_log`. All who ask get the same list."""
        if self._port_log is None:
            self._port_log = []
        return self._port_log

    def end_port_log(self) -> None:
        self._port_log = None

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
    def set_iff2(self) -> None:
        """Leave interrupts disabled as an NMI does, so that RETN enables them again."""

    @abstractmethod
    def mark_writes(self, addresses: range, marked: bool) -> None:
        """Say whether the watcher must see writes to these addresses. The ROM's always are."""

    @abstractmethod
    def mark_reads(self, addresses: range, check: ReadCheck) -> None:
        """While there is a watcher, have the latest check see reads of all marked addresses."""

    @abstractmethod
    def listen_for_contention(self) -> None:
        """Start `may_have_met_contention` afresh."""

    @property
    @abstractmethod
    def may_have_met_contention(self) -> bool:
        """False only if the ULA could not have delayed what has run since, whenever it started."""

    @abstractmethod
    def trace(self, until: int, stops: frozenset[int]) -> Steps:
        """Run towards `until`, short of any interrupt or stop, and record each step.

        A prefix may be a step of its own. A HALT is one step, however long it lasts.
        A step that pages is the last.
        """

    @abstractmethod
    def _save_cpu(self) -> Any:
        """The registers and all the memory."""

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


def weakly(method: Any) -> Callable[..., Any]:
    """A method for an emulator to call back, which does not keep the engine alive."""
    return partial(method.__func__, weakref.proxy(method.__self__))
