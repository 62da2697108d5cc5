"""Measures the cases of one variant on many cores."""

import pickle
import secrets
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from zxbench.bench.executors import Executor
from zxbench.bench.measurement import Measurement
from zxbench.bench.variant import Footprint, Variant
from zxbench.bench.workload import Case
from zxbench.errors import InputError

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
        parts = (variant.workload, variant.settings, variant.hardware, variant.program.built)
        try:
            self._packed = pickle.dumps(parts)
        except _UNPICKLABLE as error:
            raise InputError(
                f"the workload {variant.workload.name} cannot go to other processes: {error}\n"
                "Make it pickle, or use one worker."
            ) from None

    def variant(self) -> Variant[Any, Any]:
        """This worker's own copy, which it keeps from job to job."""
        if getattr(_worker, "token", None) != self._token:
            *parts, built = pickle.loads(self._packed)
            _worker.variant, _worker.token = Variant(*parts, built=built), self._token
        variant: Variant[Any, Any] = _worker.variant
        return variant


class Measurements(Iterator[Measurement]):
    """In the order of the cases. `footprint` is final once it is used up."""

    def __init__(
        self, variant: Variant[Case, Any], cases: Iterable[Case], executor: Executor
    ) -> None:
        self.variant = variant
        self._elsewhere = Footprint(0, None)
        variant.forget_footprint()
        self._measurements = self._measure(iter(cases), executor)

    def __next__(self) -> Measurement:
        return next(self._measurements)

    @property
    def footprint(self) -> Footprint:
        return self._elsewhere.widest(self.variant.footprint)

    def _measure(self, cases: Iterator[Any], executor: Executor) -> Iterator[Measurement]:
        start = time.monotonic()
        for count, case in enumerate(cases, 1):
            yield self.variant.measure(case)
            spent = time.monotonic() - start
            if executor.workers > 1 and spent > _ALONE_SECONDS and _pickled(case):
                batch_size = max(1, int(count * _BATCH_SECONDS / spent))
                yield from self._share_out(cases, batch_size, executor)

    def _share_out(
        self, cases: Iterator[Any], batch_size: int, executor: Executor
    ) -> Iterator[Measurement]:
        batches = enumerate(iter(lambda: list(islice(cases, batch_size)), []))
        job = partial(_measure_batch, Recipe(self.variant))
        early: dict[int, list[Measurement]] = {}
        due = 0
        with executor:
            for (number, batch), (packed, footprint) in executor.map(job, batches):
                # Answers that cannot travel are found again here, as one worker would find them.
                early[number] = (
                    pickle.loads(packed) if packed else [*map(self.variant.measure, batch)]
                )
                self._elsewhere = self._elsewhere.widest(footprint)
                while due in early:
                    yield from early.pop(due)
                    due += 1


def _measure_batch(
    recipe: Recipe, batch: tuple[int, Sequence[Any]]
) -> tuple[bytes | None, Footprint]:
    variant = recipe.variant()
    return _pickled([variant.measure(case) for case in batch[1]]), variant.footprint


def _pickled(value: object) -> bytes | None:
    try:
        return pickle.dumps(value)
    except _UNPICKLABLE:
        return None
