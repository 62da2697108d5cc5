"""Runs ahead of the exact engine, to find the first stop or the first write that matters.

The scout is a second Z80, with breakpoints and a hook on writes but no contention. It starts from
the engine's state. Until the next interrupt both take the same path, and contention can only hold
the engine back. No count or result comes from the scout.
"""

import re
from collections.abc import Iterator, Sequence

from zxbench.formats.locations import BANK_SIZE, FIXED_BANKS, PAGED, address_of
from zxbench.machine import ula
from zxbench.machine.engine import (
    HALT,
    LONGEST_INSTRUCTION,
    MEMORY_SIZE,
    ROM_SIZE,
    Engine,
    GuardError,
)
from zxbench.machine.hardware import Hardware
from zxbench.machine.observers import NEVER
from zxbench.machine.paging import BANK_BITS, BASIC_ROM, aliases_of
from zxbench.machine.z80_engine import Z80Engine

NOWHERE = -1

_PORT_INSTRUCTION_SIZE = 2
_BURST = 10_000
"""A HALT does not end a burst, so they are kept short."""


class _PortAccessError(Exception):
    """Ends the scout's run at an IN or an OUT that it cannot see past."""

    def __init__(self, location: int, *, is_floating: bool = False) -> None:
        self.location, self.is_floating = location, is_floating


class Scout(Z80Engine):
    ends_at_paging = False
    needs_floating_bus = False
    """The last forecast ended at once, for lack of the floating bus's value."""

    _start = _surely_before = 0
    """Where the engine is, and the time until which it is sure to run undisturbed."""
    _bus_values: Iterator[int] = iter(())
    _is_one_instruction = False

    def forecast(
        self,
        engine: Engine,
        until: int,
        stops: frozenset[int],
        is_leaving: bool,
        bus_values: Sequence[int] = (),
    ) -> tuple[int, int]:
        """A time and a location, before both of which the engine may run freely.

        That holds until it takes an interrupt. The watcher has been shown the writes on the way.
        If the engine `is_leaving` a stop, its next instruction runs whatever the stops are.
        """
        self._copy(engine)
        self._bus_values, self.needs_floating_bus = iter(bus_values), False
        self._surely_before = due = engine.next_interrupt
        end = due + self._interrupt_length
        if until < end:
            self._surely_before, end = min(until, due), until
        may_pass = engine.may_pass
        passed: set[int] = set()
        try:
            if is_leaving:
                self._run_instruction()
            while self.now < end:
                burst_end = self.now + _BURST
                is_at_stop = self._run_undisturbed(end if end < burst_end else burst_end, stops)
                if (
                    is_at_stop
                    and may_pass
                    and self.memory[pc := self.pc] != HALT
                    and may_pass(self)
                ):
                    passed.add(pc)
                    self._run_instruction()
                elif is_at_stop or self.halted:
                    location = self.location
                    break
            else:
                return self.now, NOWHERE
        except GuardError:
            return self.now - LONGEST_INSTRUCTION, NOWHERE
        except _PortAccessError as access:
            location, is_leaving = access.location, False
            self.needs_floating_bus = access.is_floating and location == engine.location
        if (is_leaving or location != engine.location) and location % MEMORY_SIZE not in passed:
            return NEVER, location
        # This time through that instruction may not be the one that matters.
        return 0 if self.halted else self.now - LONGEST_INSTRUCTION, NOWHERE

    def show_writes(self, engine: Engine) -> None:
        """Show the watcher what the engine's next instruction is going to write."""
        self._copy(engine)
        self._is_one_instruction, self._surely_before = True, NEVER
        try:
            self._run_instruction()
        finally:
            self._is_one_instruction = False

    def _copy(self, engine: Engine) -> None:
        self.memory[:] = engine.memory
        self.ports.restore(engine.ports.save())
        self.set_registers(engine.registers())
        self.now = self._start = engine.now
        self.watcher = engine.watcher

    def _show_write(self, address: int) -> None:
        """The watcher must not note a write that the engine may never get to."""
        assert self.watcher
        write = address, self.pc, self.sp, self.ports.paging
        if ula.latest_end(self._start, self._time - self._start) < self._surely_before:
            self.watcher.note(*write)
        elif self.watcher.is_relevant(*write):
            raise GuardError

    def _floating_bus(self, port: int) -> int:
        if self._is_one_instruction:
            return 0xFF  # Where it writes does not depend on what it reads.
        if (value := next(self._bus_values, None)) is None:
            raise _PortAccessError(self._port_instruction, is_floating=True)
        return value

    @property
    def _port_instruction(self) -> int:
        """The location of the IN or the OUT that is running."""
        return (self.pc - _PORT_INSTRUCTION_SIZE) % MEMORY_SIZE


class PagingScout(Scout):
    """The scout of a 128K. It pages by copying, and leaves the engine's banks as they are."""

    def __init__(
        self, hardware: Hardware, roms: Sequence[bytes], banks: Sequence[memoryview]
    ) -> None:
        super().__init__(hardware)
        self._roms, self._banks, self._rom = roms, banks, self.memory[:ROM_SIZE]
        self._paged_out: dict[int, bytes] = {}
        self._mirror: int | None = None
        """The address of the bank that is also at 0xC000, if one is. Every write is then marked."""
        self._marks = bytearray(MEMORY_SIZE)
        """The watcher's own."""
        self._muted: list[int] = []
        """Breakpoints that are for another bank or ROM than is paged in."""
        self._locations: frozenset[int] = frozenset()
        self._addresses = self._locations

    @property
    def location(self) -> int:
        return aliases_of(self.ports.paging, self.pc)[0]

    @property
    def aliases(self) -> tuple[int, ...]:
        return aliases_of(self.ports.paging, self.pc)

    def mark_writes(self, addresses: range, marked: bool) -> None:
        self._marks[addresses.start : addresses.stop] = bytes([marked]) * len(addresses)
        if self._mirror is None:
            super().mark_writes(addresses, marked)

    def _copy(self, engine: Engine) -> None:
        bank = self.ports.paging & BANK_BITS
        Scout._copy(self, engine)
        self._paged_out.clear()
        if self._muted or self.ports.paging & BANK_BITS != bank:
            self._follow_paging()

    def _run_undisturbed(self, until: int, stops: frozenset[int]) -> bool:
        if stops is not self._locations:
            self._locations, self._addresses = stops, frozenset(map(address_of, stops))
        if not Z80Engine._run_undisturbed(self, until, self._addresses):
            return False
        if not stops.isdisjoint(aliases_of(self.ports.paging, self.pc)):
            return True
        self._cpu.clear_breakpoint(self.pc)
        self._muted.append(self.pc)
        return False

    def _read_port(self, port: int) -> int:
        if self.ports.is_paging(port) and not self._is_one_instruction:
            raise _PortAccessError(self._port_instruction)
        return Z80Engine._read_port(self, port)

    def _write_port(self, port: int, value: int) -> None:
        ports, before = self.ports, self.ports.paging
        ports.write(port, value)
        if not (changed := ports.paging ^ before):
            return
        if self.ends_at_paging and not self._is_one_instruction:
            ports.paging = before
            raise _PortAccessError(self._port_instruction)
        if changed & BASIC_ROM:
            self._rom[:] = self._roms[bool(value & BASIC_ROM)]
        if changed & BANK_BITS:
            self._exchange((value ^ changed) & BANK_BITS, value & BANK_BITS)
        if changed & BANK_BITS or self._muted:  # 128 BASIC changes only the ROM, and all the time.
            self._follow_paging()

    def _write_memory(self, address: int, value: int) -> None:
        if self._mirror is None or self._marks[address] or address < ROM_SIZE:
            Z80Engine._write_memory(self, address, value)
        else:
            self.memory[address] = value
        if self._mirror and address - address % BANK_SIZE in (self._mirror, PAGED.start):
            self.memory[address ^ self._mirror ^ PAGED.start] = value

    def _exchange(self, old: int, new: int) -> None:
        top = self.memory[PAGED.start :]
        self._paged_out[old] = bytes(top)
        if low := FIXED_BANKS.get(new):
            top[:] = self.memory[low : low + BANK_SIZE]
        else:
            top[:] = self._paged_out.get(new, self._banks[new])

    def _follow_paging(self) -> None:
        while self._muted:
            if (address := self._muted.pop()) in self._stops:
                self._cpu.set_breakpoint(address)
        old, self._mirror = self._mirror, FIXED_BANKS.get(self.ports.paging & BANK_BITS)
        if self._mirror and not old:
            Z80Engine.mark_writes(self, range(ROM_SIZE, MEMORY_SIZE), True)
        elif old and not self._mirror:
            for unmarked in re.compile(b"\0+").finditer(self._marks, ROM_SIZE):
                Z80Engine.mark_writes(self, range(*unmarked.span()), False)

    @property
    def _port_instruction(self) -> int:
        return aliases_of(self.ports.paging, (self.pc - _PORT_INSTRUCTION_SIZE) % MEMORY_SIZE)[0]
