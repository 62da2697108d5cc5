"""Keeps build results on disk, under a digest of everything that they were built from."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from zxbench import files
from zxbench.errors import InputError

PREBUILT = Path(__file__).with_name("prebuilt")
"""Entries that ship with the package, so that its own programs need no assembler."""

_FORMAT = 1
_MAX_ENTRY = 2**26


def folder() -> Path:
    named = os.environ.get("ZXBENCH_CACHE")
    return Path(named) if named else platformdirs.user_cache_path("zxbench")


def key_of(*inputs: object) -> str:
    """A digest of JSON-like values, the same on every machine."""
    return hashlib.sha256(json.dumps([_FORMAT, *inputs]).encode()).hexdigest()


def load(key: str) -> Any:
    """What was stored, or None if the entry is absent or damaged."""
    with suppress(RuntimeError):  # The user has no home folder.
        shipped = _read(PREBUILT, key)
        return _read(folder(), key) if shipped is None else shipped
    return None


def store(key: str, value: object) -> None:
    """Keep a JSON-like value if the folder allows. No reader sees half an entry."""
    entry = {"format": _FORMAT, "digest": key_of(key, value), "value": value}
    with suppress(InputError, RuntimeError):  # RuntimeError: the user has no home folder.
        files.write_whole(folder() / f"{key}.json", json.dumps(entry, separators=(",", ":")))


def _read(where: Path, key: str) -> Any:
    with suppress(InputError, ValueError, LookupError, TypeError, RecursionError):
        entry = json.loads(files.read_bytes(where / f"{key}.json", _MAX_ENTRY))
        if entry["digest"] == key_of(key, entry["value"]):
            return entry["value"]
    return None
