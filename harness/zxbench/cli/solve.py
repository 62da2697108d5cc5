"""`zxbench solve`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from zxbench.cli import arguments
from zxbench.cli.project import select_program
from zxbench.errors import InputError
from zxbench.machine import Hardware
from zxbench.numbers_game import display, listing
from zxbench.numbers_game.games_file import checked_game, read_games
from zxbench.numbers_game.own_solver import solver_of
from zxbench.numbers_game.solvers import Solver, find_solver
from zxbench.numbers_game.solving import (
    BASIC,
    PLATFORMS,
    PYTHON,
    Z80,
    Game,
    Solved,
    Solving,
    TimeLimits,
    why_not_mirrored,
)
from zxbench.report.terminal import duration, note, print_json, progress, warn

_HOST_TSTATES_A_SECOND = 500_000_000
"""A cautious figure for BASIC, used only to decide whether to warn."""
_LONG_WAIT_SECONDS = 60


def command(
    tiles: Annotated[
        list[str] | None, Argument(metavar="[TILE]...", help="Two to six tiles of 1 to 100.")
    ] = None,
    target: Annotated[
        int | None, Option(metavar="N", help="The number to reach, from 1 to 1000.")
    ] = None,
    games: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Read one game per row of a file: the tiles, then the target. Use - for stdin.",
        ),
    ] = None,
    solver: arguments.SolverName = None,
    config: arguments.Config = None,
    program: arguments.ProgramName = None,
    on: Annotated[
        str | None,
        Option(
            metavar="z80|basic|python|all", help="Run this version of the solver. Default: z80."
        ),
    ] = None,
    options: arguments.Options = None,
    time_limit: Annotated[
        str | None,
        Option(
            metavar="SECONDS|none",
            help="Stop after this much Spectrum time. Default: 45 on the Z80, and none in BASIC.",
        ),
    ] = None,
    clock: arguments.Clock = arguments.STOCK_CLOCK,
    contended: arguments.Contended = None,
    rom: arguments.Rom = None,
    list_all: Annotated[
        bool, Option("--all", help="List every solution, using the Python reference.")
    ] = False,
    chains: Annotated[
        bool,
        Option(
            "--chains",
            help="With --all, list left-to-right chains, in which a division may truncate.",
        ),
    ] = False,
    as_json: arguments.AsJson = False,
) -> None:
    to_solve = _games(tiles or [], target, games)
    if chains and not list_all:
        raise InputError("--chains goes with --all")
    hardware = Hardware(clock_mhz=clock, contended=contended, rom=rom)
    seconds = _seconds(time_limit)
    if list_all or (on or "").lower() == PYTHON:
        _warn_of_unused(hardware, seconds)
    if list_all:
        if solver or config or program or options or time_limit or on not in (None, "python"):
            raise InputError("--all uses the Python reference; leave out the solver's flags")
        for game in to_solve:
            (listing.show_chains if chains else listing.show_solutions)(game, as_json=as_json)
        return
    chosen_solver, hardware = _solver_and_machine(config, solver, program, hardware)
    settings = arguments.assignments("--option", options)
    solving = Solving(
        chosen_solver,
        _platforms(on, chosen_solver, settings),
        settings,
        TimeLimits() if time_limit is None else TimeLimits(seconds, seconds),
        hardware,
    )
    failures = 0
    for game in to_solve:
        results = [_solve(solving, game, platform, seconds) for platform in solving.platforms]
        if games is None and not as_json:
            display.show_game(results)
        for solved in results:
            if as_json:
                print_json(solved.as_dict())
            elif games is not None:
                display.show_row(solved)
            failures += _report_fault(solved)
    if failures:
        raise Exit(1)


def _seconds(time_limit: str | None) -> float | None:
    if time_limit is None or time_limit.lower() == "none":
        return None
    return arguments.seconds("--time-limit", time_limit)


def _games(tiles: list[str], target: int | None, file: Path | None) -> list[Game]:
    if file is not None:
        if tiles or target is not None:
            raise InputError("give either --games FILE, or the tiles and --target, not both")
        return read_games(file)
    if not tiles or target is None:
        raise InputError("give the tiles and --target, as in: solve 25 50 75 100 3 6 --target 952")
    numbers = [arguments.number("tile", tile) for tile in " ".join(tiles).replace(",", " ").split()]
    return [checked_game(numbers, target)]


def _solver_and_machine(
    config: Path | None, name: str | None, program: list[str] | None, hardware: Hardware
) -> tuple[Solver, Hardware]:
    """A project's solver has the contention that `check` gives it, so that their times agree."""
    if not (config or program):
        return find_solver(name), hardware

    workload, _ = select_program(config, name, program)
    if workload.machine not in (None, "48k"):
        warn(f"solve always runs on a 48K; use `check --case` to time {workload.name} on a 128K")
    return solver_of(workload), hardware.with_defaults(contended=workload.contended)


def _warn_of_unused(hardware: Hardware, time_limit: float | None) -> None:
    """No error, since a script may give the same flags for each platform."""
    given = {
        "--time-limit": time_limit,
        "--clock": hardware.clock_mhz != arguments.STOCK_CLOCK,
        "--contended": hardware.contended,
        "--rom": hardware.rom,
    }
    if flags := [flag for flag, is_given in given.items() if is_given]:
        warn(f"Python runs no Spectrum, so it ignores {' and '.join(flags)}")


def _platforms(on: str | None, solver: Solver, settings: dict[str, str]) -> list[str]:
    on = (on or Z80).lower()
    if on == "all":
        gaps = {platform: why_not_mirrored(solver, platform, settings) for platform in PLATFORMS}
        for platform, gap in gaps.items():
            if gap and solver.own:
                warn(f"{platform} is left out: {gap}")
        return [platform for platform, gap in gaps.items() if not gap]
    if on not in PLATFORMS:
        raise InputError(f"--on {on}: use {', '.join(PLATFORMS)} or all")
    return [on]


def _solve(solving: Solving, game: Game, on: str, time_limit: float | None) -> Solved:
    """BASIC is slow enough to need a progress bar, and sometimes a warning."""
    if on != BASIC:
        return solving.solve(game, on)
    if not solving.can_model:
        with progress("BASIC", None) as tick:
            return solving.solve(game, on, tick)
    operations = solving.model(game).operations
    expected = (operations + 1) * (solving.solver.basic_tstates_per_operation or 0)
    if time_limit is not None:
        expected = min(expected, solving.variants[on].program.spectrum.clock.tstates(time_limit))
    if (wait := expected / _HOST_TSTATES_A_SECOND) > _LONG_WAIT_SECONDS:
        warn(
            f"{game} takes {operations:,} operations: BASIC may keep this computer busy for "
            f"{duration(wait)}; --time-limit stops it sooner"
        )
    with progress("BASIC", expected) as tick:
        return solving.solve(game, on, tick)


def _report_fault(solved: Solved) -> bool:
    if solved.fault:
        note(f"error: {solved.game}, on {solved.on}: {solved.fault}")
    return solved.fault is not None
