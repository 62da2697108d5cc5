"""`zxbench test`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from zxbench.cli import arguments
from zxbench.cli.run import build_flags, tstates_of
from zxbench.errors import BenchError, InputError

if TYPE_CHECKING:
    from zxbench.report.outputs import Outputs


def run_tests(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A pasmo source, a snapshot, a tape or a binary.")
    ],
    symbols: arguments.Symbols = None,
    only: Annotated[
        list[str] | None,
        Option(
            metavar="TEXT",
            help="Run the tests whose names contain this, with * for anything. May be repeated.",
        ),
    ] = None,
    limit: Annotated[
        str, Option(metavar="TSTATES", help="Fail a test after so many T-states, or seconds.")
    ] = "10s",
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="Write the results as JUnit XML.")
    ] = None,
    lcov: Annotated[
        Path | None, Option(metavar="FILE", help="Write which lines ran, in lcov's format.")
    ] = None,
    include_dirs: arguments.IncludeDirs = None,
    equates: arguments.Equates = None,
    auto_local: arguments.AutoLocal = False,
    origin: arguments.Origin = None,
    machine: arguments.Machine = None,
    contended: arguments.Contended = None,
    rom: arguments.Rom = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Run unit tests that are written in assembly for DeZog: the UT_ labels."""

    from zxbench.formats.image import Image
    from zxbench.machine import Hardware
    from zxbench.observe import coverage
    from zxbench.observe.assembly_tests import Suite, find_tests
    from zxbench.program import Program
    from zxbench.report import assembly_tests as report
    from zxbench.report.outputs import Outputs
    from zxbench.report.terminal import print_json, warn
    from zxbench.toolchains.sources import open_program

    outputs = Outputs({"--junit": junit, "--lcov": lcov}, as_json=as_json)
    with _recording_errors(outputs):
        flags = build_flags(equates, include_dirs, auto_local, False, origin, symbols)
        built = open_program(file, replace(flags, machine=machine))
        outputs.protect_inputs()
        for warning in built.warnings:
            warn(warning)
        if not isinstance(built, Image):
            raise InputError(f"{file}: it holds no machine code")
        tests = find_tests(built, only or ())
        program = Program(built, hardware=Hardware(rom=rom, contended=contended, machine=machine))
        program.limit = tstates_of(limit, program.spectrum.hardware) or program.limit
        covered = coverage.Coverage(program) if lcov else None
        outcomes = []
        for outcome in map(Suite(program).run, tests):
            outcomes.append(outcome)
            if as_json:
                print_json(report.outcome_record(outcome, program.spectrum))
            elif outputs.is_stdout_free:
                print(report.outcome_text(outcome), flush=True)
        if covered:
            outputs.save("--lcov", partial(coverage.lcov, covered.lines()))
    outputs.save("--junit", partial(report.outcomes_junit, outcomes, file.name))
    if outputs.is_stdout_free:
        print(report.summary(outcomes, program.spectrum))
    if any(outcome.failure for outcome in outcomes):
        raise Exit(1)


@contextmanager
def _recording_errors(outputs: "Outputs") -> Iterator[None]:
    """Or an earlier run's report would stand, and CI would show it as this one's."""
    from zxbench.report.junit import error_junit

    try:
        yield
    except BaseException as error:
        message = str(error) if isinstance(error, BenchError) else f"stopped by {error!r}"
        with suppress(InputError):  # The first error is the one to show.
            outputs.save("--junit", partial(error_junit, message, "test"))
        raise
