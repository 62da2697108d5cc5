"""Where reports are written."""

from collections.abc import Callable, Mapping
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.files import protect_inputs, write_whole
from zxbench.toolchains.sources import ASSEMBLY_ENDINGS, BASIC_ENDINGS, is_assembly

STDOUT = Path("-")

_SOURCE_ENDINGS = (*ASSEMBLY_ENDINGS, *BASIC_ENDINGS, ".inc", ".py")
_PROJECT_ENDINGS = (*_SOURCE_ENDINGS, ".tap", ".toml", ".json", ".yml", ".yaml")


class Outputs:
    """The files that a command's flags name. None is a flag that was not given."""

    def __init__(self, files: Mapping[str, Path | None], *, as_json: bool = False) -> None:
        """Each flag needs a place of its own, and must destroy no source."""
        self._files = {flag: path for flag, path in files.items() if path is not None}
        taken = {STDOUT.absolute(): "--json"} if as_json else {}
        for flag, path in self._files.items():
            _check_name(flag, path)
            if (other := taken.setdefault(path.absolute(), flag)) != flag:
                place = "stdout" if path == STDOUT else path
                raise InputError(
                    f"{other} and {flag} would both write to {place}; name another file"
                )
        self.is_stdout_free = STDOUT.absolute() not in taken
        """Whether the report for the terminal may be printed."""

    def protect_inputs(self) -> None:
        """Once everything is built, so that a mistake does not wait for the measuring."""
        for flag, path in self._files.items():
            protect_inputs(flag, path)

    def save(self, flag: str, content: Callable[[], str | bytes]) -> None:
        path = self._files.get(flag)
        if path == STDOUT:
            print(content(), end="")
        elif path:
            protect_inputs(flag, path)
            write_whole(path, content())

    def is_file(self, flag: str) -> bool:
        return self._files.get(flag, STDOUT) != STDOUT

    def is_saved_already(self, flag: str) -> bool:
        """Whether an earlier command's file is there."""
        return self.is_file(flag) and self._files[flag].is_file()


def _check_name(flag: str, path: Path) -> None:
    if flag == "--snapshot" and path.suffix.lower() == ".z80":
        if path.is_file() and is_assembly(path, is_input=False):
            raise InputError(f"{flag} {path}: that is an assembly source; name another file")
    elif path.suffix.lower() in _PROJECT_ENDINGS:
        raise InputError(
            f"{flag} {path}: a report cannot be a {path.suffix} file; choose another name"
        )
    if path.stem.lower() == "readme" and path.exists():
        raise InputError(f"{flag} {path}: the report would replace it; name another file")
    if path != STDOUT and path.is_dir():
        raise InputError(f"{flag} {path}: that is a folder; name a file")
