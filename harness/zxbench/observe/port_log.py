"""The list of a program's OUTs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import NamedTuple
from warnings import warn

from zxbench.formats.image import Image
from zxbench.formats.locations import address_of
from zxbench.formats.numbers import checked_whole
from zxbench.machine import Spectrum
from zxbench.observe.port_listener import PortListener
from zxbench.program.places import name_of
from zxbench.program.program import Program, spectrum_of

MAX_WRITES = 1_000_000


class PortWrite(NamedTuple):
    tstates: int
    """The time from the start of the log to the end of the instruction's output cycle."""
    port: int
    """All 16 bits of the port."""
    value: int
    address: int
    """The address of the instruction."""
    label: str | None
    """That address by the nearest label before it, such as `beep+4`."""
    ay_register: int | None
    """On a 128K, the register of the sound chip that this write sets."""


class PortLog(PortListener):
    def __init__(self, image: Image, limit: int) -> None:
        super().__init__()
        self.writes: list[PortWrite] = []
        self._limit, self._name_of = limit, cache(partial(name_of, image))

    def hear(
        self, tstates: int, location: int, port: int, value: int, ay_register: int | None
    ) -> None:
        self.is_cut = len(self.writes) == self._limit
        if not self.is_cut:
            address, label = address_of(location), self._name_of(location)
            self.writes.append(PortWrite(tstates, port, value, address, label, ay_register))

    @property
    def warning(self) -> str | None:
        if not self.is_cut:
            return None
        return (
            f"the port log is cut after its first {self._limit:,} writes, "
            f"at T-state {self.writes[-1].tstates:,}"
        )

    def text(self) -> str:
        rows = ["#  T-state  port    value address label"]
        for tstates, port, value, address, label, register in self.writes:
            note = "" if register is None else f"  AY register {register}"
            rows.append(
                f"{tstates:10}  {port:#06x}  {value:#04x}  {address:#06x}  {label or '-'}{note}"
            )
        if self.warning:
            rows.append(f"# {self.warning}")
        return "\n".join([*rows, ""])


@contextmanager
def logging_ports(
    machine: Program | Spectrum, *, limit: int = MAX_WRITES
) -> Iterator[list[PortWrite]]:
    """Gives a list, which gains each OUT that the machine runs meanwhile.

    It keeps the first `limit` of them, and a RuntimeWarning tells of any more.
    """
    spectrum = spectrum_of(machine)
    log = PortLog(spectrum.image, checked_whole("limit", limit, least=1))
    with spectrum.observing(log):
        yield log.writes
    if log.warning:
        warn(f"{log.warning}; give a higher limit", RuntimeWarning, stacklevel=3)
