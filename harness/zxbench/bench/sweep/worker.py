"""Plays a range of cases, wherever it is run, and tallies them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from zxbench.bench.measurement import Lapse, Measurement, count_lapses
from zxbench.bench.sweep.identity import Identity
from zxbench.bench.sweep.tally import MOST_LISTED, TIME_BOUNDS, Notable, Tally
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Verdict
from zxbench.errors import InputError

_LONGEST_SECONDS = 5
_LONGEST_FAULT = 500
_PERFECT = Verdict()
_NO_TIME = -1
_BOUNDS = np.array(TIME_BOUNDS)

_spaces: WeakKeyDictionary[Variant[Any, Any], Sequence[Any]] = WeakKeyDictionary()


class Piece(NamedTuple):
    places: range
    """Those that were played: fewer than were asked for, if they took long."""
    tally: Tally
    host_seconds: float


def play_piece(
    get_variant: Callable[[], Variant[Any, Any]], identity: Identity, places: range
) -> Piece:
    variant = get_variant()
    space, measure, clock = _space(variant, identity), variant.measure, time.monotonic
    times: list[int] = []
    flawed: dict[int, Measurement] = {}
    lapses: list[Lapse] = []
    variant.forget_footprint()
    start = clock()
    for place, case in zip(places, space[places.start : places.stop], strict=True):
        measurement = measure(case)
        times.append(measurement.tstates)
        if measurement.lapses:
            lapses += measurement.lapses
        if (verdict := measurement.verdict).fault is not None or verdict.loss:
            flawed[place] = measurement
            if measurement.broke_down:
                times[-1] = _NO_TIME
        if clock() - start > _LONGEST_SECONDS:
            break
    played = places[: len(times)]
    tally = replace(_tally(variant, played, times, flawed), lapses=count_lapses(lapses))
    return Piece(played, tally, clock() - start)


def _space(variant: Variant[Any, Any], identity: Identity) -> Sequence[Any]:
    """A worker on another machine may have other files than those that were asked for."""
    if variant not in _spaces:
        space = variant.workload.space()
        if difference := identity.difference(Identity.of(variant, space)):
            raise InputError(
                f"a worker has {difference}; give every machine the same files, and restart it"
            )
        _spaces[variant] = space
    return _spaces[variant]


def _tally(
    variant: Variant[Any, Any], places: range, times: list[int], flawed: dict[int, Measurement]
) -> Tally:
    def notable(place: int) -> Notable:
        verdict = flawed[place].verdict if place in flawed else _PERFECT
        fault, loss = verdict.fault, verdict.loss
        text = variant.workload.format_case(_spaces[variant][place])
        tstates = max(times[place - places.start], 0)
        return Notable(place, text, tstates, float(loss), fault and fault[:_LONGEST_FAULT])

    all_times = np.array(times)
    timed = all_times[all_times != _NO_TIME]
    bounds, counts = np.unique(_BOUNDS[np.searchsorted(_BOUNDS, timed)], return_counts=True)
    slowest = np.argsort(-all_times, kind="stable")[: min(MOST_LISTED, len(timed))]
    faults = [place for place, one in flawed.items() if one.verdict.fault is not None]
    losses = [place for place, one in flawed.items() if one.verdict.fault is None]
    losses.sort(key=lambda place: -flawed[place].verdict.loss)
    return Tally(
        cases=len(times),
        faults=len(faults),
        not_optimal=len(losses),
        total_tstates=int(timed.sum()),
        min_tstates=int(timed.min()) if len(timed) else None,
        times=dict(zip(bounds.tolist(), counts.tolist(), strict=True)),
        size=variant.size,
        stack_depth=variant.program.stack_depth,
        slowest=tuple(notable(places[n]) for n in slowest.tolist()),
        first_faults=tuple(map(notable, faults[:MOST_LISTED])),
        worst_losses=tuple(map(notable, losses[:MOST_LISTED])),
    )
