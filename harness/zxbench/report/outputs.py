"""Where reports are written."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.files import protect_inputs, write_whole
from zxbench.toolchains.sources import ASSEMBLY_ENDINGS, BASIC_ENDINGS

STDOUT = Path("-")

_SOURCE_ENDINGS = (*ASSEMBLY_ENDINGS, *BASIC_ENDINGS, ".inc", ".py")
_PROJECT_ENDINGS = (*_SOURCE_ENDINGS, ".tap", ".toml", ".json", ".yml", ".yaml")
_HEAD_BYTES = 1 << 18
_SNAPSHOT = rb"ZXST|.{6}\0\0.{22}[\x17\x36\x37]\0|.*\0\xed\xed\0\Z|(?=.*\0).{49182}\Z"
"""An SZX, a .z80 with a long header, or one with a short header that is packed or of full size."""
_KINDS = {
    "--junit": ("an earlier report", rb'<\?xml[^>]*>\s*<testsuites [^>]*name="zxbench"'),
    "--markdown": ("an earlier report", rb"## zxbench |Program [^\n]*: T-states over "),
    "--csv": ("an earlier report", rb'("program",)?"variant",'),
    "--html": ("an earlier report", rb"<!doctype html>.{,400}default-src 'none'; style-src"),
    "--callgrind": ("an earlier profile", rb"# callgrind format.{,40}creator: zxbench"),
    "--lcov": ("an lcov file", rb"(TN:[^\n]*\n)?SF:"),
    "--trace": ("an earlier trace", rb"#  T-state  registers"),
    "--ports": ("an earlier log of ports", rb"#  T-state  port"),
    "--sld": ("an SLD file", rb"\|SLD\.data\.version\|"),
    "--png": ("a PNG file", rb"\x89PNG"),
    "--wav": ("a WAV file", rb"RIFF....WAVE"),
    "snapshot": ("a snapshot", _SNAPSHOT),
}
"""What each flag may replace, and how such a file starts. Any other flag replaces nothing."""


class Outputs:
    """The files that a command's flags name. None is a flag that was not given."""

    def __init__(self, files: Mapping[str, Path | None], *, as_json: bool = False) -> None:
        """Each flag needs a file of its own, and may replace only one of its own kind."""
        self._files = {flag: path for flag, path in files.items() if path is not None}
        taken = {STDOUT.absolute(): "--json"} if as_json else {}
        for flag, path in self._files.items():
            _check_name(flag, path)
            _check_kind(flag, path)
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
            _check_kind(flag, path)
            write_whole(path, content())

    def is_file(self, flag: str) -> bool:
        return self._files.get(flag, STDOUT) != STDOUT

    def is_saved_already(self, flag: str) -> bool:
        """Whether an earlier command's file is there."""
        return self.is_file(flag) and self._files[flag].is_file()


def _check_name(flag: str, path: Path) -> None:
    ending = path.suffix.lower()
    if ending in _PROJECT_ENDINGS and not (flag.endswith("snapshot") and ending == ".z80"):
        raise InputError(
            f"{flag} {path}: a report cannot be a {path.suffix} file; choose another name"
        )
    if path != STDOUT and path.is_dir():
        raise InputError(f"{flag} {path}: that is a folder; name a file")


def _check_kind(flag: str, path: Path) -> None:
    if path == STDOUT or not path.is_file():
        return
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise InputError(f"{flag} {path}: cannot read it: {error.strerror}") from error
    kind, start = _KINDS.get("snapshot" if flag.endswith("snapshot") else flag, ("empty", rb"\Z"))
    if head.strip() and not re.match(start, head, re.DOTALL):
        raise InputError(
            f"{flag} {path}: that file is not {kind}, and would be lost; "
            "give the output another name, or delete the file"
        )
