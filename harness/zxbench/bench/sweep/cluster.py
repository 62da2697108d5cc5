"""The executor for many machines. All that relies on Dask is here."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from itertools import islice
from operator import call
from typing import Any

from zxbench.bench.executors import JOBS_PER_WORKER, Executor, Item, Output
from zxbench.errors import InputError, MissingToolError, ProgramError

CONNECT_SECONDS = 10.0
"""How long the scheduler may take to answer, and its first worker to join."""
_COUNT_SECONDS = 5


class Cluster(Executor):
    """Workers may join and leave at any time: Dask runs a lost job again."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise MissingToolError("a cluster needs Dask: pip install distributed") from error
        self._dask: Any = distributed
        self._address = address
        if not re.fullmatch(r"(\w+://)?[^/\s]+:\d+", address):
            raise InputError(f"{address!r} is not a scheduler's address; write it as HOST:PORT")
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            cause = "no Dask scheduler answers" if isinstance(error, OSError) else error
            raise InputError(f"{address}: {cause}; check the address") from error
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            self.close()
            advice = f"start some with `dask worker {address} --nworkers -1 --nthreads 1`"
            raise InputError(f"{address}: the scheduler has no workers; {advice}") from error
        self._count_workers()

    def map(
        self, job: Callable[[Item], Output], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Output]]:
        try:
            yield from self._map(job, iter(items))
        except self._dask.KilledWorker as error:
            raise ProgramError(
                f"{self._address}: the workers keep dying; see their logs"
            ) from error
        except ImportError as error:
            raise MissingToolError(f"{self._address}: a worker lacks a package: {error}") from error
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise InputError(f"{self._address}: the scheduler is lost; start it again") from error

    def close(self) -> None:
        self._client.close()

    def _map(
        self, job: Callable[[Item], Output], items: Iterator[Item]
    ) -> Iterator[tuple[Item, Output]]:
        # The job holds the program. As the result of a task it goes to each worker only once.
        shared = self._client.submit(partial(_same, job), pure=False)
        finished = self._dask.as_completed(loop=self._client.loop)
        running: dict[Any, Item] = {}
        while True:
            if time.monotonic() - self._counted_at > _COUNT_SECONDS:
                self._count_workers()
            for item in islice(items, max(JOBS_PER_WORKER * self.workers - len(running), 0)):
                future = self._client.submit(call, shared, item, pure=False)
                running[future] = item
                finished.add(future)
            if not running:
                return
            future = next(finished)
            yield running.pop(future), future.result()

    def _count_workers(self) -> None:
        self.workers = sum(self._client.nthreads().values()) or 1
        self._counted_at = time.monotonic()


def _same(job: Item) -> Item:
    return job
