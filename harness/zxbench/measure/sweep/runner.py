"""Hands out the cases that are still to do, and saves the results as they come in."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from zxbench.errors import InputError
from zxbench.measure.executors import Executor, InProcess, local_executor
from zxbench.measure.parallel import Recipe
from zxbench.measure.sweep.cluster import Cluster
from zxbench.measure.sweep.identity import Identity
from zxbench.measure.sweep.places import LARGEST_PIECE, pieces, stripes, without
from zxbench.measure.sweep.record import Sweep
from zxbench.measure.sweep.store import locked, read_sweep, write_sweep
from zxbench.measure.sweep.worker import play_piece
from zxbench.workload.variant import Variant

_SAVE_SECONDS = 2
_PIECE_SECONDS = 0.5
_START_AFRESH = "delete it to start again, or name another file with --results"


def run_sweep(
    variant: Variant[Any, Any],
    path: str | PathLike[str],
    *,
    places: range | None = None,
    percent: float = 100,
    workers: int | None = None,
    cluster: str | None = None,
    watch: Callable[[Sweep, int], None] = lambda sweep, left: None,
) -> Sweep:
    """Add to the results in `path` the cases that they lack, by default on all cores.

    `places` keeps to that range of the space, and `percent` to that much of it, evenly spread.
    `watch` is given the results so far and how many cases are left, at first and now and then.
    """
    path, identity = Path(path), Identity.of(variant)
    wanted = _wanted(identity, places, percent / 100)
    with _executor(workers, cluster) as executor, locked(path):
        sweep = _resumed(path, variant, identity)
        left = sum(map(len, without(wanted, sweep.done)))
        goal, saved, saved_at = sweep.tally.cases + left, _save(path, sweep), time.monotonic()
        watch(sweep, left)
        states = _advance(sweep, wanted, variant, executor)
        try:
            for sweep in states:
                if time.monotonic() - saved_at >= _SAVE_SECONDS:
                    saved, saved_at = _save(path, sweep), time.monotonic()
                watch(sweep, goal - sweep.tally.cases)
        finally:
            if sweep is not saved:
                _save(path, sweep)
    return sweep


def _wanted(identity: Identity, part: range | None, share: float) -> list[range]:
    size = identity.space_size
    if not size:
        raise InputError(f"{identity.program} has no cases to sweep; give it some")
    part = range(size) if part is None else part
    if part.step != 1 or not 0 <= part.start < part.stop <= size:
        raise InputError(f"{part.start}:{part.stop} is not a range of cases within 0:{size}")
    if not 0 < share <= 1:
        raise InputError(f"a share of {100 * share:g}% is not above 0 and at most 100%")
    return stripes(part, share) or [part[:1]]


def _executor(workers: int | None, cluster: str | None) -> Executor:
    if cluster is None:
        return local_executor(workers)
    if workers is not None:
        raise InputError("a cluster has workers of its own; drop --workers, or --cluster")
    return Cluster(cluster)


def _resumed(path: Path, variant: Variant[Any, Any], identity: Identity) -> Sweep:
    workload = variant.workload
    if not path.exists() or not path.stat().st_size:
        return Sweep(identity, workload.budget)
    sweep = read_sweep(path)
    if difference := identity.difference(sweep.identity):
        raise InputError(f"{path} was made with {difference}; {_START_AFRESH}")
    # No hash covers the way that cases are played and judged, so try some again.
    tally, space = sweep.tally, workload.space()
    for then in (*tally.slowest[:1], *tally.first_faults[:1], *tally.worst_losses[:1]):
        now = variant.measure(space[then.place]) if 0 <= then.place < len(space) else None
        if (
            now is None
            or (now.verdict.fault is None) != (then.fault is None)
            or (then.fault is None and (now.tstates, now.verdict.loss) != (then.tstates, then.loss))
        ):
            raise InputError(f"{path} has another result for case {then.case}; {_START_AFRESH}")
    return replace(sweep, budget=workload.budget)


def _advance(
    sweep: Sweep, wanted: list[range], variant: Variant[Any, Any], executor: Executor
) -> Iterator[Sweep]:
    """The results after each piece. Pieces grow until they take long enough to be worth sending."""
    get_variant = (lambda: variant) if isinstance(executor, InProcess) else Recipe(variant).variant
    job = partial(play_piece, get_variant, sweep.identity)
    size = 1

    def next_size() -> int:
        return size

    # A piece that is cut short leaves its end for another round.
    while left := without(wanted, sweep.done):
        for _, piece in executor.map(job, pieces(left, next_size)):
            fitting = len(piece.places) * _PIECE_SECONDS / max(piece.host_seconds, 1e-6)
            size = max(1, min(int(fitting), 2 * size, LARGEST_PIECE))
            yield (sweep := sweep.plus(piece.places, piece.tally))


def _save(path: Path, sweep: Sweep) -> Sweep:
    try:
        write_sweep(path, sweep)
    except InputError as error:
        advice = "What was saved before is intact: the same command goes on from there."
        raise InputError(f"{error}\n{advice}" if path.exists() else str(error)) from error
    return sweep
