"""The `zx` fixture, and the flags for coverage, stored screens and snapshots of failed tests.

Every pytest in the environment loads this, so it uses nothing that is new in pytest 7.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from zxbench.errors import InputError

if TYPE_CHECKING:
    from collections.abc import Generator

    from zxbench.loader import Loader
    from zxbench.observe.coverage import Coverage

_RECORD = "zxbench-coverage"
_VARIED = (
    "The registers and flags that a call does not set were varied; "
    "register_seed=False on zx.load gives those of USR."
)
_WORKER_LINES = "zxbench_lines"
_UPDATED_SCREENS = "zxbench_updated_screens"
"""An attribute of a test's report, which pytest-xdist carries to the controller."""


@dataclass(eq=False)
class _Record:
    """What `--zx-lcov` gathers. pytest keeps it for us as a plugin with no hooks."""

    coverages: list[Coverage] = field(default_factory=list)
    lines: dict[str, dict[int, bool]] = field(default_factory=dict)


def _record(config: pytest.Config) -> _Record | None:
    return config.pluginmanager.get_plugin(_RECORD)


# Not for each test, or hypothesis would refuse it.
@pytest.fixture(scope="module")
def zx(request: pytest.FixtureRequest) -> Loader:
    """Loads Spectrum programs: `zx.load("file.asm")` or `zx.snippet("ret")`."""
    from zxbench.loader import Loader

    record = _record(request.config)
    file = request.path if hasattr(request, "path") else Path(request.module.__file__)
    claims = None
    if request.config.getoption("zx_update_screens"):
        claims = request.getfixturevalue("tmp_path_factory").getbasetemp()
        claims = claims.parent if hasattr(request.config, "workerinput") else claims
    return Loader(file.parent, record.coverages if record else None, claims)


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("zxbench").addoption
    add("--zx-lcov", metavar="FILE", help="write which assembly lines ran, in lcov's format")
    add("--zx-update-screens", action="store_true", help="store the screens that tests compare")
    add("--zx-snapshots", metavar="FOLDER", help="save the machine of each failed test here")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("zx_lcov"):
        config.pluginmanager.register(_Record(), _RECORD)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: Any) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if "zxbench.machine" not in sys.modules:  # Most projects' tests have no Spectrum.
        return
    from zxbench.loader import Loader

    fixtures = getattr(item, "funcargs", None) or {}
    loader = fixtures.get("zx") if isinstance(fixtures.get("zx"), Loader) else None
    if report.failed and call.excinfo:
        from zxbench.report.failed_test import machines_report

        given = item.config.getoption("zx_snapshots")
        folder = item.config.invocation_params.dir / given if given else None
        others = [loader and loader.latest, *fixtures.values()]
        if text := machines_report(call.excinfo.value, others, item.nodeid, folder):
            report.sections.append(("Z80 state", text))
        if loader and loader.has_varied_registers:
            report.sections.append(("Z80 inputs", _VARIED))
    if loader and call.when == "teardown":
        setattr(report, _UPDATED_SCREENS, list(map(str, loader.updated_screens)))
        loader.end_test()


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """Under pytest-xdist, each worker hands its lines to the controller."""
    record = _record(node.config)
    if record and (lines := getattr(node, "workeroutput", {}).get(_WORKER_LINES)):
        from zxbench.observe.coverage import merge_lines

        merge_lines(record.lines, lines)


def pytest_sessionfinish(session: pytest.Session) -> None:
    config = session.config
    record = _record(config)
    if record is None:
        return
    from zxbench.formats.files import protect_inputs, write_whole
    from zxbench.observe.coverage import lcov, merge_lines

    lines = record.lines
    for coverage in record.coverages:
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
    if config.getoption("zx_update_screens"):
        reports = (report for kind in terminalreporter.stats.values() for report in kind)
        paths = {path for report in reports for path in getattr(report, _UPDATED_SCREENS, ())}
        terminalreporter.section(f"Screens stored: {len(paths)}")
        for path in sorted(paths):
            terminalreporter.line(path)
    if (record := _record(config)) and record.lines:
        terminalreporter.section("Z80 coverage")
        for file, lines in sorted(record.lines.items()):
            missed = ", ".join(str(number) for number, ran in sorted(lines.items()) if not ran)
            row = f"{file}: {sum(lines.values())} of {len(lines)} lines"
            terminalreporter.line(f"{row}; not run: {missed}" if missed else row)
