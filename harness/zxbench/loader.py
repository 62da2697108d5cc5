"""Builds and loads the programs of a test. The `zx` fixture is one of these."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any
from warnings import warn

from zxbench.errors import BuildWarning
from zxbench.formats.image import Build
from zxbench.formats.numbers import checked_whole
from zxbench.machine import Spectrum
from zxbench.observe.coverage import Coverage
from zxbench.program.program import Program, spectrum_of
from zxbench.program.register_noise import RegisterNoise
from zxbench.toolchains.pasmo import as_folders, assemble_text
from zxbench.toolchains.sources import BuildFlags, open_program, output_flags

if TYPE_CHECKING:
    from zxbench.observe.screens import Area

_ASSEMBLER_KEYWORDS = ("defines", "auto_local", "default_origin")


class Loader:
    """Keywords are `register_seed`, and those of `assemble` and `Program`."""

    def __init__(
        self, folder: Path, coverages: list[Coverage] | None = None, claims: Path | None = None
    ) -> None:
        """Paths start at `folder`. Screens are stored if `claims` names a folder for all tests."""
        self._folder, self._coverages, self._claims = folder, coverages, claims
        self.updated_screens: list[Path] = []
        self._noises: dict[int, RegisterNoise] = {}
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
        beam: bool = False,
    ) -> None:
        """Fail unless the screen and its border look like this PNG file.

        `ignore` lists (rows, columns) of cells to leave out, each a number or a range.
        `beam` compares the last whole frame as the ULA drew it.
        """
        from zxbench.observe.screens import ScreenCheck  # Its libraries are slow to import.

        __tracebackhide__ = True
        path = Path(self._folder, picture)
        check = ScreenCheck(spectrum_of(machine), path, ignore, beam=beam)
        if self._claims is None:
            failure = check.failure()
        else:
            was_stored, failure = check.update(self._claims)
            self.updated_screens += [path] * was_stored
        if failure:
            raise AssertionError(failure)

    @property
    def has_varied_registers(self) -> bool:
        return any(noise.is_used for noise in self._noises.values())

    def end_test(self) -> None:
        """A test then finds the same registers, whichever tests ran before it."""
        self.latest, self.updated_screens = None, []
        for noise in self._noises.values():
            noise.restart()

    def _take_flags(self, keywords: dict[str, Any]) -> dict[str, Any]:
        folders = as_folders(keywords.pop("include_dirs", ()))
        return {
            "working_dir": self._folder / keywords.pop("working_dir", "."),
            "include_dirs": [self._folder / folder for folder in folders],
        } | {name: keywords.pop(name) for name in _ASSEMBLER_KEYWORDS if name in keywords}

    def _program(self, built: Build, keywords: dict[str, Any]) -> Program:
        for warning in built.warnings:
            warn(warning, BuildWarning, stacklevel=3)
        seed = keywords.pop("register_seed", 0)
        self.latest = program = Program(built, **keywords)
        if seed is not False:
            seed = checked_whole("register_seed", seed, least=0)
            program.register_noise = self._noises.setdefault(seed, RegisterNoise(seed))
        if self._coverages is not None:
            self._coverages.append(Coverage(program))
        return program
