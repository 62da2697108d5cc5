"""An address together with its bank, as one number.

A plain address is a location too. From 0xC000 up it stands for whichever bank is paged in, and
below 0x4000 for the ROM that holds 48 BASIC. A 48K has no other kind.
"""

from zxbench.errors import InputError

MEMORY_SIZE, BANK_SIZE = 0x10000, 0x4000
PAGED = range(0xC000, MEMORY_SIZE)
"""Where a 128K can put any of its RAM banks."""
BANKS = range(8)
FIXED_BANKS = {5: 0x4000, 2: 0x8000}
"""These stay at their addresses, and so are seen twice while they are also at 0xC000."""
EDITOR_ROM = (len(BANKS) + 1) * MEMORY_SIZE
"""Added to an address in a 128K's ROM 0."""
LOCATIONS = EDITOR_ROM + BANK_SIZE
"""How many there are."""


def located(address: int, bank: int | None) -> int:
    """Below 0xC000 the bank is fixed, and so is left out."""
    return address if bank is None or address not in PAGED else address + (bank + 1) * MEMORY_SIZE


def address_of(location: int) -> int:
    return location % MEMORY_SIZE


def bank_of(location: int) -> int | None:
    bank = location // MEMORY_SIZE - 1
    return bank if bank in BANKS and address_of(location) in PAGED else None


def format_location(location: int) -> str:
    """A location as text, such as `0x8000`, `3:0xc000` or `ROM0 0x0038`."""
    bank = bank_of(location)
    prefix = "ROM0 " if location >= EDITOR_ROM else "" if bank is None else f"{bank}:"
    return f"{prefix}{address_of(location):#06x}"


def checked_location(address: int, bank: object) -> int:
    """The location of an address and a bank that a user gave."""
    if type(bank) is not int or bank not in BANKS:
        raise InputError(f"there is no bank {bank!r:.40}; a 128K has banks 0 to 7")
    if address not in PAGED:
        raise InputError(f"a bank is paged in from 0xC000 to 0xFFFF, and not at {address:#06x}")
    return located(address, bank)
