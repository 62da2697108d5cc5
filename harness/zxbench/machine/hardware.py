"""The machine that a program is measured on, as one value."""

import hashlib
from dataclasses import dataclass
from os import PathLike
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.machine.model import SPECTRUM_48K, Model
from zxbench.machine.rom import read_rom
from zxbench.machine.timing import STOCK_MHZ, Clock


class Fingerprint(NamedTuple):
    """All of the hardware that a count depends on. Baselines and sweeps store it."""

    clock_mhz: float
    contended: bool
    rom_sha256: str


@dataclass(frozen=True, kw_only=True)
class Hardware:
    clock_mhz: float = STOCK_MHZ
    contended: bool = False
    rom: str | PathLike[str] | None = None
    """A file in place of the model's own ROM."""
    model: Model = SPECTRUM_48K

    @property
    def clock(self) -> Clock:
        return Clock(self.clock_mhz, self.model)

    @property
    def can_model_contention(self) -> bool:
        return self.clock_mhz == self.model.mhz

    def check(self) -> None:
        if self.contended and not self.can_model_contention:
            raise InputError(
                f"contention is modelled at {self.model.mhz} MHz only; leave out the clock"
            )

    def read_rom(self) -> bytes:
        return read_rom(self.rom, self.model)

    def fingerprint(self) -> Fingerprint:
        return Fingerprint(
            self.clock_mhz, self.contended, hashlib.sha256(self.read_rom()).hexdigest()
        )
