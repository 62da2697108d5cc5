"""Builds and loads the programs of a test. The `zx` fixture is one of these."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any
from warnings import warn

from zxbench.errors import BuildWarning
from zxbench.formats.image import Build
from zxbench.machine import Spectrum
from zxbench.observe.coverage import Coverage
from zxbench.program.program import Program, spectrum_of
from zxbench.toolchains.pasmo import as_folders, assemble_text
from zxbench.toolchains.sources import CALLABLE_ORIGIN, BuildFlags, open_program, output_flags

if TYPE_CHECKING:
    from zxbench.observe.screens import Area

_ASSEMBLER_KEYWORDS = ("defines", "auto_local", "default_origin")


class Loader:
    """Keywords are those of `assemble` or `tokenise`, and of `Program`. Paths start at `folder`."""

    def __init__(
        self, folder: Path, coverages: list[Coverage] | None = None, *, update_screens: bool = False
    ) -> None:
        self._folder, self._coverages, self._updates_screens = folder, coverages, update_screens
        self.updated_screens: list[Path] = []
        self.latest: Program | None = None
        """The last that was loaded, for the report of a test that kept no variable for it."""

    def load(self, file: str | PathLike[str], **keywords: Any) -> Program:
        """A source, or what another toolchain built, with its `origin` and `symbols`."""
        flags = BuildFlags(
            braces=keywords.pop("braces", False),
            **output_flags(keywords.pop("origin", None), keywords.pop("symbols", ()), self._folder),
            machine=keywords.get("machine"),
            **self._take_flags(keywords),
        )
        return self._program(open_program(self._folder / file, flags), keywords)

    def snippet(self, text: str, **keywords: Any) -> Program:
        """Assembly given as text."""
        return self._program(assemble_text(text, **self._take_flags(keywords)), keywords)

    def assert_screen(
        self,
        machine: Program | Spectrum,
        picture: str | PathLike[str],
        *,
        ignore: "Iterable[Area]" = (),
    ) -> None:
        """Fail unless the screen and its border look like this PNG file.

        `ignore` lists (rows, columns) of cells to leave out, each a number or a range.
        """
        from zxbench.observe.screens import ScreenCheck  # Its libraries are slow to import.

        __tracebackhide__ = True
        path = Path(self._folder, picture)
        check = ScreenCheck(spectrum_of(machine), path, ignore)
        if self._updates_screens:
            self.updated_screens += [path] if check.update() else []
        elif failure := check.failure():
            raise AssertionError(failure)

    def _take_flags(self, keywords: dict[str, Any]) -> dict[str, Any]:
        folders = as_folders(keywords.pop("include_dirs", ()))
        return {
            "default_origin": CALLABLE_ORIGIN,
            "working_dir": self._folder / keywords.pop("working_dir", "."),
            "include_dirs": [self._folder / folder for folder in folders],
        } | {name: keywords.pop(name) for name in _ASSEMBLER_KEYWORDS if name in keywords}

    def _program(self, built: Build, keywords: dict[str, Any]) -> Program:
        for warning in built.warnings:
            warn(warning, BuildWarning, stacklevel=3)
        self.latest = program = Program(built, **keywords)
        if self._coverages is not None:
            self._coverages.append(Coverage(program))
        return program
