"""Plays a range of cases, wherever it is run, and tallies them."""

import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakSet

from zxbench.bench.measurement import Measurement, count_unchecked
from zxbench.bench.sweep.identity import Identity
from zxbench.bench.sweep.tally import MOST_LISTED, TIME_BOUNDS, ListedCase, Tally, listed_case
from zxbench.bench.trials import Trials
from zxbench.bench.user_code import user_errors
from zxbench.bench.variant import Variant
from zxbench.errors import InputError

_LONGEST_SECONDS = 5

_verified: WeakSet[Variant[Any, Any]] = WeakSet()


class Piece(NamedTuple):
    indexes: range
    """Those that were played: fewer than were asked for, if they took long."""
    tally: Tally
    host_seconds: float


def play_piece(
    get_variant: Callable[[], Variant[Any, Any]], identity: Identity, indexes: range
) -> Piece:
    with user_errors():  # An exception loses its frames on the way to the parent.
        variant, measured = get_variant(), list[Measurement]()
        _verify(variant, identity)
        variant.forget_footprint()
        start = time.monotonic()
        for index in indexes:
            measured.append(one := Trials(variant, variant.space[index]).sample(index))
            one.answer = None  # It may be large, and only its verdict is kept.
            if time.monotonic() - start > _LONGEST_SECONDS:
                break
        played = indexes[: len(measured)]
        return Piece(played, _tally(variant, played, measured), time.monotonic() - start)


def _verify(variant: Variant[Any, Any], identity: Identity) -> None:
    """A worker on another machine may have other files than those that were asked for."""
    if variant not in _verified:
        if difference := identity.difference(Identity.of(variant)):
            raise InputError(
                f"a worker has {difference}; give every machine the same files, and restart it"
            )
        _verified.add(variant)


def _tally(variant: Variant[Any, Any], indexes: range, measured: Sequence[Measurement]) -> Tally:
    def listed(offsets: Sequence[int]) -> tuple[ListedCase, ...]:
        chosen = ((indexes[n], measured[n]) for n in offsets[:MOST_LISTED])
        text_of = variant.workload.format_case
        return tuple(listed_case(index, text_of(one.case), one) for index, one in chosen)

    flawed = [n for n, one in enumerate(measured) if not one.verdict.is_optimal]
    faults = [n for n in flawed if measured[n].verdict.fault is not None]
    losses = [n for n in flawed if measured[n].verdict.fault is None]
    timed = [n for n, one in enumerate(measured) if one.verdict.fault is None or not one.crashed]
    means, times = [round(measured[n].mean_tstates) for n in timed], Counter[int]()
    for mean, count in Counter(means).items():
        times[TIME_BOUNDS[bisect_left(TIME_BOUNDS, mean)]] += count
    return Tally(
        cases=len(measured),
        faults=len(faults),
        not_optimal=len(losses),
        total_tstates=sum(means),
        min_tstates=min(means, default=None),
        times=times,
        size=variant.footprint.size or 0,
        stack_depth=variant.footprint.stack_depth,
        slowest=listed(sorted(timed, key=lambda n: -measured[n].tstates)),
        first_faults=listed(faults),
        worst_losses=listed(sorted(losses, key=lambda n: -measured[n].verdict.loss)),
        unchecked=count_unchecked(measured),
        code_files=variant.code.files,
    )
