"""Where reports are written."""

from collections.abc import Mapping
from pathlib import Path

from zxbench.errors import InputError
from zxbench.files import write_whole
from zxbench.toolchains.sources import ASSEMBLY_ENDINGS, BASIC_ENDINGS

STDOUT = Path("-")

_SOURCE_ENDINGS = (*ASSEMBLY_ENDINGS, *BASIC_ENDINGS, ".inc", ".py")
_PROJECT_ENDINGS = (*_SOURCE_ENDINGS, ".tap", ".toml", ".json", ".yml", ".yaml")


def check_outputs(outputs: Mapping[str, Path | None]) -> None:
    """Before the work starts: each flag needs a place of its own, and must destroy no source."""
    taken: dict[Path, str] = {}
    for flag, path in outputs.items():
        if path is None:
            continue
        if path.suffix.lower() in _PROJECT_ENDINGS:
            raise InputError(f"{flag} {path}: a report is no {path.suffix} file; name another")
        if path.stem.lower() == "readme" and path.exists():
            raise InputError(f"{flag} {path}: the report would replace it; name another file")
        if path != STDOUT and path.is_dir():
            raise InputError(f"{flag} {path}: that is a folder; name a file")
        if (other := taken.setdefault(path.absolute(), flag)) != flag:
            place = "stdout" if path == STDOUT else path
            raise InputError(f"{other} and {flag} would both write to {place}; name another file")


def save(path: Path, text: str) -> None:
    if path == STDOUT:
        print(text, end="")
    else:
        write_whole(path, text)
