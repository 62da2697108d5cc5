"""The `zx` fixture, and coverage of assembly sources with `--zx-lcov`."""

import sys
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any
from warnings import warn

import pytest

from zxbench.errors import InputError

if TYPE_CHECKING:
    from zxbench.build.image import BasicProgram, Image
    from zxbench.program import Coverage, Program

_COVERAGES = pytest.StashKey[list["Coverage"]]()
_LINES = pytest.StashKey[dict[str, dict[int, bool]]]()
_ASSEMBLER_KEYWORDS = ("defines", "include_dirs", "auto_local")
_WORKER_LINES = "zxbench_lines"


class BuildWarning(UserWarning):
    """Source that builds, but probably not as its author meant."""


class Loader:
    """Makes a Program. Keywords are those of `assemble` and of `Program`."""

    def __init__(self, folder: Path, coverages: "list[Coverage] | None") -> None:
        self._folder, self._coverages = folder, coverages

    def load(self, file: str | PathLike[str], **keywords: Any) -> "Program":
        """An .asm or .bas file, found from the test's own folder."""
        from zxbench.build.sources import CALLABLE_ORIGIN, BuildFlags, build_sources

        flags = self._assembler_flags(keywords)
        built = build_sources(
            [self._folder / file], BuildFlags(**flags, default_origin=CALLABLE_ORIGIN)
        )
        return self._program(built.program or built.images[0], keywords)

    def snippet(self, text: str, **keywords: Any) -> "Program":
        """Assembly given as text. It may INCLUDE files from the test's own folder."""
        from zxbench.build.assembler import assemble_text

        flags = self._assembler_flags(keywords)
        flags["include_dirs"].append(self._folder)
        return self._program(assemble_text(text, **flags), keywords)

    def _assembler_flags(self, keywords: dict[str, Any]) -> dict[str, Any]:
        flags = {name: keywords.pop(name) for name in _ASSEMBLER_KEYWORDS if name in keywords}
        return flags | {"include_dirs": [self._folder / d for d in flags.get("include_dirs", ())]}

    def _program(self, built: "Image | BasicProgram", keywords: dict[str, Any]) -> "Program":
        from zxbench.program import Program

        for warning in built.warnings:
            warn(warning, BuildWarning, stacklevel=3)
        keywords.setdefault("coverage", self._coverages is not None)
        program = Program(built, **keywords)
        if self._coverages is not None and program.coverage:
            self._coverages.append(program.coverage)
        return program


# Not for each test, or hypothesis would refuse it.
@pytest.fixture(scope="module")
def zx(request: pytest.FixtureRequest) -> Loader:
    """Loads Spectrum programs: `zx.load("file.asm")` or `zx.snippet("ret")`."""
    return Loader(request.path.parent, request.config.stash.get(_COVERAGES, None))


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("zxbench").addoption(
        "--zx-lcov", metavar="FILE", help="write which assembly lines ran, in lcov's format"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("zx_lcov"):
        config.stash[_COVERAGES], config.stash[_LINES] = [], {}


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """Under pytest-xdist, each worker hands its lines to the controller."""
    if lines := getattr(node, "workeroutput", {}).get(_WORKER_LINES):
        from zxbench.program.coverage import merge_lines

        merge_lines(node.config.stash[_LINES], lines)


def pytest_sessionfinish(session: pytest.Session) -> None:
    config = session.config
    if _COVERAGES not in config.stash:
        return
    from zxbench.files import write_whole
    from zxbench.program.coverage import lcov, merge_lines

    lines = config.stash[_LINES]
    for coverage in config.stash[_COVERAGES]:
        merge_lines(lines, coverage.lines())
    if hasattr(config, "workeroutput"):
        config.workeroutput[_WORKER_LINES] = lines
        return
    try:
        write_whole(config.invocation_params.dir / config.getoption("zx_lcov"), lcov(lines))
    except InputError as error:
        # Raising it here would lose the tests' own report.
        print(f"\nerror: --zx-lcov {error}", file=sys.stderr)
        session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if files := config.stash.get(_LINES, None):
        terminalreporter.section("Z80 coverage")
        for file, lines in sorted(files.items()):
            missed = ", ".join(str(number) for number, ran in sorted(lines.items()) if not ran)
            row = f"{file}: {sum(lines.values())} of {len(lines)} lines"
            terminalreporter.line(f"{row}; not run: {missed}" if missed else row)
