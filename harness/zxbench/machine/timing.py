"""T-states, frames and seconds."""

from dataclasses import dataclass
from numbers import Real

from zxbench.errors import InputError
from zxbench.machine.model import SPECTRUM_48K, Model

STOCK_MHZ, STOCK_FRAME = SPECTRUM_48K.mhz, SPECTRUM_48K.frame
DEFAULT_LIMIT = 157_500_000
"""45 s at 3.5 MHz: how long a run may go on unless it is given a limit."""

_SLOWEST_MHZ, _FASTEST_MHZ = 1, 1000


@dataclass(frozen=True)
class Clock:
    """A CPU speed. The frame rate stays the same, so a faster clock has longer frames."""

    mhz: float = STOCK_MHZ
    model: Model = SPECTRUM_48K

    def __post_init__(self) -> None:
        if not isinstance(self.mhz, Real):
            raise InputError(f"a clock is a number of MHz, not {self.mhz!r:.40}")
        if not _SLOWEST_MHZ <= self.mhz <= _FASTEST_MHZ:
            raise InputError(
                f"a clock of {self.mhz:g} MHz is outside {_SLOWEST_MHZ} to {_FASTEST_MHZ} MHz"
            )

    @property
    def frame(self) -> int:
        return round(self.model.frame * self.mhz / self.model.mhz)

    def seconds(self, tstates: float) -> float:
        return tstates / (self.mhz * 1e6)

    def tstates(self, seconds: float) -> int:
        return round(seconds * self.mhz * 1e6)
