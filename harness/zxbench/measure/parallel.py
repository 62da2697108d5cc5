"""Measures the cases of one variant on many cores."""

import pickle
import secrets
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from zxbench.errors import InputError
from zxbench.measure.executors import Executor
from zxbench.workload import Measurement, Variant
from zxbench.workload.variant import Footprint
from zxbench.workload.workload import Case

_ALONE_SECONDS = 0.2
"""Work that ends within this is not worth starting other processes for."""
_BATCH_SECONDS = 0.05

_worker = threading.local()


class Recipe:
    """A variant, packed for other processes. It holds the built bytes, so they build nothing."""

    def __init__(self, variant: Variant[Any, Any]) -> None:
        self._token = secrets.token_hex()
        """A worker that outlives a command must not take the next one's variant for the same."""
        parts = (variant.workload, variant.settings, variant.hardware, variant.program.built)
        try:
            self._packed = pickle.dumps(parts)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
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
            if executor.workers > 1 and (spent := time.monotonic() - start) > _ALONE_SECONDS:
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
            for (number, _), (measurements, footprint) in executor.map(job, batches):
                early[number] = measurements
                self._elsewhere = self._elsewhere.widest(footprint)
                while due in early:
                    yield from early.pop(due)
                    due += 1


def _measure_batch(
    recipe: Recipe, batch: tuple[int, Sequence[Any]]
) -> tuple[list[Measurement], Footprint]:
    variant = recipe.variant()
    return [variant.measure(case) for case in batch[1]], variant.footprint
