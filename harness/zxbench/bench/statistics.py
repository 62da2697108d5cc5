"""How sure a comparison of two variants is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real

from zxbench.errors import InputError

_RESAMPLES = 2000
_ENDS = (2.5, 97.5)


@dataclass(frozen=True)
class Ratio:
    """A ratio, with the ends of its 95% confidence interval."""

    value: float
    low: float
    high: float


def rank(percent: float, count: int) -> int:
    """How many of `count` values a percentile must cover: at least one, so that 0 is the least."""
    if not isinstance(percent, Real) or not 0 <= float(percent) <= 100:
        raise InputError(f"a percentile is a number from 0 to 100, not {percent!r:.40}")
    # As it was written, or 99.9% of 1,000 could come to a hair over 999.
    return max(1, math.ceil(Fraction(str(float(percent))) * count / 100))


def paired_ratio(pairs: Sequence[tuple[float, float]], *, is_sample: bool = True) -> Ratio | None:
    """The mean of each pair's second time over the mean of the first.

    Whole pairs are resampled, so that how hard a case is cancels out. Cases that are no
    random sample leave nothing to chance, and the interval is then a point.
    """
    import numpy as np  # Slow to import, and a check does not need it.

    firsts, seconds = np.array(pairs, dtype=float).reshape(-1, 2).T
    if not firsts.any():
        return None
    value = float(seconds.sum() / firsts.sum())
    if not is_sample:
        return Ratio(value, value, value)
    # Only RandomState is promised to give the same sequence in every NumPy version.
    chance = np.random.RandomState(0)
    picks = (chance.randint(len(pairs), size=len(pairs)) for _ in range(_RESAMPLES))
    ratios = [seconds[pick].sum() / total for pick in picks if (total := firsts[pick].sum())]
    return Ratio(value, *map(float, np.percentile(ratios, _ENDS)))
