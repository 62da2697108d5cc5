"""Shares out the work on one variant among processes."""

import pickle
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import cloudpickle

from zxbench.bench.executors import Executor, Item, Output
from zxbench.bench.user_code import user_errors
from zxbench.bench.variant import Footprint, Variant
from zxbench.errors import InputError

Job = Callable[[Variant[Any, Any], Item], Output]

_ALONE_SECONDS = 0.2
"""Work that ends within this is not worth starting other processes for."""
_BATCH_SECONDS = 0.05
_UNPICKLABLE = pickle.PicklingError, AttributeError, TypeError, ValueError

_worker = threading.local()


class Recipe:
    """A variant, packed for other processes. It holds the built bytes, so they build nothing."""

    def __init__(self, variant: Variant[Any, Any]) -> None:
        self._token = secrets.token_hex()
        """A worker that outlives a command must not take the next one's variant for the same."""
        parts = variant.workload, variant.settings, variant.hardware
        try:
            self._packed = cloudpickle.dumps((*parts, variant.built, variant.conditions))
        except _UNPICKLABLE as error:
            raise InputError(
                f"the workload {variant.workload.name} cannot go to other processes: {error}\n"
                "Make it pickle, or use one worker."
            ) from None

    def variant(self) -> Variant[Any, Any]:
        """This worker's own copy, which it keeps from job to job."""
        if getattr(_worker, "token", None) != self._token:
            *parts, built, conditions = pickle.loads(self._packed)
            _worker.variant = Variant(*parts, built=built, conditions=conditions)
            _worker.token = self._token
        variant: Variant[Any, Any] = _worker.variant
        return variant


def in_order(
    variant: Variant[Any, Any], job: Job[Item, Output], items: Iterable[Item], executor: Executor
) -> Iterator[Output]:
    """The job's output for each item. The variant's footprint grows as if it had done them all."""
    start, waiting = time.monotonic(), iter(items)
    for count, item in enumerate(waiting, 1):
        yield (output := job(variant, item))
        spent = time.monotonic() - start
        # Cases or answers that cannot be sent stay here, where they give the same results.
        if executor.workers > 1 and spent > _ALONE_SECONDS and _packed((item, output)):
            size = max(1, int(count * _BATCH_SECONDS / spent))
            yield from _shared_out(variant, job, waiting, size, executor)


def _shared_out(
    variant: Variant[Any, Any],
    job: Job[Item, Output],
    items: Iterator[Item],
    size: int,
    executor: Executor,
) -> Iterator[Output]:
    # A batch goes as bytes, since a worker can read the user's classes only once it has a variant.
    batches = enumerate(map(cloudpickle.dumps, iter(lambda: list(islice(items, size)), [])))
    early: dict[int, tuple[bytes, bytes | None, Footprint]] = {}
    due = 0
    for (number, batch), done in executor.map(partial(_run_batch, Recipe(variant), job), batches):
        early[number] = batch, *done
        while due in early:
            batch, outputs, footprint = early.pop(due)
            variant.footprint, due = variant.footprint.widest(footprint), due + 1
            if outputs:
                yield from pickle.loads(outputs)
            else:
                yield from (job(variant, item) for item in pickle.loads(batch))


def _run_batch(
    recipe: Recipe, job: Job[Item, Output], batch: tuple[int, bytes]
) -> tuple[bytes | None, Footprint]:
    with user_errors():  # An exception loses its frames on the way to the parent.
        variant = recipe.variant()
        variant.forget_footprint()
        return _packed([job(variant, item) for item in pickle.loads(batch[1])]), variant.footprint


def _packed(value: object) -> bytes | None:
    try:
        return bytes(cloudpickle.dumps(value))
    except _UNPICKLABLE:
        return None
