"""Which programs a measuring command works on: a project's, or a bundled solver."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from zxbench.bench.workload import Workload
from zxbench.errors import InputError
from zxbench.project import FILE_NAME, Project, load_project


def select_project(
    config: Path | None, solver: str | None, programs: Sequence[str] | None = None
) -> Project:
    """What --config, --solver and --program name."""
    if solver is not None:
        if config or programs:
            raise InputError(
                "--solver picks a bundled solver, so it cannot be used with --config or --program"
            )
        from zxbench.numbers_game.workloads import solver_workload  # Slow to import.

        return Project([solver_workload(solver)])
    if config is None and not Path(FILE_NAME).exists():
        raise InputError(
            f"there is no {FILE_NAME} here; give --config FILE or --solver NAME, "
            "or start a project with `zxbench init`"
        )
    return load_project(config or FILE_NAME, programs=programs or ())


def select_program(
    config: Path | None, solver: str | None, program: Sequence[str] | None
) -> tuple[Workload[Any, Any], int]:
    """For a command that takes one program: that, and the project's seed."""
    if program and len(set(program)) > 1:
        raise InputError("this command takes one --program; run it once for each")
    project = select_project(config, solver, program)
    if len(project.workloads) > 1:
        names = " or ".join(workload.name for workload in project.workloads)
        raise InputError(f"the project has several programs; pick {names} with --program")
    return project.workloads[0], project.seed
