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

DEFAULT_SECONDS = 300.0

_LONG_AGO_NS = 400_000_000 * 10**9
"""In 1982. Every file system can hold it, and make takes such a file to be out of date."""
_MAX_LOG_BYTES = _MAX_PROTECTED_BYTES = 32 * 1024 * 1024
_SHOWN_LINES, _SHOWN_WIDTH = 40, 300
_POLL_SECONDS = 0.2
_LOCK_NAME = ".zxbench-build.lock"
_REMAKE_ALL = {"MAKEFLAGS": "B"}
"""make cannot tell that an object file was built with other options, by this command or any."""
_WATCHDOG = ("/bin/sh", "-c", "read line; kill -s KILL 0")
"""It kills its process group once its input is closed, which happens however zxbench ends."""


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
        try:
            stack.enter_context(FileLock(folder / _LOCK_NAME))
        except OSError as error:
            raise InputError(
                f"{folder}: cannot write {_LOCK_NAME}, by which builds take turns: {error.strerror}"
            ) from error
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
    with TemporaryFile() as log, _process_group() as group:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # make takes $(PWD) from its caller, and not from where it runs.
                env={**os.environ, **_REMAKE_ALL, "PWD": str(folder.absolute())},
                process_group=group,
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
            process.kill()
            process.wait()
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


@contextmanager
def _process_group() -> Iterator[int | None]:
    """A group of which no process outlives the block, or zxbench. Windows has none."""
    if os.name != "posix":
        yield None
        return
    with subprocess.Popen(_WATCHDOG, stdin=subprocess.PIPE, process_group=0) as watchdog:
        try:
            yield watchdog.pid
        finally:  # A process that was forked meanwhile would keep the input open.
            os.killpg(watchdog.pid, signal.SIGKILL)


def _excerpt(log: IO[bytes]) -> list[str]:
    """A compiler's first error tells most, and make's comes last."""
    log.seek(0)
    lines = log.read(_MAX_LOG_BYTES).decode(errors="replace").splitlines()
    if len(lines) > _SHOWN_LINES:
        half = _SHOWN_LINES // 2
        lines[half:-half] = [f"... and {len(lines) - _SHOWN_LINES:,} more lines ..."]
    return [f"    {line[:_SHOWN_WIDTH]}" for line in lines]
