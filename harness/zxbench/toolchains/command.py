"""Runs a user's own build, and makes sure that what is then read is what it wrote."""

import os
import shlex
import signal
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from filelock import FileLock

from zxbench.errors import InputError, MissingToolError
from zxbench.formats.files import read_bytes
from zxbench.toolchains import cache

DEFAULT_SECONDS = 300.0

_LONG_AGO_NS = 400_000_000 * 10**9
"""In 1982. Every file system can hold it, and make takes such a file to be out of date."""
_MAX_LOG_BYTES = _MAX_PROTECTED_BYTES = 32 * 1024 * 1024
_SHOWN_LINES, _SHOWN_WIDTH = 40, 300
_POLL_SECONDS = 0.2


@contextmanager
def freshly_built(
    command: Sequence[str], folder: Path, outputs: Sequence[Path], seconds: float
) -> Iterator[None]:
    """Run the command in `folder`. No other build runs there until the block has read `outputs`."""
    _protect([*outputs, *(folder / argument for argument in command)])
    with _alone_in(folder):
        before = _times_beside(outputs)
        try:
            with _backdated(outputs) as unwritten:
                _run(command, folder, seconds)
        finally:
            _protect(path for path, _ in _times_beside(outputs).items() - before.items())
        if unwritten:
            raise InputError(
                f"`{shlex.join(command)}` did not write {unwritten[0]}; "
                "the command must write `source` and each symbol file every time that it runs"
            )
        yield


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    with ExitStack() as stack:
        # With no cache to keep a lock in, builds in one process still come one at a time.
        with suppress(OSError, RuntimeError):
            key = cache.key_of("command", os.path.realpath(folder))
            stack.enter_context(FileLock(cache.folder() / f"{key}.lock"))
        yield


@contextmanager
def _backdated(outputs: Sequence[Path]) -> Iterator[list[Path]]:
    """The list is filled, at the end, with the outputs that were not written meanwhile.

    Deleting them would show that too, but would lose a file that was named by mistake.
    """
    old = {path: path.stat() for path in outputs if path.is_file()}
    unwritten: list[Path] = []
    try:
        for path in old:
            try:
                os.utime(path, ns=(_LONG_AGO_NS, _LONG_AGO_NS))
            except OSError as error:
                raise InputError(f"{path}: cannot write it: {error.strerror}") from error
        yield unwritten
    finally:
        for path in outputs:
            if not path.is_file():
                unwritten.append(path)
            elif path in old and path.stat().st_mtime_ns == _LONG_AGO_NS:
                unwritten.append(path)
                os.utime(path, ns=(old[path].st_atime_ns, old[path].st_mtime_ns))


def _times_beside(outputs: Sequence[Path]) -> dict[Path, int]:
    """When each file in the outputs' folders was written."""
    times = {}
    for folder in {path.parent for path in outputs}:
        for path in folder.glob("*"):
            with suppress(OSError):
                times[path] = path.stat().st_mtime_ns
    return times


def _protect(paths: Iterable[Path]) -> None:
    """No report may replace a file that has been read."""
    for path in filter(os.path.isfile, paths):
        with suppress(InputError):
            read_bytes(path, _MAX_PROTECTED_BYTES)


def _run(command: Sequence[str], folder: Path, seconds: float) -> None:
    with TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # So that its children can be ended with it.
            )
        except FileNotFoundError as error:
            raise MissingToolError(
                f"the build's program {command[0]!r} was not found; install it, or put it on PATH"
            ) from error
        except (OSError, ValueError) as error:
            raise InputError(f"cannot run {command[0]!r}: {error}") from error
        try:
            failure = _wait(process, log, seconds)
        finally:
            _end(process)
        if failure:
            raise InputError("\n".join([f"`{shlex.join(command)}` {failure}", *_excerpt(log)]))


def _wait(process: subprocess.Popen[bytes], log: IO[bytes], seconds: float) -> str | None:
    """How it failed, if it did."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        with suppress(subprocess.TimeoutExpired):
            status = process.wait(min(left, _POLL_SECONDS))
            return f"failed with status {status}" if status else None
        if os.fstat(log.fileno()).st_size > _MAX_LOG_BYTES:
            return f"printed more than the limit of {_MAX_LOG_BYTES:,} bytes"
    return f"ran past its limit of {seconds:g} s (command_seconds sets another)"


def _end(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _excerpt(log: IO[bytes]) -> list[str]:
    """A compiler's first error tells most, and make's comes last."""
    log.seek(0)
    lines = log.read(_MAX_LOG_BYTES).decode(errors="replace").splitlines()
    if len(lines) > _SHOWN_LINES:
        half = _SHOWN_LINES // 2
        lines[half:-half] = [f"... and {len(lines) - _SHOWN_LINES:,} more lines ..."]
    return [f"    {line[:_SHOWN_WIDTH]}" for line in lines]
