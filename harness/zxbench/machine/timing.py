"""The 48K Spectrum's clock and frame."""

from dataclasses import dataclass

from zxbench.errors import InputError

STOCK_MHZ = 3.5
STOCK_FRAME = 69_888
INTERRUPT_LENGTH = 32
"""T-states at the top of a frame during which the interrupt can be taken."""
DEFAULT_LIMIT = 157_500_000
"""45 s at 3.5 MHz: how long a run may go on unless it is given a limit."""

_SLOWEST_MHZ, _FASTEST_MHZ = 1, 1000


@dataclass(frozen=True)
class Clock:
    """A CPU speed. The frame rate stays the same, so a faster clock has longer frames."""

    mhz: float = STOCK_MHZ

    def __post_init__(self) -> None:
        if not _SLOWEST_MHZ <= self.mhz <= _FASTEST_MHZ:
            raise InputError(
                f"a clock of {self.mhz:g} MHz is outside {_SLOWEST_MHZ} to {_FASTEST_MHZ} MHz"
            )

    @property
    def frame(self) -> int:
        return round(STOCK_FRAME * self.mhz / STOCK_MHZ)

    def seconds(self, tstates: float) -> float:
        return tstates / (self.mhz * 1e6)

    def tstates(self, seconds: float) -> int:
        return round(seconds * self.mhz * 1e6)
