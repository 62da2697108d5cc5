"""Named ranges of memory, in a form that a hook on memory can look up quickly."""

from collections.abc import Mapping
from functools import reduce
from operator import or_

from zxbench.formats.locations import (
    BANK_SIZE,
    BANKS,
    FIXED_BANKS,
    LOCATIONS,
    MEMORY_SIZE,
    PAGED,
    located,
)
from zxbench.machine.engine import Engine
from zxbench.machine.paging import BANK_BITS

NamedRanges = Mapping[range, str]
"""Ranges of locations, each with what a fault calls it."""


class LocationSet:
    """A range that names no bank is in them all, and two banks are seen at a second address."""

    def __init__(self, engine: Engine, ranges: NamedRanges) -> None:
        self._ranges, self._has_paging = ranges, engine.has_paging
        flags = bytearray(LOCATIONS)
        for where in ranges:
            flags[where.start : where.stop] = b"\1" * len(where)
        banks = BANKS if self._has_paging else [None]
        self._flags_by_bank = [_flags_seen(flags, bank) for bank in banks]
        self.addresses = union(*self._flags_by_bank)
        """For each address, 1 if it is in the set with any bank paged in."""

    def holds(self, address: int, paging: int) -> bool:
        return bool(self._flags_by_bank[paging & BANK_BITS if self._has_paging else 0][address])

    def name_at(self, address: int, paging: int) -> str:
        offset = address % BANK_SIZE
        starts = _starts(address - offset, paging & BANK_BITS if self._has_paging else None)
        named = self._ranges.items()
        return next(name for start in starts for where, name in named if start + offset in where)


def union(*flags: bytes | bytearray) -> bytes:
    return reduce(or_, map(int.from_bytes, flags)).to_bytes(len(flags[0]))


def _flags_seen(flags: bytearray, bank: int | None) -> bytes:
    """The flag of each address while a bank is paged in. A 48K has None."""
    return b"".join(
        union(*(flags[start : start + BANK_SIZE] for start in _starts(page, bank)))
        for page in range(0, MEMORY_SIZE, BANK_SIZE)
    )


def _starts(page: int, paged_in: int | None) -> list[int]:
    """Every location that stands for the first address of a 16 KB page."""
    if paged_in is None:
        return [page]
    starts = [located(page, paged_in), page]
    for bank, fixed in FIXED_BANKS.items():
        if page == fixed or (page in PAGED and bank == paged_in):
            starts += [fixed, located(PAGED.start, bank)]
    return starts
