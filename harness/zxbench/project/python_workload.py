"""Makes the workload that a program's `workload` key names."""

from collections.abc import Mapping, Sequence
from copy import copy
from inspect import getattr_static, isfunction, signature
from os import PathLike
from pathlib import Path
from typing import Any

from zxbench.bench.options import Option
from zxbench.bench.workload import Budget, Origin, Workload, override
from zxbench.errors import InputError
from zxbench.project.building import Building
from zxbench.project.user_object import UserObject


def make_workload(
    text: str, arguments: Mapping[str, Any], folder: Path, building: Building | None
) -> Workload[Any, Any]:
    """`text` names a class, a function or an instance.

    `building` takes the place of the workload's own `source`, `build` and `options`.
    """
    maker = UserObject.named(text, folder)
    is_told_folder = (
        isfunction(maker.value) and "project_folder" in signature(maker.value).parameters
    )
    given = {"project_folder": folder, **arguments} if is_told_folder else arguments
    workload = maker.call(given) if callable(maker.value) else copy(maker.value)
    if not isinstance(workload, Workload):
        raise InputError(f"{maker} is not a zxbench.Workload, and does not make one")
    if isinstance(maker.home, Path):
        _find_files_beside(maker.home, workload, str(maker))
    if building:
        override(workload, source=building.source, options=building.options, build=building.build)
    if mistake := _mistake(workload, is_built=building is not None):
        raise InputError(f"{maker}{mistake}")
    bearing = {name: value for name, value in arguments.items() if name != "budget"}
    # A bundled solver must have the same sweep whether it is reached from here or by --solver.
    settings = {} if maker.is_bundled else {"arguments": bearing, "judge": maker.portable_name}
    remake = make_workload, (text, arguments, folder, building)
    override(workload, _project_origin=Origin(maker.code, settings, remake))
    return workload


def _find_files_beside(home: Path, workload: Workload[Any, Any], maker: str) -> None:
    for name in ("source", "proof"):
        if (file := getattr(workload, name, None)) is not None:
            if not isinstance(file, str | PathLike):
                raise InputError(f"{maker}: its `{name}` must be a file name, not {file!r:.40}")
            override(workload, **{name: home.parent / file})


def _mistake(workload: Workload[Any, Any], *, is_built: bool) -> str | None:
    has_build = is_built or type(workload).build is not Workload.build
    if getattr(workload, "source", None) is None and not has_build:
        return " needs a `source`, or a `build` method"
    if not isinstance(workload.budget, Budget):
        return ": its `budget` must be a zxbench.Budget"
    options = workload.options
    if not isinstance(options, Sequence) or not all(isinstance(one, Option) for one in options):
        return ": its `options` must be a list of zxbench.Option"
    if not isinstance(workload.default_cases, int):
        return ": its `default_cases` must be a whole number"
    if not callable(workload.random_cases):
        return ": `random_cases` is a method; set `default_cases` to a count"
    for name in dir(workload) if workload.budget is Workload.budget else ():
        if name != "budget" and isinstance(getattr_static(workload, name, None), Budget):
            return f": its Budget is named `{name}`; call it `budget`"
    return None
