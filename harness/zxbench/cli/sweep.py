"""`zxbench sweep`."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from zxbench.bench.check import build_failures
from zxbench.bench.gates import Failure
from zxbench.bench.options import Settings
from zxbench.bench.sweep import Sweep, read_sweep, run_sweep
from zxbench.bench.sweep.staleness import as_recorded, outdated
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Workload
from zxbench.cli import arguments, measuring
from zxbench.cli.project import select_program
from zxbench.cli.shell import check_command
from zxbench.errors import InputError, ProgramError
from zxbench.machine import Hardware
from zxbench.project import FILE_NAME, load_project
from zxbench.report.sweep import show_sweep, sweep_record
from zxbench.report.terminal import note, print_json, progress, warn

Results = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Save the results to this file, and resume from it. Default: NAME.sweep.json.",
    ),
]
Part = Annotated[
    str | None,
    Option(
        "--range",
        metavar="START:STOP",
        help="Run only the cases with an index from START up to, but not including, STOP.",
    ),
]
Share = Annotated[
    str | None,
    Option(metavar="PERCENT", help="Run only this percentage of the cases, evenly spread."),
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
Status = Annotated[bool, Option("--status", help="Show the saved results, and run nothing.")]

_NOT_COMPARED = (
    "These saved results were not compared with today's program, which is not here, so they may "
    "be out of date; name its project with --config to find out."
)


def command(
    config: arguments.Config = None,
    solver: arguments.SolverName = None,
    program: arguments.ProgramName = None,
    options: arguments.Options = None,
    results: Results = None,
    part: Part = None,
    share: Share = None,
    status: Status = False,
    phase: measuring.Phase = None,
    workers: measuring.Workers = None,
    cluster: Cluster = None,
    clock: arguments.Clock = arguments.STOCK_CLOCK,
    contended: arguments.Contended = None,
    rom: arguments.Rom = None,
    as_json: arguments.AsJson = False,
) -> None:
    if status and (part or share or workers or cluster):
        raise InputError("--status runs nothing; drop --range, --share, --workers and --cluster")
    settings: Settings = arguments.assignments("--option", options)
    difference, caveats = None, []
    with measuring.stdout_reserved():
        if status and results and not (config or solver or program or options):
            found = read_sweep(results)
            workload, settings = _program_named(found.identity.program), found.identity.options
        else:
            workload, _ = select_program(config, solver, program)
        if workload is None:
            caveats.append(_NOT_COMPARED)
        else:
            hardware = Hardware(clock_mhz=clock, contended=contended, rom=rom)
            variant = Variant(workload, settings, hardware, phase=phase)
            _refuse_a_doubtful_build(variant)
            path = results or Path(re.sub(r"[^\w.-]", "_", workload.name) + ".sweep.json")
            if status:
                found, difference = _saved(path, variant)
            else:
                with _watching(path) as watch:
                    found = run_sweep(
                        variant,
                        path,
                        places=None if part is None else _range(part, len(variant.space)),
                        percent=100 if share is None else _percent(share),
                        workers=workers,
                        cluster=cluster,
                        watch=watch,
                    )

    def replay(failure: Failure) -> str:
        return check_command(
            config=config,
            solver=solver,
            program=None if solver else found.identity.program,
            option=[f"{name}={value}" for name, value in found.identity.options.items()],
            contended=None if found.identity.contended else False,
            rom=rom,
            case=failure.case,
            phase=phase if failure.phase is None else failure.phase,
        )

    if as_json:
        print_json(sweep_record(found, difference, caveats))
    else:
        show_sweep(found, difference, caveats, replay)
    if difference or found.failures():
        raise Exit(ProgramError.exit_status)


def _program_named(name: str) -> Workload[Any, Any] | None:
    """The project's program of that name, or else the bundled solver, if there is either."""
    from zxbench.numbers_game.solvers import SOLVERS

    listed = load_project().workloads if Path(FILE_NAME).exists() else ()
    bundled = select_program(None, name, None)[0] if name in SOLVERS else None
    return next((one for one in listed if one.name == name), bundled)


def _refuse_a_doubtful_build(variant: Variant[Any, Any]) -> None:
    for failure in build_failures(variant):
        raise ProgramError(f"{variant.workload.name}: {failure.message}")
    measuring.warn_of_builds([variant])


def _range(text: str, size: int) -> range:
    start, colon, stop = text.replace(",", "").partition(":")
    if not colon:
        raise InputError(f"--range {text}: write it as START:STOP, such as 0:1000")
    return range(
        arguments.number("--range", start or "0"),
        arguments.number("--range", stop) if stop else size,
    )


def _percent(text: str) -> float:
    try:
        return float(text.removesuffix("%"))
    except ValueError:
        raise InputError(f"--share {text}: give a percentage, such as 1 or 0.5%") from None


def _saved(path: Path, variant: Variant[Any, Any]) -> tuple[Sweep, str | None]:
    """The saved sweep under today's budget, and how it is out of date, if it is."""
    found = read_sweep(path)
    difference = outdated(as_recorded(variant, found), found)
    return replace(found, budget=variant.workload.budget), difference


@contextmanager
def _watching(path: Path) -> Iterator[Callable[[Sweep, int], None]]:
    """Shows progress, and each kind of failure as soon as it is certain."""
    advance: Callable[[float], None] | None = None
    total, told = 0, set[str]()

    def watch(sweep: Sweep, left: int) -> None:
        nonlocal advance, total
        if advance is None:
            note(f"{path}: {sweep.tally.cases:,} cases done, {left:,} to run")
            if left and sweep.identity.conditions is None:
                note(f"{path}: resuming under the conditions of the earlier zxbench that began it")
            advance, total = bar.enter_context(progress(sweep.identity.program, left)), left
        advance(total - left)
        for gate, failure in sweep.failures().items():
            if left and gate not in told:
                told.add(gate)
                warn(failure.message.partition("\n")[0])

    try:
        with ExitStack() as bar:
            yield watch
    except KeyboardInterrupt:
        if advance:
            note(f"Stopped. Run the same command again to resume from {path}.")
        raise
