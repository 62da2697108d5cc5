"""What port 0x7FFD selects on a 128K."""

from functools import lru_cache

from zxbench.formats.locations import BANK_SIZE, EDITOR_ROM, PAGED, located
from zxbench.machine.rom import RESET, UNUSED

PAGING_LINES = 0x8002
"""A 128K takes any port with these two address lines low for port 0x7FFD."""
BANK_BITS, SECOND_SCREEN, BASIC_ROM, LOCK = 0x07, 0x08, 0x10, 0x20
AS_48K = BASIC_ROM | LOCK
"""How a 128K is left by 48 BASIC."""


def page_offsets(paging: int) -> tuple[int, int, int, int]:
    """For each 16 KB, what must be added to an address to make its location."""
    top = located(PAGED.start, paging & BANK_BITS) - PAGED.start
    return 0 if paging & BASIC_ROM else EDITOR_ROM, 0, 0, top


def location_in(paging: int, address: int) -> int:
    if address >= PAGED.start:
        return located(address, paging & BANK_BITS)
    return address if address >= BANK_SIZE or paging & BASIC_ROM else address + EDITOR_ROM


@lru_cache(maxsize=1024)
def aliases_of(paging: int, address: int) -> tuple[int, ...]:
    """Every location that stands for an address, the most exact first."""
    if address >= PAGED.start:
        return location_in(paging, address), address
    return (address if address in (RESET, UNUSED) else location_in(paging, address),)


def displayed_bank(paging: int) -> int:
    return 7 if paging & SECOND_SCREEN else 5
