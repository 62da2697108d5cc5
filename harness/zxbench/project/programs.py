"""One [programs.NAME] table: what any program may say, and a workload written in Python."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from zxbench.bench.conditions import checked_accept
from zxbench.bench.options import Option, settle
from zxbench.bench.results import Played
from zxbench.bench.workload import Budget, Workload, override
from zxbench.formats.numbers import whole_number
from zxbench.formats.snapshot import SNAPSHOT_ENDINGS
from zxbench.formats.table import Table, shown, suggestion
from zxbench.machine import Hardware
from zxbench.machine.timing import Clock
from zxbench.program.guards import ALL_CODE
from zxbench.project.building import read_building
from zxbench.project.keys import ALL_KEYS, BUILD_KEYS, FRAME_BUDGETS, FRAME_KEYS, ROUTINE_KEYS
from zxbench.project.options import read_range
from zxbench.project.original import Original
from zxbench.project.python_workload import make_workload
from zxbench.project.routine_workload import RoutineWorkload
from zxbench.project.routines import read_routine


def read_listed_program(name: str, listed: Table) -> Workload[Any, Any]:
    """With the program that its `same_as` names."""
    table = listed.table(name)
    workload = read_program(name, table)
    chain = [name]
    while (other := (link := listed.table(chain[-1])).get("same_as", str)) is not None:
        if other not in listed:
            raise link.error(
                "same_as", f"there is no program {other!r}; {suggestion(other, listed)}"
            )
        if other in chain:
            cycle = " -> ".join([*chain, other])
            raise link.error("same_as", f"{cycle} is a cycle, so nothing gives the right outputs")
        chain.append(other)
    if chain[1:] and isinstance(workload, RoutineWorkload):
        original = read_program(chain[1], listed.table(chain[1]))
        if not isinstance(original, RoutineWorkload):
            raise table.error("same_as", f"{chain[1]} is a game loop or a workload, not a routine")
        workload.original, workload.agrees_with = Original(original, workload), (original.name,)
    return workload


def read_program(name: str, table: Table) -> Workload[Any, Any]:
    table.allow(*ALL_KEYS)
    if not name.strip() or not name.isprintable():
        raise table.error(None, "a program's name must be one line of visible text")
    workload = _python_workload(table) if "workload" in table else _routine_or_game(table)
    override(workload, name=name, **_attributes(table))
    override(workload, options=_with_defaults(table.table("settings"), workload))
    override(workload, budget=_budget(table.table("budget"), workload))
    return workload


def _attributes(table: Table) -> dict[str, object]:
    """What the table says in place of the workload's own attributes."""
    with table.blaming("machine"):
        machine = Hardware(machine=table.get("machine", str)).machine
    accepted = table.texts("accept")
    with table.blaming("accept"):
        checked_accept(accepted)
    proof, is_unseeded = table.get("proof", str), table.content.get("register_seed") is False
    given: dict[str, object] = {
        "machine": machine,
        "accept": accepted or None,
        "proof": table.near(proof) if proof else None,
        "unit": table.get("unit", str) or None,
        "default_cases": table.whole("random_cases", least=0),
        "stack": table.whole("stack", least=0),
        "limit": table.whole("limit", least=1),
        "register_seed": False if is_unseeded else table.whole("register_seed", least=0),
        "phase": _phase(table),
        **{key: table.get(key, bool) for key in ("contended", "kempston", "interrupts")},
    }
    for key in filter(table.content.__contains__, ("writable", "readonly")):
        is_code = key == "readonly" and table.content[key] == ALL_CODE
        listed = [ALL_CODE] if is_code else table.get(key, list) or ()
        given[key] = [_range(table, key, one) for one in listed]
    return {name: value for name, value in given.items() if value is not None}


def _phase(table: Table) -> int | range | None:
    if not isinstance(table.content.get("phase"), dict):
        return table.whole("phase", least=0)
    table.table("phase").allow("from", "to")
    return read_range(table.table("phase"))


def _range(table: Table, key: str, pair: object) -> tuple[str | int, int] | str:
    if key == "readonly" and pair == ALL_CODE:
        return ALL_CODE
    match pair:
        case [str() | int() as start, int(size)] if size > 0 and bool not in map(type, pair):
            number = whole_number(start) if isinstance(start, str) else start
            return start if number is None else number, size
    example = '[["buffer", 32], [16384, 6912]]'
    raise table.error(key, f"{shown(pair)} is not a start and a size; write it as {example}")


def _routine_or_game(table: Table) -> Workload[Any, Any]:
    if any(key in table for key in FRAME_KEYS):
        from zxbench.project.frames import read_frames  # It needs NumPy, which is slow to import.

        return read_frames(table)
    table.require("source", 'name the assembly file, or give workload = "file.py:Class"')
    if "arguments" in table:
        raise table.error("arguments", "only a program with a `workload` takes this")
    return read_routine(table)


def _python_workload(table: Table) -> Workload[Any, Any]:
    building = read_building(table) if "source" in table else None
    for key in (*ROUTINE_KEYS, *FRAME_KEYS):
        if key in table and not (building and key in BUILD_KEYS):
            raise table.error(key, "with a `workload`, its Python class decides this; remove it")
    text, arguments = table.get("workload", str) or "", table.table("arguments").content
    with table.blaming("workload"):
        return make_workload(text, arguments, table.file.parent.absolute(), building)


def _budget(table: Table, workload: Workload[Any, Any]) -> Budget:
    """The workload's own budget, with each bound that the file gives put in its place."""
    times = "worst_tstates", "worst_seconds", "mean_tstates", "mean_seconds"
    of_frames = FRAME_BUDGETS if isinstance(workload, Played) else ()
    table.allow(*times, "bytes", "optimal_rate", *of_frames)
    bounds: dict[str, Any] = {
        "worst_tstates": _tstates(table, "worst", workload),
        "mean_tstates": _tstates(table, "mean", workload),
        "bytes": table.whole("bytes", least=0),
        "optimal_rate": table.amount("optimal_rate", most=1),
    }
    given = {key: bound for key, bound in bounds.items() if bound is not None}
    return replace(workload.budget, **given)


def _tstates(table: Table, figure: str, workload: Workload[Any, Any]) -> int | None:
    seconds, tstates = table.amount(f"{figure}_seconds"), table.whole(f"{figure}_tstates", least=0)
    if seconds is None:
        return tstates
    if tstates is not None:
        raise table.error(f"{figure}_seconds", f"{figure}_tstates is given too; keep one")
    return _clock(workload).tstates(seconds)


def _clock(workload: Workload[Any, Any]) -> Clock:
    """A snapshot names its own machine, so one is opened to ask it."""
    hardware = Hardware(machine=workload.machine)
    source = Path(getattr(workload, "source", ""))
    if hardware.machine is None and source.suffix.lower() in SNAPSHOT_ENDINGS:
        built = workload.build(settle(workload.options, {}))
        hardware = hardware.suited_to(built)
    return hardware.clock


def _with_defaults(settings: Table, workload: Workload[Any, Any]) -> tuple[Option, ...]:
    options = {option.name: option for option in workload.options}
    for name, value in settings.content.items():
        if name not in options:
            raise settings.error(name, f"there is no such option; {suggestion(name, options)}")
        with settings.blaming(name):
            default = options[name].parse(str(value))
        options[name] = replace(options[name], default=default)
    return tuple(options.values())
