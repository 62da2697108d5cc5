"""How sure a comparison of two variants is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_RESAMPLES = 2000
_ENDS = (2.5, 97.5)


@dataclass(frozen=True)
class Ratio:
    """With the ends of its 95% confidence interval."""

    value: float
    low: float
    high: float


def paired_ratio(pairs: Sequence[tuple[int, int]], *, is_sample: bool = True) -> Ratio | None:
    """The mean of each pair's second time over the mean of the first.

    Whole pairs are resampled, so that how hard a case is cancels out. Cases that are no
    random sample leave nothing to chance, and the interval is then a point.
    """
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
