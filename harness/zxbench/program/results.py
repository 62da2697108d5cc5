"""What the calls of a Program return."""

from collections.abc import Mapping
from dataclasses import dataclass

from zxbench.machine import Registers


class Result(Registers):
    """The registers as a routine left them, and `tstates`."""

    tstates: int

    def as_dict(self) -> dict[str, int]:
        return super().as_dict() | {"tstates": self.tstates}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.as_dict() == other.as_dict()

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = Registers.__hash__

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name)}" for name in ("a", "bc", "de", "hl"))
        return f"Result({shown}, carry={self.carry}, zero={self.zero}, tstates={self.tstates})"


@dataclass(frozen=True)
class Timing:
    """T-states over many calls, from any start in the frame."""

    min: int
    mean: float
    max: int
    slowest: Mapping[str, int]
    """The input that took longest."""
    phase: int
    """The T-state of the frame at which that call started."""
