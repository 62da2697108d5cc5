"""Memory that must not be read, or written, or either. To run a byte is to read it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from zxbench.formats.image import Image
from zxbench.formats.locations import format_location, located
from zxbench.machine.engine import Engine, GuardError
from zxbench.machine.observers import NEVER, Observer
from zxbench.program.location_set import LocationSet
from zxbench.program.places import location_of


class WatchpointError(GuardError):
    """An access that a watchpoint forbids."""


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
        self._engine = engine
        self._unreadable, self.unwritable = (
            LocationSet(engine, {at: name for at, access, name in watchpoints if kind in access})
            for kind in "rw"
        )
        for found in re.finditer(b"\1+", self._unreadable.addresses):
            engine.mark_reads(range(*found.span()), self._check_read)

    def forbid_write(self, address: int, paging: int) -> bool:
        return self.unwritable.holds(address, paging) and self._engine.now >= self.armed_from

    def check_write(self, address: int, paging: int) -> None:
        self._check("a write to", self.unwritable, address, paging)

    def _check_read(self, address: int, paging: int) -> None:
        self._check("a read of", self._unreadable, address, paging)

    def _check(self, access: str, watched: LocationSet, address: int, paging: int) -> None:
        if watched.holds(address, paging) and self._engine.now >= self.armed_from:
            place = format_location(location_of(self._engine, address, paging))
            raise WatchpointError(f"{access} {place} ({watched.name_at(address, paging)})")


class Arming(Observer):
    """Keeps the watchpoints off until the program's own code runs, so that BASIC may load it."""

    def __init__(self, watchpoints: Watchpoints, image: Image) -> None:
        self._watchpoints, watchpoints.armed_from = watchpoints, NEVER
        self.addresses = frozenset(located(one.address, one.bank) for one in image.code_spans)

    def before(self, engine: Engine, address: int) -> None:
        self._watchpoints.armed_from, self.addresses = engine.now, frozenset()
