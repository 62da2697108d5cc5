"""`zxbench init`."""

import json
import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from zxbench.cli.shell import command_line
from zxbench.errors import InputError
from zxbench.formats.files import write_whole

_TEMPLATES = Path(__file__).with_name("template")
_WORKFLOW = ".github/workflows/zxbench.yml"
_FILES = ("zxbench.toml", "multiply.asm", "reference.py", "test_multiply.py")
_ORIGIN_MARK, _REPOSITORY_VARIABLE = "@ORIGIN@", "${{ vars.ZXBENCH }}"
_FIRST_STEPS = ("pytest", "zxbench check --update-baseline")


def command(
    folder: Annotated[
        Path,
        Argument(
            metavar="[FOLDER]", help="Where to write the project. Default: the current folder."
        ),
    ] = Path(),
    solver: Annotated[
        str | None, Option(metavar="NAME", help="Start from a copy of this numbers-game solver.")
    ] = None,
) -> None:
    origin = _git_origin()
    files, next_steps = _routine_project() if solver is None else _solver_project(solver)
    installed_from = json.dumps(origin) if origin else _REPOSITORY_VARIABLE
    files[_WORKFLOW] = _template(_WORKFLOW).replace(_ORIGIN_MARK, installed_from)
    if taken := [str(folder / name) for name in files if os.path.lexists(folder / name)]:
        raise InputError(
            f"{', '.join(taken)}: already there, so nothing was written; name a new folder"
        )
    for name, text in files.items():
        write_whole(folder / name, text)
        print(f"Wrote {folder / name}")
    moving = [] if folder == Path() else [command_line(["cd", str(folder)])]
    print("\nTry:", *moving, *_FIRST_STEPS, *next_steps, sep="\n  ")
    if origin is None:
        print("\nOn GitHub, set the repository variable ZXBENCH to where pip finds zxbench.")


def _template(name: str) -> str:
    return (_TEMPLATES / f"{Path(name).name}.in").read_text("utf-8")


def _routine_project() -> tuple[dict[str, str], list[str]]:
    return {name: _template(name) for name in _FILES}, ["zxbench compare --vary unroll=off,on"]


def _solver_project(name: str) -> tuple[dict[str, str], list[str]]:
    from zxbench.numbers_game.solvers import find_solver
    from zxbench.numbers_game.starter import starter_files

    solver = find_solver(name)
    return starter_files(solver), [
        *(f"zxbench compare --vary {one.name} --no-fixed" for one in solver.options[:1]),
        f"zxbench solve 25 50 75 100 3 6 --target 952 --program {name}",
    ]


def _git_origin() -> str | None:
    """The commit that this zxbench was installed from, if a workflow with no key can fetch it."""
    from importlib.metadata import distribution

    origin = json.loads(distribution("zxbench").read_text("direct_url.json") or "{}")
    if origin.get("vcs_info", {}).get("vcs") != "git" or not origin["url"].startswith("http"):
        return None
    return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
