"""A solver in a user's project: any program that keeps the parameter block."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from compte.model import Option as ModelOption
from compte.model import Search, Settings
from compte.rules import Game
from zxbench.bench.workload import Workload
from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.numbers_game import block
from zxbench.numbers_game.block import Outcome
from zxbench.numbers_game.solvers import OwnParts, Solver
from zxbench.numbers_game.workloads import Z80Solver
from zxbench.program import Program
from zxbench.project.user_object import UserObject

_BASIC_TSTATES_PER_OPERATION = 15_000_000
"""A guess, for the progress bar."""


class OwnSolver(Z80Solver):
    build = Workload.build  # type: ignore[assignment]  # zxbench.toml says how.

    def __init__(self, model: Path | None, listing: tuple[Path, ...], fewest: bool) -> None:
        super().__init__(Solver("solver", (), None, None, is_complete=fewest))
        del self.source
        self.model, self.listing = model, listing

    def play(self, program: Program, case: Game) -> Outcome:
        block.check_version(program.image)
        return super().play(program, case)

    def judging_settings(self) -> Mapping[str, object]:
        return {**super().judging_settings(), "fewest_steps": self.solver.is_complete}


def own_solver(
    *,
    project_folder: Path,
    model: str | None = None,
    basic: str | Sequence[str] = (),
    fewest_steps: bool = False,
) -> OwnSolver:
    """The `workload` of a solver whose `source` is in a zxbench.toml.

    `model` is a Python file with `search` and `OPTIONS`, and `basic` lists a prototype's files.
    With `fewest_steps`, an answer is optimal only if no shorter one is as near.
    """
    names = [basic] if isinstance(basic, str) else basic
    if not isinstance(names, Sequence) or not all(
        isinstance(one, str) for one in (*names, model or "")
    ):
        raise InputError("in `arguments`, `model` names a file, and `basic` lists some")
    if not isinstance(fewest_steps, bool):
        raise InputError("in `arguments`, `fewest_steps` is true or false")
    search = (project_folder / model.replace("\\", "/")).resolve() if model else None
    listing = tuple(project_folder / name.replace("\\", "/") for name in names)
    return OwnSolver(search, listing, fewest_steps)


def solver_of(workload: Workload[Any, Any]) -> Solver:
    """A program of a project, for `solve` and `build`. Its model is loaded only now."""
    if not isinstance(workload, Z80Solver):
        raise InputError(
            f"{workload.name} is not a numbers-game solver; "
            'if it keeps the parameter block, give it workload = "zxbench:own_solver"'
        )

    def build(settings: Settings) -> Image:
        image = workload.build(settings)
        if not isinstance(image, Image):
            raise InputError(f"{workload.name}: a solver's `source` must be machine code")
        block.check_version(image)
        return image

    listing = workload.listing if isinstance(workload, OwnSolver) else workload.solver.listing
    solver = replace(
        workload.solver,
        name=workload.name,
        basic_tstates_per_operation=_BASIC_TSTATES_PER_OPERATION if listing else None,
        is_swept=False,
        own=OwnParts(tuple(workload.options), build, listing),
    )
    return (
        _with_model(solver, workload.model)
        if isinstance(workload, OwnSolver) and workload.model
        else solver
    )


def _with_model(solver: Solver, file: Path) -> Solver:
    search = UserObject(file, "search")
    options = search.sibling("OPTIONS")
    if not isinstance(options, Sequence) or not all(
        isinstance(one, ModelOption) for one in options
    ):
        raise InputError(f"{search}: its OPTIONS must list what compte.model.switch gives")

    def model(game: Game, settings: Settings) -> Search:
        with redirect_stdout(sys.stderr):  # What it prints must stay out of --json.
            found = search.call({}, game, settings)
        if not isinstance(found, Search):
            raise InputError(f"{search} must return a compte.model.Search, not {found!r:.40}")
        if not isinstance(found.operations, Integral):
            raise InputError(f"{search}: the Search's `operations` must be a whole number")
        return found

    return replace(solver, model_options=tuple(options), model=model)
