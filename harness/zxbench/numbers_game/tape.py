"""What `zxbench build` puts on the numbers game's tapes."""

from zxbench.build.basic import tokenise_text
from zxbench.build.image import Image
from zxbench.build.sources import Built
from zxbench.errors import InputError
from zxbench.numbers_game.solvers import SOURCES, Solver, find_solver
from zxbench.numbers_game.workloads import BasicSolver, Z80Solver
from zxbench.workload import Settings
from zxbench.workload.options import settle

PARTS = ("game", "solver", "basic")

_USUAL_ORIGIN = 32768
_ORIGINS = range(0x4000, 0x10000)


def game_part(part: str, solver_name: str | None, chosen: Settings, origin: int | None) -> Built:
    """The game; a solver with a short BASIC program that calls it; or a BASIC prototype."""
    solver = find_solver(solver_name)
    if part not in PARTS:
        raise InputError(f"--part {part}: use {' or '.join(PARTS)}")
    if origin is not None and part != "solver":
        raise InputError("--origin goes with --part solver")
    if part == "basic":
        prototype = BasicSolver(solver)
        return Built((), prototype.build(settle(prototype.options, chosen)))
    image = _solver_image(solver, chosen, origin)
    example = (SOURCES / "basic" / "call_solver.bas").read_text(encoding="utf-8")
    placed = example.replace(
        f"CLEAR {_USUAL_ORIGIN - 1}: LET s={_USUAL_ORIGIN}",
        f"CLEAR {image.origin - 1}: LET s={image.origin}",
    )
    return Built((image,), tokenise_text(placed))


def _solver_image(solver: Solver, chosen: Settings, origin: int | None) -> Image:
    if origin is not None and origin not in _ORIGINS:
        raise InputError(f"--origin {origin}: RAM goes from {_ORIGINS[0]} to {_ORIGINS[-1]}")
    image = Z80Solver(solver, origin=origin).build(settle(solver.options, chosen))
    # The work areas after the code are only equates, which wrap without a word.
    if 0 < image.address("solver_end") < image.origin:
        raise InputError(f"--origin {origin}: the solver's work areas would run past 65535")
    return image
