"""What to play and how to cut it into passes, as the user said it."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

from zxbench.errors import InputError
from zxbench.formats.numbers import checked_whole
from zxbench.machine.key_script import key_script
from zxbench.machine.timing import Clock

USUAL_COUNT = 500
MOST_PASSES = 1_000_000
LEAST_FRAMES, MOST_FRAMES = 0.001, 3_000


@dataclass(frozen=True, kw_only=True)
class Scenario:
    loop: str | int | None = None
    """With none, a pass runs from one interrupt to the next."""
    idle: Sequence[str | int] = ()
    per: float = 1
    """The frames that the work of a pass may take."""
    count: int | None = None
    """The passes that must be played. With none, USUAL_COUNT or until the program ends."""
    keys: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.per, Real) or not LEAST_FRAMES <= float(self.per) <= MOST_FRAMES:
            raise InputError(
                f"per is a number of frames from {LEAST_FRAMES} to {MOST_FRAMES:,}, "
                f"not {self.per!r:.40}"
            )
        if self.count is not None and checked_whole("count", self.count, least=1) > MOST_PASSES:
            raise InputError(f"count can be at most {MOST_PASSES:,}, not {self.count:,}")
        key_script(self.keys)

    def budget_tstates(self, clock: Clock) -> int:
        return round(self.per * clock.frame)

    @property
    def per_in_words(self) -> str:
        return f"{self.per:g} frame{'' if self.per == 1 else 's'}"
