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
    """The frames that a pass may last. Below 1, the share of a frame that its work may take."""
    count: int | None = None
    """With none: USUAL_COUNT, or more for the keys to be played, or until the program ends."""
    keys: str = ""
    skip: int = 0
    """The passes at the start that are played but left out."""
    tearing: bool = False
    most_overruns: int = 0
    most_torn: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.per, Real) or not LEAST_FRAMES <= float(self.per) <= MOST_FRAMES:
            raise InputError(
                f"per is a number of frames from {LEAST_FRAMES} to {MOST_FRAMES:,}, "
                f"not {self.per!r:.40}"
            )
        if self.count is not None and checked_whole("count", self.count, least=1) > MOST_PASSES:
            raise InputError(f"count can be at most {MOST_PASSES:,}, not {self.count:,}")
        if checked_whole("skip", self.skip, least=0) > MOST_PASSES:
            raise InputError(f"skip can be at most {MOST_PASSES:,}, not {self.skip:,}")
        key_script(self.keys, loop=None if self.loop is None else 0)

    @property
    def looks_for_tears(self) -> bool:
        return self.tearing or self.most_torn is not None

    def budget_tstates(self, clock: Clock) -> int:
        return round(self.per * clock.frame)

    @property
    def per_in_words(self) -> str:
        return f"{self.per:g} frame{'' if self.per == 1 else 's'}"
