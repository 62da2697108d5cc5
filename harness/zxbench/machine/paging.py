"""What port 0x7FFD selects on a 128K, and the ports of that machine."""

from collections.abc import Callable

from zxbench.formats.locations import BANK_SIZE, EDITOR_ROM, PAGED, located
from zxbench.machine.ports import Ports, PortState

PAGING_PORT = 0x7FFD
BANK_BITS, SECOND_SCREEN, BASIC_ROM, LOCK = 0x07, 0x08, 0x10, 0x20
AS_48K = BASIC_ROM | LOCK
"""How a 128K is left by 48 BASIC."""
FIXED_BANKS = {5: 0x4000, 2: 0x8000}
"""These stay at their addresses, and so are seen twice while they are also at 0xC000."""
SECOND_SCREEN_BANK = 7

_PAGING_LINES, AY_LINES = 0x8002, 0xC002
AY_SELECT, AY_DATA = 0xC000, 0x8000
_AY_BITS = bytes.fromhex("ff0fff0fff0f1fff1f1f1fffff0fffff")
"""The bits that each of the sound chip's registers has."""
_AY_MIXER, _AY_PORT_A, _AY_PORT_B = 7, 14, 15
_A_IS_OUTPUT, _B_IS_OUTPUT = 0x40, 0x80
_IDLE_SOCKETS = 0xBF
"""What port A reads with no keypad or serial lead."""


def page_offsets(paging: int) -> tuple[int, int, int, int]:
    """For each 16 KB, what must be added to an address to make its location."""
    top = located(PAGED.start, paging & BANK_BITS) - PAGED.start
    return 0 if paging & BASIC_ROM else EDITOR_ROM, 0, 0, top


def location_in(paging: int, address: int) -> int:
    return address + page_offsets(paging)[address // BANK_SIZE]


class Ports128(Ports):
    """The ULA, the paging latch and the registers of the AY sound chip."""

    def __init__(self) -> None:
        super().__init__()
        self.paging = 0
        self.ay_selected, self.ay_registers = 0, bytes(len(_AY_BITS))
        self.on_paging: Callable[[], None] | None = None
        """Called in the middle of the instruction that changes `paging`."""

    def read(self, port: int) -> int:
        if port & AY_LINES != AY_SELECT or port % 2 == 0:
            return super().read(port)
        value, mixer = self.ay_registers[self.ay_selected], self.ay_registers[_AY_MIXER]
        if self.ay_selected == _AY_PORT_A:
            return _IDLE_SOCKETS & value if mixer & _A_IS_OUTPUT else _IDLE_SOCKETS
        if self.ay_selected == _AY_PORT_B and not mixer & _B_IS_OUTPUT:
            return 0xFF
        return value

    def write(self, port: int, value: int) -> None:
        if port % 2 == 0:
            super().write(port, value)
        if port & AY_LINES == AY_SELECT:
            self.ay_selected = value % len(_AY_BITS)
        elif port & AY_LINES == AY_DATA:
            registers = bytearray(self.ay_registers)
            registers[self.ay_selected] = value & _AY_BITS[self.ay_selected]
            self.ay_registers = bytes(registers)
        elif not port & _PAGING_LINES and not self.paging & LOCK and value != self.paging:
            self.paging = value
            if self.on_paging:
                self.on_paging()

    def save(self) -> PortState:
        return super().save(), self.paging, self.ay_selected, self.ay_registers

    def restore(self, state: PortState) -> None:
        ula, self.paging, self.ay_selected, self.ay_registers = state
        super().restore(ula)
