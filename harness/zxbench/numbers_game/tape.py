"""What `zxbench build` puts on the numbers game's tapes."""

from dataclasses import replace

from zxbench.bench.options import Settings, settle
from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.machine.screen import SCREEN
from zxbench.numbers_game.solvers import SOURCES, Solver, find_solver
from zxbench.numbers_game.workloads import BasicSolver, Z80Solver, solver_end
from zxbench.program import Program
from zxbench.toolchains.basic import tokenise_text
from zxbench.toolchains.sources import TapeParts, assemble_in_place

PARTS = ("game", "solver", "basic")

_USUAL_ORIGIN = 32768
_ORIGINS = range(0x4000, 0x10000)
_SYSTEM_AREA = range(23552, 23755)
_EXAMPLE_ROOM = 400
"""For the BASIC example's variables, its INPUT line and its stacks."""
_GAME = SOURCES / "asm" / "game"


def game_part(
    part: str, solver: Solver | str | None, chosen: Settings, origin: int | None
) -> TapeParts:
    """The game; a solver with a short BASIC program that calls it; or a BASIC prototype."""
    solver = solver if isinstance(solver, Solver) else find_solver(solver)
    if part not in PARTS:
        raise InputError(f"--part {part}: use {' or '.join(PARTS)}")
    if origin is not None and part != "solver":
        raise InputError("--origin goes with --part solver")
    if origin is not None and solver.own:
        raise InputError(f"--origin: {solver.name} lies where its source or zxbench.toml puts it")
    if part == "basic":
        prototype = BasicSolver(solver)
        return TapeParts((), prototype.build(settle(prototype.options, chosen)))
    image = _solver_image(solver, chosen, origin)
    return _game(solver, image) if part == "game" else _with_example(image)


def _game(solver: Solver, image: Image) -> TapeParts:
    defines = {"SOLVER": image.origin, "SOLVER_IS_COMPLETE": int(solver.is_complete)}
    game = assemble_in_place(_GAME / "compte.asm", defines=defines)
    if image.origin >= game.address("STACK_BOTTOM"):
        raise InputError(
            f"the {solver.name} solver starts at {image.origin}, but must lie below the game; "
            f"give it an origin of {_USUAL_ORIGIN}"
        )
    if (excess := solver_end(image) - game.address("STACK_BOTTOM")) > 0:
        raise InputError(
            f"with these options the {solver.name} solver is {excess:,} bytes too large "
            "for the game; use --part solver"
        )
    return TapeParts((image, game), screen=_loading_screen())


def _loading_screen() -> bytes:
    """The game's own drawing code paints it, so the two always look alike."""
    painter = Program(assemble_in_place(_GAME / "loading_screen.asm"))
    painter.call()
    return painter.read(SCREEN.start, len(SCREEN))


def _with_example(image: Image) -> TapeParts:
    example = (SOURCES / "basic" / "call_solver.bas").read_text(encoding="utf-8")
    placed = example.replace(
        f"CLEAR {_USUAL_ORIGIN - 1}: LET s={_USUAL_ORIGIN}",
        f"CLEAR {image.origin - 1}: LET s={image.origin}",
    )
    program = tokenise_text(placed)
    lowest = _SYSTEM_AREA.stop + len(program.code) + _EXAMPLE_ROOM
    if image.origin >= lowest:
        return TapeParts((image,), program)
    warning = f"--origin {image.origin}: the BASIC example is left out; it needs {lowest} or more"
    return TapeParts((replace(image, warnings=(*image.warnings, warning)),))


def _solver_image(solver: Solver, chosen: Settings, origin: int | None) -> Image:
    settings = settle(solver.options, chosen)
    usual = Z80Solver(solver).build(settings)
    if origin is None or origin == usual.origin:
        return usual
    if origin not in _ORIGINS:
        raise InputError(f"--origin {origin}: RAM goes from {_ORIGINS[0]} to {_ORIGINS[-1]}")
    too_high = InputError(f"--origin {origin}: the solver would run past 65535; go lower")
    if origin + len(usual.code) > _ORIGINS.stop:
        raise too_high
    image = Z80Solver(solver, origin=origin).build(settings)
    # The work areas after the code are only equates, which wrap without a word.
    end = origin + (image.address("solver_end") - origin) % _ORIGINS.stop
    if end > _ORIGINS.stop:
        raise too_high
    if origin < _SYSTEM_AREA.stop and end > _SYSTEM_AREA.start:
        raise InputError(
            f"--origin {origin}: the solver would lie on the system variables "
            f"({_SYSTEM_AREA[0]}-{_SYSTEM_AREA[-1]}); go higher"
        )
    return image
