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
from zxbench.bench.sweep.places import LARGEST_PIECE, pieces, spread, stripes, without
from zxbench.bench.sweep.record import Sweep
from zxbench.bench.sweep.store import locked, read_sweep, write_sweep
from zxbench.bench.sweep.worker import play_piece
from zxbench.bench.variant import Variant
from zxbench.errors import InputError

_SAVE_SECONDS = 2
_PIECE_SECONDS = 0.5
_TRIED_OF_EACH_LIST, _TRIED_OTHERS = 4, 32
_TRIED_FAULTS = 1
"""Each may be a hang, which takes long."""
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
    if isinstance(variant.workload, Played):
        raise InputError(f"{variant.workload.name} is played, and `check` judges its every pass")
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
    if identity.difference(replace(sweep.identity, code_sha256=None)) is None:
        _spot_check(path, variant, sweep)  # A case that differs says more than a digest does.
    if difference := identity.difference(sweep.identity):
        raise InputError(f"{path} is out of date: it was made with {difference}; {_START_AFRESH}")
    if sweep.identity.code_sha256 is None and not sweep.is_complete:
        sweep = replace(sweep, identity=identity, cases_of_unknown_code=sweep.tally.cases)
    return replace(sweep, budget=workload.budget)


def _spot_check(path: Path, variant: Variant[Any, Any], sweep: Sweep) -> None:
    """No digest covers a workload's data files and libraries, so try some cases again."""
    tally, space = sweep.tally, variant.workload.space()

    def outdated(case: str) -> InputError:
        return InputError(
            f"{path} is out of date: it has another result for case {case}; {_START_AFRESH}"
        )

    lists = tally.slowest, tally.first_faults[:_TRIED_FAULTS], tally.worst_losses
    for then in (one for listed in lists for one in listed[:_TRIED_OF_EACH_LIST]):
        now = variant.measure(space[then.place]) if 0 <= then.place < len(space) else None
        if (
            now is None
            or (now.verdict.fault is None) != (then.fault is None)
            or (then.fault is None and (now.tstates, now.verdict.loss) != (then.tstates, then.loss))
        ):
            raise outdated(then.case)
    # A list that is not full names every case of its kind.
    faults, losses = ({one.place for one in of} for of in (tally.first_faults, tally.worst_losses))
    if len(faults) == tally.faults:
        for place in sorted(spread(sweep.done, _TRIED_OTHERS) - faults - losses):
            verdict = variant.measure(space[place]).verdict
            if verdict.fault is not None or (verdict.loss and len(losses) == tally.not_optimal):
                raise outdated(variant.workload.format_case(space[place]))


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
        advice = "What was saved before is intact: run the same command again to resume."
        raise InputError(f"{error}\n{advice}" if path.exists() else str(error)) from error
    return sweep
