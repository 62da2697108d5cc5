"""The 128K. SkoolKit's simulator pages its own banks, and Python sees one flat 64 KB."""

from zxbench.formats.locations import BANK_SIZE, BANKS, FIXED_BANKS, MEMORY_SIZE, PAGED, bank_of
from zxbench.machine.contended_engine import HALTED, PC, ContendedEngine
from zxbench.machine.engine import ROM_SIZE
from zxbench.machine.hardware import Hardware
from zxbench.machine.paging import BANK_BITS, BASIC_ROM, aliases_of, displayed_bank
from zxbench.machine.ports import Ports128
from zxbench.machine.scout import PagingScout, Scout


class _Banks:
    """A 128K's memory, in the shape that the simulator asks for.

    Banks 5 and 2 are parts of `flat`. Its ROM and its top 16 KB are copies of what is paged in.
    """

    def __init__(self, roms: bytes) -> None:
        spare = range(MEMORY_SIZE, MEMORY_SIZE + 7 * BANK_SIZE, BANK_SIZE)
        whole = memoryview(bytearray(spare.stop))
        self.flat, self.spare = whole[:MEMORY_SIZE], whole[MEMORY_SIZE:]
        unused = (whole[start : start + BANK_SIZE] for start in spare)
        fixed = {bank: self.flat[at : at + BANK_SIZE] for bank, at in FIXED_BANKS.items()}
        self.banks = [fixed[bank] if bank in fixed else next(unused) for bank in BANKS]
        self.roms = roms[:ROM_SIZE], roms[ROM_SIZE:]
        self.o7ffd = 0
        """What the simulator has paged in."""
        self._rom, self._top = self.flat[:ROM_SIZE], self.flat[PAGED.start :]
        self._as_shown = next(unused)
        """While a bank is seen twice, the top 16 KB before Python wrote to either copy."""
        self._rom[:] = self.roms[0]

    def __len__(self) -> int:
        return len(BANKS) * BANK_SIZE

    def convert(self) -> None:
        """The simulator insists on this."""

    def show_rom(self, paging: int) -> None:
        if (paging ^ self.o7ffd) & BASIC_ROM:
            self._rom[:] = self.roms[bool(paging & BASIC_ROM)]
        self.o7ffd = paging

    def show(self, paging: int) -> None:
        """Copy to `flat` what this pages in."""
        if paging != self.o7ffd:
            self.show_rom(paging)
        bank = paging & BANK_BITS
        self._top[:] = self.banks[bank]
        if bank in FIXED_BANKS:
            self._as_shown[:] = self._top

    def collect(self) -> None:
        """Take to its bank what Python has written to the top of `flat`."""
        bank = self.o7ffd & BANK_BITS
        if bank not in FIXED_BANKS:
            self.banks[bank][:] = self._top
            return
        if bytes(self._top) != bytes(self._as_shown):
            for offset, (now, then) in enumerate(zip(self._top, self._as_shown, strict=True)):
                if now != then:
                    self.banks[bank][offset] = now
        self.show(self.o7ffd)


class PagedEngine(ContendedEngine):
    ports: Ports128

    def __init__(self, hardware: Hardware) -> None:
        self._banks = _Banks(hardware.read_rom())
        self._saved_banks: bytes | None = None
        """A copy of those outside `flat`, which is good until another is paged in."""
        super().__init__(hardware)

    def is_at(self, stops: frozenset[int]) -> bool:
        state = self._state
        return not (stops.isdisjoint(aliases_of(self.ports.paging, state[PC])) or state[HALTED])

    @property
    def location(self) -> int:
        return aliases_of(self.ports.paging, self._state[PC])[0]

    @property
    def aliases(self) -> tuple[int, ...]:
        return aliases_of(self.ports.paging, self.pc)

    def view(self, paging: int) -> memoryview:
        top, rom = self.bank(paging & BANK_BITS), self._banks.roms[bool(paging & BASIC_ROM)]
        return memoryview(b"".join([rom, self.memory[ROM_SIZE : PAGED.start], top]))

    def bank(self, number: int) -> bytes:
        self._banks.collect()
        return bytes(self._banks.banks[number])

    def store(self, location: int, data: bytes) -> None:
        banks, usual, bank = self._banks, self._banks.o7ffd, bank_of(location)
        self._show(usual if bank is None else usual & ~BANK_BITS | bank)
        super().store(location, data)
        self._show(usual)
        banks.collect()

    def page(self, paging: int) -> None:
        self._show(paging)
        self.ports.paging = paging
        self._start_simulator(self._banks)  # Only a new one can be told what is paged in.

    def save_paged_out(self) -> bytes:
        """Its copy of the bank that is paged in may be old, since `memory` has that too."""
        if self._saved_banks is None or self.ports.paging & BANK_BITS in FIXED_BANKS:
            self._saved_banks = bytes(self._banks.spare)
        return self._saved_banks

    def restore_paged_out(self, banks: bytes) -> None:
        if banks is not self._saved_banks or self.ports.paging & BANK_BITS in FIXED_BANKS:
            self._banks.spare[:] = self._saved_banks = banks
        if self.ports.paging != self._banks.o7ffd:
            self._banks.show_rom(self.ports.paging)
            self._start_simulator(self._banks)
        self._banks.collect()

    def _show(self, paging: int) -> None:
        self._saved_banks = None
        self._banks.collect()
        self._banks.show(paging)

    def _switch_on(self, hardware: Hardware) -> Scout:
        self._start_simulator(self._banks)
        self.memory = self._banks.flat
        return PagingScout(hardware, self._banks.roms, self._banks.banks)

    def _peek(self, address: int) -> int:
        paging = self.ports.paging
        if address < ROM_SIZE:
            return self._banks.roms[bool(paging & BASIC_ROM)][address]
        if address in PAGED:
            return self._banks.banks[paging & BANK_BITS][address - PAGED.start]
        return self.memory[address]

    def displayed_screen(self) -> memoryview:
        return self._banks.banks[displayed_bank(self.ports.paging)]

    def _look_ahead(self, stops: frozenset[int], is_leaving: bool = False) -> None:
        if self.ports.paging & BANK_BITS in FIXED_BANKS:  # The scout reads the others from `flat`.
            self._banks.collect()
        ContendedEngine._look_ahead(self, stops, is_leaving)

    def _read_port(self, state: object, port: int) -> int:
        value = super()._read_port(state, port)
        if self.ports.is_paging(port):
            self.ports.paging, self._has_paged_by_reading, self._saved_banks = value, True, None
        return value

    def _simulate(self, until: int, stop: int) -> None:
        banks, ports, self._has_paged_by_reading = self._banks, self.ports, False
        banks.collect()
        try:
            ContendedEngine._simulate(self, until, stop)
        finally:
            banks.show(ports.paging)
            if ports.changed_paging_bits & BANK_BITS:
                self._saved_banks, ports.changed_paging_bits = None, 0
        if self._has_paged_by_reading:  # The scout has made that instruction run alone.
            self._start_simulator(banks)

    def _take_interrupt(self) -> bool:
        self._banks.collect()
        try:
            return super()._take_interrupt()
        finally:
            self._banks.show(self.ports.paging)
