"""What playing one case gave."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from zxbench.bench.workload import Verdict


class Unchecked(StrEnum):
    """A way in which a case fell short of being run, timed, guarded and compared."""

    NOT_RUN = "not_run"
    NOT_GUARDED = "not_guarded"
    NOT_JUDGED = "not_judged"
    NOT_PAGED = "not_paged"


class Crash(Verdict):
    """The bench's own verdict, on a case that crashed or hung and so never reached the judge."""


@dataclass(slots=True)  # Not frozen, which would slow a sweep.
class Measurement:
    """A case that was run more than once has the worst verdict and the longest time of its runs."""

    case: Any
    answer: Any
    tstates: int
    verdict: Verdict
    counts: Mapping[str, int] | None = None
    lapses: tuple[Unchecked, ...] = ()
    """What was not checked."""
    spread_tstates: float | None = None
    """The mean over starts that are spread across the frame, if several runs were made."""
    phase: int | None = None
    """The start of the slowest run. None if every start takes the same time."""
    verdict_phase: int | None = None
    """The start of the run that was judged, if that is needed to repeat it."""
    is_slowed_by_state: bool = False
    """Whether the slowest run owed some of its time to unset registers or free RAM."""

    @property
    def mean_tstates(self) -> float:
        return self.tstates if self.spread_tstates is None else self.spread_tstates

    @property
    def crashed(self) -> bool:
        """It crashed or hung: there is no answer and no time, and the verdict says how."""
        return isinstance(self.verdict, Crash)


def count_unchecked(measurements: Iterable[Measurement]) -> Counter[str]:
    return Counter(str(kind) for one in measurements for kind in one.lapses)
