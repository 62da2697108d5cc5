"""A project's programs as they were at a git revision, ready to run today's cases."""

from collections.abc import Mapping, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

from zxbench.bench.options import Option, Settings, settle
from zxbench.bench.user_code import user_errors
from zxbench.bench.variant import Variant
from zxbench.bench.workload import Workload, override
from zxbench.errors import InputError, ProgramError
from zxbench.formats.files import reading_scratch_files
from zxbench.formats.image import Build, Image
from zxbench.formats.table import Table
from zxbench.project import Project, read_toml
from zxbench.project.building import read_building
from zxbench.project.checkout import Checkout, checked_out
from zxbench.project.keys import FRAME_KEYS
from zxbench.project.original import Original
from zxbench.project.programs import read_program
from zxbench.project.routine_workload import RoutineWorkload
from zxbench.project.routines import read_slots
from zxbench.toolchains.sources import is_assembly

_ASKED_OF_TODAY = ("reference", "same_as", "preserves", "counters", "unit")
"""The keys that the earlier code is not held to, since it is only timed."""
_OF_A_BUILD = {
    "workload": ("writable", "limit"),
    "game": ("routine", "idle", "writable"),
    "routine": ("routine", "data", "writable", "limit"),
}
"""For each kind of program, the keys for which the earlier code has its own value or none."""


class Revision(NamedTuple):
    name: str
    """As the user wrote it."""
    commit: str
    """The start of its hash, which still names it once a branch has moved."""
    variants: Mapping[str, Variant[Any, Any]]
    """By today's name. A program that is new since then has none."""
    is_baseline: bool = True
    """False if only its outputs and screens count."""


def hold_against(
    project: Project, variants: Sequence[Variant[Any, Any]], revision: str, settings: Settings
) -> Revision:
    """Builds the earlier variants, and makes each the original of today's `outputs`.

    An option that is not in `settings` has the default that it had then.
    """
    if project.tables is None:
        raise InputError("--against needs a project; it cannot be used with --solver")
    tables, earlier = project.tables, {}
    try:
        with checked_out(tables.file.parent, revision) as checkout, reading_scratch_files():
            for variant in variants:
                table = tables.table(name := variant.workload.name)
                try:
                    if then := _earlier_table(name, table, checkout):
                        built = _build(name, then, settings, checkout)
                        earlier[name] = _variant(variant, table, then, built, revision)
                except (InputError, ProgramError) as error:
                    cause = str(error).replace(str(checkout.copy / "_")[:-1], "")
                    raise InputError(f"{name} does not build as it was then: {cause}") from error
    except InputError as error:
        raise InputError(f"--against {revision}: {error}") from error
    return Revision(revision, checkout.commit[:12], earlier)


def _earlier_table(name: str, today: Table, checkout: Checkout) -> Table | None:
    """Code that is older than the project's file is built as that file says today."""
    file = checkout.twin(today.file.parent) / today.file.name
    if file.exists():
        listed = Table(read_toml(file), file).table("programs")
        return listed.table(name) if name in listed else None
    table = Table(today.content, file)
    source = table.get("source", str) or (table.get("workload", str) or "").rpartition(":")[0]
    return table if (file.parent if "command" in table else table.near(source)).exists() else None


def _build(name: str, table: Table, settings: Settings, checkout: Checkout) -> Build:
    def known(options: Sequence[Option]) -> Settings:
        chosen = {**table.table("settings").content, **settings}
        return settle(
            options, {one.name: chosen[one.name] for one in options if one.name in chosen}
        )

    # A user's `build` method may name its files from the current folder.
    with chdir(table.file.parent), user_errors():
        if "source" in table:
            building = read_building(table)
            chosen = known(building.options)
            for path in (building.source, *building.flags.include_dirs, *building.flags.symbols):
                checkout.refuse_todays(Path(path))
            if building.command:
                checkout.refuse_todays_paths(building.command.arguments(chosen))
            built = building.build(chosen)
            if not (building.command or is_assembly(building.source)):
                return built  # It was committed as it is, whatever sources its symbols name.
        else:
            workload = read_program(name, table)
            code = workload.user_code()
            checkout.refuse_todays(Path(getattr(workload, "source", None) or code.folder))
            code.enter()
            built = workload.build(known(workload.options))
        for path in built.inputs if isinstance(built, Image) else ():
            checkout.refuse_todays(path)
        return built


def _variant(
    today: Variant[Any, Any], table: Table, then: Table, built: Build, revision: str
) -> Variant[Any, Any]:
    workload = _workload(today.workload.name, table, then)
    override(workload, name=f"{workload.name} at {revision}", stack=None, readonly=None, proof=None)
    override(today.workload, agrees_with=(*today.workload.agrees_with, workload.name))
    if isinstance(workload, RoutineWorkload) and isinstance(today.workload, RoutineWorkload):
        workload.slots = workload.slots.placed_as(read_slots(then))
        workload.listed = dict.fromkeys(workload.listed)
        image = workload.checked_build(built)
        if workload.outputs:
            today.workload.earlier = Original(workload, today.workload, image)
    return Variant(
        workload, today.settings, today.hardware, phase=today.requested_phase, built=built
    )


def _workload(name: str, today: Table, then: Table) -> Workload[Any, Any]:
    """Today's cases, with the labels that the program had then."""
    is_game = any(key in today for key in FRAME_KEYS)
    own: Sequence[str] = _OF_A_BUILD[
        "workload" if "workload" in today else "game" if is_game else "routine"
    ]
    content = {
        key: value for key, value in today.content.items() if key not in (*_ASKED_OF_TODAY, *own)
    }
    own = (*own, "loop") if "loop" in today else own
    content |= {key: value for key, value in then.content.items() if key in own}
    return read_program(name, Table(content, today.file))
