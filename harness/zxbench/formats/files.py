"""Reads files as people save them, and writes files whole or not at all."""

import math
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from zxbench.errors import InputError

_LINE_END = re.compile(r"\r\n|\r|\n")
_MAX_TEXT_BYTES = 16 * 1024 * 1024
_END_OF_FILE = "\x1a"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
"""The library takes a file for UTF-16 or UTF-32 only if it has a byte order mark."""

_read: set[tuple[int, int]] = set()
"""The device and inode of each file that was read, which a link to it has too."""


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, refused without reading on if it is over `limit` bytes.

    No output may replace it afterwards.
    """
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
            status = os.fstat(file.fileno())
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from error
    if len(content) > limit:
        raise InputError(f"{path}: the file is larger than the limit of {limit:,} bytes")
    if stat.S_ISREG(status.st_mode):
        _read.add((status.st_dev, status.st_ino))
    return content


def read_text(path: Path, limit: int = _MAX_TEXT_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))


@contextmanager
def locked(path: Path, seconds: float, busy: str, *, is_brief: bool = False) -> Iterator[None]:
    """Keep other processes off a file. `busy` is the error if one has it for so many seconds.

    The system frees a lock however this process ends, but its file stays. A brief one is the
    file itself, so that nothing is left in the user's folder.
    """
    from filelock import FileLock, SoftFileLock, Timeout  # Slow to import.

    try:
        real = path.resolve()
        kind, ending = (SoftFileLock, "updating") if is_brief else (FileLock, "lock")
        lock = kind(real.with_name(f".{real.name}.{ending}")).acquire(seconds)
    except Timeout:
        raise InputError(f"{path}: {busy}") from None
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from error
    with lock:
        yield


def protect_inputs(flag: str, output: Path) -> None:
    """Refuse an output that would replace a file that has been read."""
    with suppress(OSError):
        status = output.stat()
        if (status.st_dev, status.st_ino) in _read:
            raise InputError(
                f"{flag} {output}: the build reads {output.name}; give the output another name"
            )


@contextmanager
def reading_scratch_files() -> Iterator[None]:
    """What the block reads is no input, since a new file may get its inode once it is deleted."""
    inputs = set(_read)
    try:
        yield
    finally:
        _read.intersection_update(inputs)


def forget_inputs() -> None:
    """For the start of a command, since a process may run several."""
    _read.clear()


def decode(content: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows Latin-1, with no BOM and no final Ctrl-Z."""
    return decode_with_encoding(content, name)[0]


def decode_with_encoding(content: bytes, name: str) -> tuple[str, str]:
    """The text, and the encoding that it was saved in."""
    from charset_normalizer import from_bytes  # Not needed for --help, and slow to import.

    # The library scores a sample as prose, which source code is not: it would take block graphics
    # in UTF-8 for Latin-1. With a sample of one character, the first encoding that fits wins.
    match = from_bytes(
        content,
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(
            f"{name}: not a text file, or UTF-16 with no byte order mark; save it as UTF-8"
        )
    return str(match).rstrip(_END_OF_FILE), match.encoding


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF and CR only, so that line numbers match an editor's."""
    lines = _LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def write_whole(path: Path, content: bytes | str) -> None:
    """Replace the file in one step, so that a failure leaves the old one as it was."""
    # A file name in another encoding keeps its bytes, so that tools can still open the file.
    data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe must not be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)  # resolve() raises on a loop of links.
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from error


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
