"""Where jobs run: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from typing import Self, TypeVar

from zxbench.bench import spawning
from zxbench.errors import InputError, ProgramError

Item = TypeVar("Item")
Output = TypeVar("Output")

JOBS_PER_WORKER = 2
"""One runs and one waits, so that no worker idles between them."""
_MOST_RESTARTS = 3
_MOST_WINDOWS_WORKERS = 61
"""Python refuses more."""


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
        self._pool: ProcessPoolExecutor | None = None
        self._needs_script = False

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
                self._close_broken()
                waiting, running = chain(running.values(), waiting), {}

    def close(self) -> None:
        if pool := self._pool:
            # Before Python 3.14 there is no public way to stop a running job.
            for process in list(pool._processes.values()):
                process.kill()
            pool.shutdown(cancel_futures=True)
        self._pool = None

    def _close_broken(self) -> None:
        processes = list(self._pool._processes.values()) if self._pool else []
        self.close()
        if any(process.exitcode == spawning.UNGUARDED_STATUS for process in processes):
            raise spawning.unguarded_script()

    def _submit(self, job: Callable[[Item], Output], item: Item) -> Future[Output]:
        starting = self._starting_workers(job, item)
        if self._pool is None:
            context = multiprocessing.get_context(spawning.start_method())
            self._pool = ProcessPoolExecutor(self.workers, context, _follow_parent)
        try:
            with starting:
                return self._pool.submit(job, item)
        except BrokenProcessPool as error:
            failed: Future[Output] = Future()
            failed.set_exception(error)
            return failed

    def _starting_workers(self, *work: object) -> AbstractContextManager[None]:
        """Any job that is submitted may start a worker."""
        if spawning.start_method() == "fork" or self._needs_script:
            return nullcontext()
        if not spawning.needs_script(*work):
            return spawning.script_hidden()
        spawning.check_script()
        self._needs_script = True
        return nullcontext()


def local_executor(workers: int | None = None) -> Executor:
    """By default, one worker for each core that this process may use."""
    if workers is None:
        has_affinity = hasattr(os, "sched_getaffinity")
        workers = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    if workers < 1:
        raise InputError(f"there cannot be {workers} workers; use 1 or more")
    if workers == 1:
        return InProcess()
    spawning.leave_if_importing_script()
    return ProcessPool(min(workers, _MOST_WINDOWS_WORKERS) if sys.platform == "win32" else workers)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""

    def wait_for_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_for_parent, daemon=True).start()
