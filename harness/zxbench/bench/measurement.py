"""What playing one case gave, and what the bench could not vouch for."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from zxbench.bench.workload import Verdict


class Lapse(StrEnum):
    """A way in which a case fell short of being run, timed, guarded and compared."""

    NOT_RUN = "not_run"
    NOT_GUARDED = "not_guarded"
    NOT_JUDGED = "not_judged"
    NOT_PAGED = "not_paged"


class Breakdown(Verdict):
    """The bench's own verdict, on a case that never reached the judge."""


@dataclass(slots=True)  # Not frozen, which would slow a sweep.
class Measurement:
    case: Any
    answer: Any
    tstates: int
    verdict: Verdict
    counts: Mapping[str, int] | None = None
    lapses: tuple[Lapse, ...] = ()

    @property
    def broke_down(self) -> bool:
        """The program crashed or hung: there is no answer and no time, and the verdict says how."""
        return isinstance(self.verdict, Breakdown)


def count_lapses(lapses: Iterable[Lapse]) -> dict[str, int]:
    return {str(lapse): count for lapse, count in sorted(Counter(lapses).items())}
