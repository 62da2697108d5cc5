"""The machine that a program is measured on, as one value."""

import hashlib
from dataclasses import dataclass, replace
from os import PathLike
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.formats.image import Build, Image
from zxbench.machine.model import SPECTRUM_48K, Model, model_named
from zxbench.machine.rom import read_rom
from zxbench.machine.timing import STOCK_MHZ, Clock


class Fingerprint(NamedTuple):
    """All of the hardware that a count depends on. Baselines and sweeps store it."""

    clock_mhz: float
    contended: bool
    rom_sha256: str
    machine: str
    kempston: bool


@dataclass(frozen=True, kw_only=True)
class Hardware:
    """None leaves a choice to the program, and after that to the real machine."""

    clock_mhz: float = STOCK_MHZ
    """The default stands for the machine's own clock."""
    contended: bool | None = None
    """True by default, unless the clock has been changed. A 128K always is."""
    kempston: bool | None = None
    """Whether a Kempston joystick is attached, which by default it is."""
    rom: str | PathLike[str] | None = None
    """A file in place of the model's own ROM."""
    machine: str | None = None
    """`48k` or `128k`. By default that of a snapshot, or else a 48K."""

    def __post_init__(self) -> None:
        model = self.model
        if self.machine is not None:
            object.__setattr__(self, "machine", model.machine)
        if self.clock_mhz == STOCK_MHZ:
            object.__setattr__(self, "clock_mhz", model.mhz)

    @property
    def model(self) -> Model:
        return SPECTRUM_48K if self.machine is None else model_named(self.machine)

    @property
    def clock(self) -> Clock:
        return Clock(self.clock_mhz, self.model)

    def with_defaults(
        self,
        *,
        machine: str | None = None,
        contended: bool | None = None,
        kempston: bool | None = None,
    ) -> "Hardware":
        """A copy that takes these values for the choices that are still open."""
        chosen = replace(self, machine=self.machine or machine)
        if self.contended is None:
            chosen = replace(chosen, contended=chosen._has_own_clock and contended)
        return chosen if self.kempston is not None else replace(chosen, kempston=kempston)

    def suited_to(self, built: Build) -> "Hardware":
        """A copy with the machine of a snapshot, unless one was chosen."""
        if not isinstance(built, Image) or built.snapshot is None:
            return self
        return self.with_defaults(machine=built.snapshot.machine)

    def resolved(self) -> "Hardware":
        """A copy with every choice made, as a Spectrum holds it."""
        chosen = self.with_defaults(machine=self.model.machine, contended=True, kempston=True)
        if self.model.has_paging:
            chosen = replace(chosen, contended=True)
        if chosen.contended and not self._has_own_clock:
            what = "a 128K" if self.model.has_paging else "contention"
            raise InputError(
                f"{what} is modelled at {self.model.mhz} MHz only; leave out the clock"
            )
        return chosen

    @property
    def _has_own_clock(self) -> bool:
        return self.clock_mhz == self.model.mhz

    def read_rom(self) -> bytes:
        return read_rom(self.rom, self.model)

    def fingerprint(self) -> Fingerprint:
        digest = hashlib.sha256(self.read_rom()).hexdigest()
        chosen = self.resolved()
        contended, kempston = bool(chosen.contended), bool(chosen.kempston)
        return Fingerprint(self.clock_mhz, contended, digest, self.model.machine, kempston)
