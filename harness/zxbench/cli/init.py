"""`zxbench init`."""

import json
import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from zxbench.errors import InputError

_TEMPLATES = Path(__file__).with_name("template")
_WORKFLOW = ".github/workflows/zxbench.yml"
_FILES = ("zxbench.toml", "multiply.asm", "reference.py", "test_multiply.py", _WORKFLOW)
_ORIGIN_MARK, _REPOSITORY_VARIABLE = "@ORIGIN@", "${{ vars.ZXBENCH }}"
_NEXT_STEPS = ("pytest", "zxbench check --update-baseline", "zxbench compare --vary unroll=off,on")


def init(
    folder: Annotated[Path, Argument(metavar="[FOLDER]", help="Default: this one.")] = Path(),
) -> None:
    """Start a project: a routine, its test, its budget and a GitHub Actions workflow."""
    from zxbench.files import write_whole

    if taken := [str(folder / name) for name in _FILES if os.path.lexists(folder / name)]:
        raise InputError(
            f"{', '.join(taken)}: already there, so nothing was written; name a new folder"
        )
    origin = _git_origin()
    for name in _FILES:
        text = (_TEMPLATES / f"{Path(name).name}.in").read_text("utf-8")
        filled = text.replace(_ORIGIN_MARK, json.dumps(origin) if origin else _REPOSITORY_VARIABLE)
        write_whole(folder / name, filled)
        print(f"Wrote {folder / name}")
    moving = [] if folder == Path() else [f"cd {shlex.quote(str(folder))}"]
    print("\nTry:", *moving, *_NEXT_STEPS, sep="\n  ")
    if origin is None:
        print("\nOn GitHub, set the repository variable ZXBENCH to where pip finds zxbench.")


def _git_origin() -> str | None:
    """The very commit that this zxbench was installed from, if pip fetched it with git."""
    from importlib.metadata import distribution

    origin = json.loads(distribution("zxbench").read_text("direct_url.json") or "{}")
    if origin.get("vcs_info", {}).get("vcs") != "git" or origin["url"].startswith("file:"):
        return None
    return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
