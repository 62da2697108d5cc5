"""Memory that must not be read, or written, or either. To run a byte is to read it."""

from collections.abc import Sequence
from typing import NamedTuple

from zxbench.formats.image import Image
from zxbench.formats.locations import BANK_SIZE, PAGED, bank_of, format_location, located
from zxbench.machine.engine import Engine, GuardError
from zxbench.machine.observers import NEVER, Observer
from zxbench.machine.paging import FIXED_BANKS, location_in
from zxbench.program.location_flags import addresses_in, as_flags, flagged_ranges


class WatchpointError(GuardError):
    pass


class Watchpoint(NamedTuple):
    locations: range
    access: str
    """`r`, `w` or `rw`."""
    name: str
    """What a fault says of the address, in brackets."""


class Watchpoints:
    def __init__(self, engine: Engine, watchpoints: Sequence[Watchpoint]) -> None:
        self.armed_from = 0
        """The engine's time from which they apply."""
        self._engine, self._watchpoints = engine, watchpoints
        self._flags = {
            access: as_flags([one.locations for one in watchpoints if access in one.access], engine)
            for access in "rw"
        }
        self.written = addresses_in(self._flags["w"], engine)
        """By address, whether `check_write` must be shown a write."""
        for addresses in flagged_ranges(addresses_in(self._flags["r"], engine)):
            engine.mark_reads(addresses, self._check_read)

    def forbids(self, access: str, address: int, paging: int) -> bool:
        is_watched = self._flags[access][self._location(address, paging)]
        return bool(is_watched) and self._engine.now >= self.armed_from

    def check_write(self, address: int, paging: int) -> None:
        if self.forbids("w", address, paging):
            raise WatchpointError(f"a write to {self._description('w', address, paging)}")

    def _check_read(self, address: int, paging: int) -> None:
        if self.forbids("r", address, paging):
            raise WatchpointError(f"a read of {self._description('r', address, paging)}")

    def _description(self, access: str, address: int, paging: int) -> str:
        location = self._location(address, paging)
        places = [location, address]
        if (bank := bank_of(location)) in FIXED_BANKS:
            places.append(FIXED_BANKS[bank] + address % BANK_SIZE)
        watching = (one for one in self._watchpoints if access in one.access)
        name = next(one.name for one in watching if any(at in one.locations for at in places))
        return f"{format_location(location)} ({name})"

    def _location(self, address: int, paging: int) -> int:
        is_paged = self._engine.has_paging and address in PAGED
        return location_in(paging, address) if is_paged else address


class Arming(Observer):
    """Keeps the watchpoints off until the program's own code runs, so that BASIC may load it."""

    def __init__(self, watchpoints: Watchpoints, image: Image) -> None:
        self._watchpoints, watchpoints.armed_from = watchpoints, NEVER
        code = (one for one in image.spans if one.is_code)
        self.addresses = frozenset(located(one.address, one.bank) for one in code)

    def before(self, engine: Engine, address: int) -> None:
        self._watchpoints.armed_from, self.addresses = engine.now, frozenset()
