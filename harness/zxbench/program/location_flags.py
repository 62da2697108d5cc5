"""Sets of locations as a byte for each, which a hook on memory can look up quickly."""

import re
from collections.abc import Iterator, Sequence

from zxbench.formats.locations import BANK_SIZE, BANKS, LOCATIONS, MEMORY_SIZE, PAGED, located
from zxbench.machine.engine import Engine
from zxbench.machine.paging import FIXED_BANKS


def addresses_in(flags: bytearray | None, engine: Engine) -> bytes:
    """By address, whether it is flagged in any bank that can be there."""
    if flags is None or not engine.has_paging:
        return bytes(MEMORY_SIZE) if flags is None else bytes(flags[:MEMORY_SIZE])
    banks = (flags[located(PAGED.start, bank) :][:BANK_SIZE] for bank in BANKS)
    return bytes(flags[: PAGED.start]) + bytes(map(max, *banks))


def as_flags(ranges: Sequence[range], engine: Engine) -> bytearray:
    """By location."""
    flags = bytearray(LOCATIONS)
    for addresses in ranges:
        flags[addresses.start : addresses.stop] = b"\1" * len(addresses)
    for bank in BANKS if engine.has_paging else ():
        # A range that names no bank is of them all, and two banks have a second address.
        starts = located(PAGED.start, bank), PAGED.start, FIXED_BANKS.get(bank, PAGED.start)
        merged = bytes(map(max, *(flags[start : start + BANK_SIZE] for start in starts)))
        flags[starts[0] : starts[0] + BANK_SIZE] = merged
    return flags


def flagged_ranges(flags: bytes) -> Iterator[range]:
    return (range(*found.span()) for found in re.finditer(b"\1+", flags))
