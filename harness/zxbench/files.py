"""Reads files as people save them, and writes files whole or not at all."""

import codecs
import os
import re
import secrets
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from zxbench.errors import InputError

_LINE_END = re.compile(r"\r\n|\r|\n")
_END_OF_FILE = "\x1a"
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)

_read: set[tuple[int, int]] = set()
"""The device and inode of each file that was read, which a link to it has too."""


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, refused without reading on if it is over `limit` bytes."""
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


def protect_inputs(flag: str, output: Path) -> None:
    """Refuse an output that would replace a file that has been read."""
    with suppress(OSError):
        status = output.stat()
        if (status.st_dev, status.st_ino) in _read:
            raise InputError(
                f"{flag} {output}: the build reads {output.name}; give the output another name"
            )


def forget_inputs() -> None:
    """For the start of a command, since a process may run several."""
    _read.clear()


def decode(content: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows Latin-1, with no BOM and no final Ctrl-Z."""
    encoding = _wide_encoding(content)
    try:
        text = content.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError as error:
        if encoding:
            raise InputError(f"{name}: broken {encoding.upper()}; save it as UTF-8") from error
        text = content.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{name}: not a text file; save it as plain text")
    return text.rstrip(_END_OF_FILE)


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF and CR only, so that line numbers match an editor's."""
    lines = _LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]


def write_whole(path: Path, content: bytes | str) -> None:
    """Replace the file in one step, so that a failure leaves the old one as it was."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe must not be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)  # resolve() raises on a loop of links.
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from error


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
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


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKED_ENCODINGS:
        if content.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero in every other byte of mostly ASCII text.
    even, odd = content[0::2].count(0), content[1::2].count(0)
    if max(even, odd) > len(content) // 3:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
