"""The `zx` fixture, and coverage of assembly sources with `--zx-lcov`."""

import sys
from typing import TYPE_CHECKING, Any

import pytest

from zxbench.errors import InputError

if TYPE_CHECKING:
    from zxbench.program import Coverage
    from zxbench.program.loader import Loader

_COVERAGES = pytest.StashKey[list["Coverage"]]()
_LINES = pytest.StashKey[dict[str, dict[int, bool]]]()
_WORKER_LINES = "zxbench_lines"


# Not for each test, or hypothesis would refuse it.
@pytest.fixture(scope="module")
def zx(request: pytest.FixtureRequest) -> "Loader":
    """Loads Spectrum programs: `zx.load("file.asm")` or `zx.snippet("ret")`."""
    from zxbench.program.loader import Loader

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
    from zxbench.files import protect_inputs, write_whole
    from zxbench.program.coverage import lcov, merge_lines

    lines = config.stash[_LINES]
    for coverage in config.stash[_COVERAGES]:
        merge_lines(lines, coverage.lines())
    if hasattr(config, "workeroutput"):
        config.workeroutput[_WORKER_LINES] = lines
        return
    path = config.invocation_params.dir / config.getoption("zx_lcov")
    try:
        protect_inputs("the file", path)
        write_whole(path, lcov(lines))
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
