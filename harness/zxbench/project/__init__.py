"""Reads zxbench.toml into workloads."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from zxbench.bench.workload import Workload
from zxbench.errors import InputError
from zxbench.formats.files import read_text, split_lines
from zxbench.formats.table import Table, shown, suggestion
from zxbench.project.programs import read_listed_program

FILE_NAME = "zxbench.toml"
VERSION = 1

_BASELINE = "zxbench-baseline.json"


@dataclass(frozen=True)
class Project:
    workloads: Sequence[Workload[Any, Any]]
    baseline: Path | None = None
    needs_baseline: bool = False
    """The file names its baseline, so a check cannot go without it."""
    threshold_percent: float = 1.0
    """How much worse than the baseline a figure may be."""
    seed: int = 0
    program_names: Sequence[str] = ()
    """All that the file lists, whether or not they were loaded."""
    tables: Table | None = None
    """What the file says of each."""


def load_project(path: str | PathLike[str] = FILE_NAME, *, programs: Sequence[str] = ()) -> Project:
    """The named programs of a zxbench.toml, or all of them. `path` may be its folder."""
    path = Path(path) / FILE_NAME if Path(path).is_dir() else Path(path)
    programs = [programs] if isinstance(programs, str) else programs
    top = Table(read_toml(path), path)
    if top.content.get("version", VERSION) != VERSION:
        found = shown(top.content["version"])
        raise top.error("version", f"this zxbench reads version {VERSION}, not {found}")
    top.allow("version", "check", "programs")
    top.require("version", f"put `version = {VERSION}` on the first line")
    listed, check = top.table("programs"), top.table("check")
    if not listed.content:
        raise top.error("programs", "there are none; add a table such as [programs.NAME]")
    for name in programs:
        if name not in listed:
            raise InputError(f"{path} has no program {name!r}; {suggestion(name, listed)}")
    check.allow("baseline", "threshold_percent", "seed")
    threshold = check.amount("threshold_percent")
    return Project(
        [read_listed_program(name, listed) for name in dict.fromkeys(programs or listed)],
        baseline=check.near(check.get("baseline", str) or _BASELINE),
        needs_baseline="baseline" in check,
        threshold_percent=Project.threshold_percent if threshold is None else threshold,
        seed=check.whole("seed", least=0) or Project.seed,
        program_names=list(listed),
        tables=listed,
    )


def read_toml(path: Path) -> dict[str, Any]:
    lines = split_lines(read_text(path))
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        if found is None or int(found[2]) > len(lines):
            raise InputError(f"{path}: not valid TOML: {error}") from error
        line = lines[int(found[2]) - 1].strip()[:80]
        raise InputError(f"{path}:{found[2]}: not valid TOML: {found[1]}, in `{line}`") from error
