"""Hands out the cases that are still to do, and saves the results as they come in."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from zxbench.bench.executors import Executor, InProcess, local_executor
from zxbench.bench.parallel import Recipe
from zxbench.bench.results import Played
from zxbench.bench.sweep.cluster import Cluster
from zxbench.bench.sweep.identity import Identity
from zxbench.bench.sweep.ranges import LARGEST_PIECE, pieces, stripes, without
from zxbench.bench.sweep.recheck import recheck
from zxbench.bench.sweep.record import Sweep
from zxbench.bench.sweep.staleness import as_recorded, outdated
from zxbench.bench.sweep.store import read_sweep, write_sweep
from zxbench.bench.sweep.tally import Tally
from zxbench.bench.sweep.worker import play_piece
from zxbench.bench.variant import Variant
from zxbench.errors import InputError
from zxbench.formats.files import locked

_SAVE_SECONDS = 2
_PIECE_SECONDS = 0.5
_LOCK_WAIT_SECONDS = 0.5
"""The workers of a sweep that was killed hold its lock for a moment longer."""
_BUSY = "another sweep is writing it; --status shows how far"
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

    `places` keeps to that range of indexes, and `percent` to that much of it, evenly spread.
    `watch` is given the results so far and how many cases are left, at first and now and then.
    """
    if isinstance(variant.workload, Played):
        raise InputError(f"{variant.workload.name} is played, and `check` judges its every pass")
    path, identity = Path(path), Identity.of(variant)
    wanted = _wanted(identity, places, percent / 100)
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file; name one for the results")
    with _executor(workers, cluster) as executor, locked(path, _LOCK_WAIT_SECONDS, _BUSY):
        sweep, variant = _resumed(path, variant)
        left = sum(map(len, without(wanted, sweep.done)))
        goal, saved, saved_at = sweep.tally.cases + left, _save(path, sweep), time.monotonic()
        watch(sweep, left)
        states = _advance(sweep, wanted, variant, executor)
        try:
            for sweep in states:
                if time.monotonic() - saved_at >= _SAVE_SECONDS:
                    saved, saved_at = _save(path, sweep), time.monotonic()
                watch(sweep, goal - sweep.tally.cases)
            executor.close()
            sweep = _rechecked(sweep, variant, workers)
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


def _resumed(path: Path, variant: Variant[Any, Any]) -> tuple[Sweep, Variant[Any, Any]]:
    """The results so far, and the variant under the conditions that they were made in."""
    if not path.exists() or not path.stat().st_size:
        sweep = Sweep(Identity.of(variant), variant.workload.budget)
    else:
        sweep = replace(read_sweep(path), budget=variant.workload.budget)
        variant = as_recorded(variant, sweep)
        if cause := outdated(variant, sweep, retry=True):
            raise InputError(f"{path} is out of date: it was made with {cause}; {_START_AFRESH}")
    if sweep.is_complete:
        return sweep, variant
    tally = sweep.tally + Tally(code_files=variant.code.files)
    today, unknown = Identity.of(variant), sweep.cases_of_unrecorded_code
    return replace(sweep, identity=today, tally=tally, cases_of_unknown_code=unknown), variant


def _rechecked(sweep: Sweep, variant: Variant[Any, Any], workers: int | None) -> Sweep:
    if sweep.recheck or sweep.identity.conditions is None:
        return sweep
    found = recheck(variant, sweep, workers)
    return replace(sweep, recheck=found, tally=sweep.tally + Tally(code_files=variant.code.files))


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
            fitting = len(piece.indexes) * _PIECE_SECONDS / max(piece.host_seconds, 1e-6)
            size = max(1, min(int(fitting), 2 * size, LARGEST_PIECE))
            yield (sweep := sweep.plus(piece.indexes, piece.tally))


def _save(path: Path, sweep: Sweep) -> Sweep:
    try:
        write_sweep(path, sweep)
    except InputError as error:
        advice = "What was saved before is intact: run the same command again to resume."
        raise InputError(f"{error}\n{advice}" if path.exists() else str(error)) from error
    return sweep
