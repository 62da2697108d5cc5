"""The 128K: SkoolKit's simulator, with the memory that is paged in kept as one flat 64 KB.

The simulator is given the flat memory's top 16 KB for every bank but 2 and 5. So its own paging
decides only contention and the mirroring of those two. It is stopped after each instruction that
pages, and the contents are then exchanged, which takes about a microsecond.
"""

import weakref
from functools import lru_cache
from typing import Any

from zxbench.formats.locations import BANK_SIZE, BANKS, MEMORY_SIZE, PAGED, address_of, bank_of
from zxbench.machine import rom
from zxbench.machine.engine import ROM_SIZE, EngineState, ParkingStops
from zxbench.machine.paging import (
    BANK_BITS,
    BASIC_ROM,
    FIXED_BANKS,
    LOCK,
    PAGING_PORT,
    Ports128,
    location_in,
)
from zxbench.machine.skoolkit_engine import ContendedEngine
from zxbench.machine.timing import Clock

_TOP = slice(PAGED.start, PAGED.stop)
_IN_BOTH_ROMS = frozenset([rom.RESET, rom.UNUSED])
_LEAP_FRAMES = 1 << 40
"""The simulator's clock is put forward by this much, which ends its run after the instruction."""


class _Slots:
    """The flat memory in the shape that the simulator asks of a 128K's."""

    def __init__(self, memory: memoryview) -> None:
        self.roms = memory[:ROM_SIZE], memory[:ROM_SIZE]
        starts = (FIXED_BANKS.get(bank, PAGED.start) for bank in BANKS)
        self.banks = [memory[start : start + BANK_SIZE] for start in starts]
        self.o7ffd = 0

    def __len__(self) -> int:
        return len(BANKS) * BANK_SIZE

    def convert(self) -> None: ...


class PagedEngine(ContendedEngine):
    ports: Ports128

    def __init__(self, clock: Clock, roms: bytes) -> None:
        self._roms = {0: roms[:ROM_SIZE], BASIC_ROM: roms[ROM_SIZE:]}
        self._shelf = (bytes(BANK_SIZE),) * len(BANKS)
        """Each bank as it was last paged out. One that is seen twice, as it was last settled."""
        self._paged = 0
        """The value of port 0x7FFD that `memory` and the simulator have caught up with."""
        self._leap = _LEAP_FRAMES * clock.frame
        super().__init__(clock)
        engine = weakref.proxy(self)
        self.ports.on_paging = lambda: engine._put_clock_forward(engine._leap)

    def is_at(self, stops: frozenset[int]) -> bool:
        return self.pc in _addresses(stops, self._paged) and not self.halted

    @property
    def location(self) -> int:
        return self.pc if self.pc in _IN_BOTH_ROMS else location_in(self._paged, self.pc)

    @property
    def aliases(self) -> tuple[int, ...]:
        return (self.location, self.pc) if self.pc in PAGED else (self.location,)

    def view(self, paging: int) -> memoryview:
        top = self.bank(paging & BANK_BITS)
        middle = self.memory[ROM_SIZE : PAGED.start]
        return memoryview(b"".join([self._roms[paging & BASIC_ROM], middle, top]))

    def bank(self, number: int) -> bytes:
        self._settle()
        is_in_view = number in FIXED_BANKS or number == self._paged & BANK_BITS
        return super().bank(number) if is_in_view else self._shelf[number]

    def store(self, location: int, data: bytes) -> None:
        usual, bank = self._paged, bank_of(location)
        self._exchange(usual if bank is None else usual & ~BANK_BITS | bank)
        super().store(location, data)
        self._exchange(usual)

    def page(self, paging: int) -> None:
        self._tell_simulator(paging)
        self._exchange(paging)
        self.ports.paging = paging

    def restore(self, state: EngineState) -> None:
        super().restore(state)
        if self.ports.paging != self._paged:
            self._tell_simulator(self.ports.paging)
            self._paged = self.ports.paging

    def _switch_on(self) -> None:
        self.memory = memoryview(bytearray(MEMORY_SIZE))
        self.memory[:ROM_SIZE] = self._roms[0]
        self._make_cpu(_Slots(self.memory))

    def _in_view(self, stops: frozenset[int]) -> frozenset[int]:
        return _addresses(stops, self._paged)

    def _save_cpu(self) -> Any:
        return super()._save_cpu(), self._shelf

    def _restore_cpu(self, state: Any) -> None:
        cpu, self._shelf = state
        super()._restore_cpu(cpu)

    def _cleared(self) -> int:
        self._settle()
        return super()._cleared()

    def _take_interrupt(self) -> bool:
        self._settle()
        try:
            return super()._take_interrupt()
        finally:
            self._refresh_mirror()

    def _simulate(
        self, stop: int, most_instructions: int, until: int, visited: set[int] | None = None
    ) -> None:
        self._settle()
        super()._simulate(stop, most_instructions, until, visited)
        self._refresh_mirror()
        if self.ports.paging != self._paged:
            self.now -= self._leap
            self._exchange(self.ports.paging)
            self._clear_until = 0
            # The ROMs page on their way from one stop to another, so they may have passed one.
            self._tracer.has_rom_written = True

    def _exchange(self, paging: int) -> None:
        """Make `memory` show what this value of the port selects."""
        self._settle()
        old, new = self._paged & BANK_BITS, paging & BANK_BITS
        if old != new:
            incoming = self.bank(new)
            self._shelve(old, bytes(self.memory[_TOP]))
            self._shelve(new, incoming)
            self.memory[_TOP] = incoming
        if (paging ^ self._paged) & BASIC_ROM:
            self.memory[:ROM_SIZE] = self._roms[paging & BASIC_ROM]
        self._paged = paging

    def _shelve(self, bank: int, data: bytes) -> None:
        self._shelf = (*self._shelf[:bank], data, *self._shelf[bank + 1 :])

    def _settle(self) -> None:
        """If a bank is seen twice, bring together what Python has written to either copy."""
        bank = self._paged & BANK_BITS
        if bank not in FIXED_BANKS:
            return
        top, settled = bytes(self.memory[_TOP]), self._shelf[bank]
        if top != settled:
            for offset, (now, then) in enumerate(zip(top, settled, strict=True)):
                if now != then:
                    self.memory[FIXED_BANKS[bank] + offset] = now
        self._refresh_mirror()

    def _refresh_mirror(self) -> None:
        bank = self._paged & BANK_BITS
        if bank in FIXED_BANKS:
            self.memory[_TOP] = data = super().bank(bank)
            self._shelve(bank, data)

    def _tell_simulator(self, paging: int) -> None:
        """It pages only by executing an OUT, and only a new one is unlocked."""
        cpu, ports = super()._save_cpu(), self.ports.save()
        if self._paged & LOCK:
            self._make_cpu(_Slots(self.memory))
        self.ports.paging = paging
        self._execute_out(PAGING_PORT, paging)
        super()._restore_cpu(cpu)
        self.ports.restore(ports)


def _addresses(stops: frozenset[int], paging: int) -> frozenset[int]:
    return _addresses_of_kind(stops, paging & (BANK_BITS | BASIC_ROM), type(stops))


@lru_cache(maxsize=64)
def _addresses_of_kind(stops: frozenset[int], paging: int, _kind: type) -> frozenset[int]:
    """The stops that are paged in, as plain addresses."""
    found = frozenset(
        address_of(stop)
        for stop in stops
        if stop in PAGED or stop in _IN_BOTH_ROMS or stop == location_in(paging, address_of(stop))
    )
    if not isinstance(stops, ParkingStops):
        return found
    parking = ParkingStops(found)
    parking.exit = stops.exit
    return parking
