"""`zxbench test`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from zxbench.cli import arguments
from zxbench.cli.starting import build_flags, tstates_of
from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.machine import Hardware
from zxbench.observe import coverage
from zxbench.observe.assembly_tests import Suite, find_tests
from zxbench.program import Program
from zxbench.report import assembly_tests as report
from zxbench.report.outputs import Outputs
from zxbench.report.terminal import print_json, warn
from zxbench.report.unfinished import reporting_errors, withdraw_earlier_reports
from zxbench.toolchains.sources import open_program


def command(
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
    junit: arguments.JUnit = None,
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
    outputs = Outputs({"--junit": junit, "--lcov": lcov}, as_json=as_json)
    with reporting_errors(outputs, "test"):
        flags = build_flags(equates, include_dirs, auto_local, False, origin, symbols)
        built = open_program(file, replace(flags, machine=machine))
        outputs.protect_inputs()
        withdraw_earlier_reports(outputs, "test")
        warn(*built.warnings)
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
