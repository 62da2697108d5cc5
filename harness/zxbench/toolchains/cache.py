"""Keeps build results on disk, under a digest of everything that they were built from."""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from zxbench.errors import InputError
from zxbench.formats import files

PREBUILT = Path(__file__).with_name("prebuilt")
"""Entries that ship with the package, so that its own programs need no assembler.

They name no version of it, because every version that we support gives the same bytes for them.
"""
MAX_BYTES = 128 * 2**20
MAX_ENTRIES = 2_000

_FORMAT = 1
_MAX_ENTRY = 2**26
_ENTRY_NAME = re.compile(r"[0-9a-f]{64}(\.[\w.]+)?\.json")


def folder() -> Path:
    named = os.environ.get("ZXBENCH_CACHE")
    return Path(named) if named else platformdirs.user_cache_path("zxbench")


def key_of(*inputs: object) -> str:
    """A digest of JSON-like values, the same on every machine."""
    return hashlib.sha256(json.dumps([_FORMAT, *inputs]).encode()).hexdigest()


def load(key: str, version: str | None) -> Any:
    """What that version of the tool built, or None if the entry is absent or damaged.

    Where the tool is not installed, and so has no version, any version's build will do.
    """
    if (shipped := _read(PREBUILT / f"{key}.json", key)) is not None:
        return shipped
    with suppress(OSError, RuntimeError):  # RuntimeError: the user has no home folder.
        paths = [folder() / f"{key}.{version}.json"] if version else folder().glob(f"{key}.*.json")
        for path in sorted(paths):
            if (value := _read(path, key)) is not None:
                with suppress(OSError):
                    os.utime(path)  # What was used last is evicted last.
                return value
    return None


def store(key: str, version: str, value: object) -> None:
    """Keep a JSON-like value if the folder allows. No reader sees half an entry."""
    entry = {"format": _FORMAT, "digest": key_of(key, value), "value": value}
    with suppress(InputError, OSError, RuntimeError):
        path = folder() / f"{key}.{version}.json"
        files.write_whole(path, json.dumps(entry, separators=(",", ":")))
        _evict()


def _read(path: Path, key: str) -> Any:
    with suppress(InputError, ValueError, LookupError, TypeError, RecursionError):
        entry = json.loads(files.read_bytes(path, _MAX_ENTRY))
        if entry["digest"] == key_of(key, entry["value"]):
            return entry["value"]
    return None


def _evict() -> None:
    """Delete the entries used longest ago. The folder may hold a user's files too."""
    entries = []
    for path in folder().iterdir():
        if _ENTRY_NAME.fullmatch(path.name):
            with suppress(FileNotFoundError):  # Another build has just evicted it.
                status = path.stat()
                entries.append((status.st_mtime_ns, status.st_size, path))
    total = 0
    for count, (_, size, path) in enumerate(sorted(entries, reverse=True), 1):
        total += size
        if count > MAX_ENTRIES or total > MAX_BYTES:
            path.unlink(missing_ok=True)
