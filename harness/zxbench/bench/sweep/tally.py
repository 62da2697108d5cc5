"""What is kept of any number of cases, in bounded room. The order of adding makes no difference."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from zxbench.bench.measurement import Measurement
from zxbench.bench.statistics import rank
from zxbench.errors import InputError

Key = TypeVar("Key", int, str)

MOST_LISTED = 100
_LONGEST_FAULT = 500
TIME_BOUNDS = [*range(100), *(two * 10**power for power in range(1, 17) for two in range(10, 100))]
"""Times are counted as rounded up to two figures."""


@dataclass(frozen=True)
class ListedCase:
    """A case that is listed by name."""

    place: int
    """Its index in the space."""
    case: str
    tstates: int
    loss: float = 0
    fault: str | None = None
    phase: int | None = None
    """The start of the run that has the fault, or else of the slowest, if the start matters."""


def listed_case(index: int, text: str, one: Measurement) -> ListedCase:
    fault, tstates = one.verdict.fault, 0 if one.crashed else one.tstates
    phase = one.phase if fault is None else one.verdict_phase
    loss = float(one.verdict.loss)
    return ListedCase(index, text, tstates, loss, fault and fault[:_LONGEST_FAULT], phase)


@dataclass(frozen=True)
class Tally:
    """A case that crashed or hung is a fault, and has no time."""

    cases: int = 0
    faults: int = 0
    not_optimal: int = 0
    """Correct answers with a loss."""
    total_tstates: int = 0
    min_tstates: int | None = None
    times: Mapping[int, int] = field(default_factory=dict)
    """For each bound, the cases that took at most that long and more than the bound below."""
    size: int = 0
    stack_depth: int | None = None
    slowest: tuple[ListedCase, ...] = ()
    first_faults: tuple[ListedCase, ...] = ()
    worst_losses: tuple[ListedCase, ...] = ()
    unchecked: Mapping[str, int] = field(default_factory=dict)
    """How many cases had each kind of `Unchecked`."""
    code_files: Mapping[str, str] = field(default_factory=dict)
    """The hash of each file that the user's Python imported or opened for these cases."""

    def __add__(self, other: "Tally") -> "Tally":
        both = self, other
        for name, digest in other.code_files.items():
            if self.code_files.get(name, digest) != digest:
                raise InputError(
                    f"a worker has another {name}; give every machine the same files, "
                    "and leave them as they are during a sweep"
                )
        return Tally(
            self.cases + other.cases,
            self.faults + other.faults,
            self.not_optimal + other.not_optimal,
            self.total_tstates + other.total_tstates,
            min((one.min_tstates for one in both if one.min_tstates is not None), default=None),
            _summed(self.times, other.times),
            max(self.size, other.size),
            max((one.stack_depth for one in both if one.stack_depth is not None), default=None),
            _first(self.slowest + other.slowest, lambda one: -one.tstates),
            _first(self.first_faults + other.first_faults, lambda one: one.place),
            _first(self.worst_losses + other.worst_losses, lambda one: -one.loss),
            _summed(self.unchecked, other.unchecked),
            dict(sorted({**self.code_files, **other.code_files}.items())),
        )

    @property
    def optimal(self) -> int:
        return self.cases - self.faults - self.not_optimal

    @property
    def timed(self) -> int:
        return sum(self.times.values())

    @property
    def mean_tstates(self) -> float | None:
        return self.total_tstates / self.timed if self.times else None

    @property
    def max_tstates(self) -> int | None:
        return self.slowest[0].tstates if self.slowest else None

    def percentile(self, percent: float) -> int | None:
        """A time that this many in a hundred keep within: the least, to two figures."""
        wanted, count = rank(percent, self.timed), 0
        if percent == 0:
            return self.min_tstates
        for bound, cases in sorted(self.times.items()):
            count += cases
            if count >= wanted:
                return min(bound, self.max_tstates or bound)
        return None


def _summed(first: Mapping[Key, int], second: Mapping[Key, int]) -> dict[Key, int]:
    return dict(sorted((Counter(first) + Counter(second)).items()))


def _first(
    cases: Iterable[ListedCase], order: Callable[[ListedCase], float]
) -> tuple[ListedCase, ...]:
    return tuple(sorted(cases, key=lambda one: (order(one), one.place))[:MOST_LISTED])
