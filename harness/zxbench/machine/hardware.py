"""The machine that a program is measured on, as one value."""

import hashlib
from dataclasses import dataclass, replace
from os import PathLike
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.image import Image
from zxbench.machine.model import SPECTRUM_48K, Model, model_named
from zxbench.machine.rom import read_rom
from zxbench.machine.timing import STOCK_MHZ, Clock


class Fingerprint(NamedTuple):
    """All of the hardware that a count depends on. Baselines and sweeps store it."""

    clock_mhz: float
    contended: bool
    rom_sha256: str
    machine: str


@dataclass(frozen=True, kw_only=True)
class Hardware:
    clock_mhz: float = STOCK_MHZ
    """The default stands for the machine's own clock."""
    contended: bool = False
    """A 128K always is."""
    rom: str | PathLike[str] | None = None
    """A file in place of the model's own ROM."""
    machine: str | None = None
    """`48k` or `128k`. None leaves the choice to the program, and is otherwise a 48K."""

    def __post_init__(self) -> None:
        model = self.model
        if self.machine is not None:
            object.__setattr__(self, "machine", model.machine)
        if model.has_paging:
            object.__setattr__(self, "contended", True)
            if self.clock_mhz == STOCK_MHZ:
                object.__setattr__(self, "clock_mhz", model.mhz)

    @property
    def model(self) -> Model:
        return SPECTRUM_48K if self.machine is None else model_named(self.machine)

    def suited_to(self, image: Image | None) -> "Hardware":
        """With the machine of a snapshot, unless one was chosen."""
        if image is None or image.snapshot is None or self.machine is not None:
            return self
        return replace(self, machine=image.snapshot.machine)

    @property
    def clock(self) -> Clock:
        return Clock(self.clock_mhz, self.model)

    @property
    def can_model_contention(self) -> bool:
        return self.clock_mhz == self.model.mhz

    def check(self) -> None:
        if self.contended and not self.can_model_contention:
            what = "a 128K" if self.model.has_paging else "contention"
            raise InputError(
                f"{what} is modelled at {self.model.mhz} MHz only; leave out the clock"
            )

    def read_rom(self) -> bytes:
        return read_rom(self.rom, self.model)

    def fingerprint(self) -> Fingerprint:
        digest = hashlib.sha256(self.read_rom()).hexdigest()
        return Fingerprint(self.clock_mhz, self.contended, digest, self.model.machine)
