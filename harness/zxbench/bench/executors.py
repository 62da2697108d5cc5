"""Where jobs run: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any, Self, TypeVar

from zxbench.errors import InputError, ProgramError

Item = TypeVar("Item")
Output = TypeVar("Output")

JOBS_PER_WORKER = 2
"""One runs and one waits, so that no worker idles between them."""
_MOST_RESTARTS = 3
_MOST_WINDOWS_WORKERS = 60
_ORPHAN_SECONDS = 0.1


class Executor(ABC):
    workers: int

    @abstractmethod
    def map(
        self, job: Callable[[Item], Output], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Output]]:
        """Each item once with its output, as they finish. Items are drawn only as needed."""

    @abstractmethod
    def close(self) -> None:
        """Drop any unfinished jobs at once."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class InProcess(Executor):
    workers = 1

    def map(
        self, job: Callable[[Item], Output], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Output]]:
        return ((item, job(item)) for item in items)

    def close(self) -> None:
        pass


class ProcessPool(Executor):
    """If a worker dies, the pool is started afresh and the unfinished jobs are run again."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._pool: Any = None

    def map(
        self, job: Callable[[Item], Output], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Output]]:
        waiting, restarts = iter(items), 0
        running: dict[Future[Output], Item] = {}
        while True:
            for item in islice(waiting, JOBS_PER_WORKER * self.workers - len(running)):
                running[self._submit(job, item)] = item
            if not running:
                return
            future = wait(running, return_when=FIRST_COMPLETED).done.pop()
            if not isinstance(future.exception(), BrokenProcessPool):
                restarts = 0
                yield running.pop(future), future.result()
            elif (restarts := restarts + 1) > _MOST_RESTARTS:
                raise ProgramError(
                    "the worker processes keep dying: memory may be short, or a case crashes Python"
                )
            else:
                self.close()
                waiting, running = chain(running.values(), waiting), {}

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool = None

    def _submit(self, job: Callable[[Item], Output], item: Item) -> Future[Output]:
        import loky  # Most checks end before they need a second process.

        if self._pool is None:
            # A fork starts at once, but is safe only on Linux. Elsewhere loky starts Python afresh,
            # without running the user's script again. $ZXBENCH_SPAWN lets Linux try that.
            can_fork = sys.platform == "linux" and not os.environ.get("ZXBENCH_SPAWN")
            context = multiprocessing.get_context("fork") if can_fork else None
            self._pool = loky.ProcessPoolExecutor(
                self.workers, context=context, initializer=_follow_parent, initargs=(os.getpid(),)
            )
        future: Future[Output] = Future()
        try:
            future = self._pool.submit(job, item)
        except BrokenProcessPool as error:
            future.set_exception(error)
        return future


def local_executor(workers: int | None = None) -> Executor:
    """By default, one worker for each core that this process may use."""
    if workers is None:
        has_affinity = hasattr(os, "sched_getaffinity")
        workers = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    if workers < 1:
        raise InputError(f"there cannot be {workers} workers; use 1 or more")
    if workers == 1:
        return InProcess()
    return ProcessPool(min(workers, _MOST_WINDOWS_WORKERS) if sys.platform == "win32" else workers)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C and stdout to the parent, and never outlive it."""

    def wait_for_parent() -> None:
        import psutil

        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_ORPHAN_SECONDS)

    def end_with_parent() -> None:
        try:
            wait_for_parent()
        finally:  # Asking after a process that has just gone is an error.
            os._exit(1)

    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
