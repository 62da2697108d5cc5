"""A program that zxbench.toml describes in full: registers and memory in and out."""

from collections.abc import Callable, Sequence
from pathlib import Path

from zxbench.formats.table import Table, shown, suggestion
from zxbench.machine.registers import REGISTER_NAMES, distinct, register_name
from zxbench.project.options import check_equate, read_options, read_range
from zxbench.project.routine_workload import Inputs, RoutineWorkload
from zxbench.project.slots import NUMBER_SIZES, Slots, Value
from zxbench.project.user_code import UserObject
from zxbench.toolchains.sources import ASSEMBLY_ENDINGS, CALLABLE_ORIGIN, BuildFlags

ROUTINE_KEYS = (
    "source",
    "routine",
    "include_dirs",
    "defines",
    "auto_local",
    "options",
    "preserves",
    "memory",
    "cases",
    "inputs",
    "reference",
    "counters",
)


def read_routine(table: Table) -> RoutineWorkload:
    slots = _slots(table.table("memory"))
    counters, flags = table.table("counters"), _flags(table)
    workload = RoutineWorkload(
        source=_source(table),
        flags=flags,
        routine=table.get("routine", str),
        options=read_options(table.table("options"), flags.defines),
        preserves=_preserves(table),
        slots=slots,
        listed=_cases(table, slots),
        ranges=_ranges(table.table("inputs"), slots),
        reference=_reference(table),
        counted={name: counters.texts(name) for name in counters},
        table=table,
    )
    if not workload.listed and not workload.ranges:
        raise table.error("cases", "there are none; list some, or give ranges in `inputs`")
    if (unit := table.get("unit", str)) and unit not in counters:
        raise table.error("unit", f"there is no counter {unit!r}; {suggestion(unit, counters)}")
    return workload


def _source(table: Table) -> Path:
    source = table.near(table.get("source", str) or "")
    if source.suffix.lower() not in ASSEMBLY_ENDINGS:
        raise table.error("source", "name an .asm file; anything else needs a `workload`")
    if not source.is_file():
        others = [path.name for path in source.parent.glob(f"*{source.suffix}")]
        hint = f"; {suggestion(source.name, others)}" if others else ""
        raise table.error("source", f"there is no file {source}{hint}")
    return source.absolute()


def _flags(table: Table) -> BuildFlags:
    defines = table.table("defines")
    numbers = {name: defines.whole(name) or 0 for name in defines}
    for name, number in numbers.items():
        with defines.blaming(name):
            check_equate(name, number)
    folders = [table.near(name) for name in table.texts("include_dirs")]
    for folder in folders:
        if not folder.is_dir():
            raise table.error("include_dirs", f"there is no folder {folder}")
    return BuildFlags(
        defines=numbers,
        include_dirs=[folder.absolute() for folder in folders],
        auto_local=bool(table.get("auto_local", bool)),
        default_origin=CALLABLE_ORIGIN,
        working_dir=table.file.parent.absolute(),
    )


def _preserves(table: Table) -> str:
    names = " ".join(table.texts("preserves")).replace(",", " ").split()
    with table.blaming("preserves"):
        return " ".join(map(register_name, names))


def _slots(memory: Table) -> Slots:
    for name, size in memory.content.items():
        if name.lower() in REGISTER_NAMES:
            raise memory.error(name, "this is a register's name; give the label another")
        if size not in list(NUMBER_SIZES) and not (type(size) is int and 0 < size < 0x10000):
            kinds = ", ".join(map(shown, NUMBER_SIZES))
            raise memory.error(name, f"{shown(size)} is not {kinds} or a number of bytes")
    return Slots(memory.content)


def _cases(table: Table, slots: Slots) -> dict[Inputs, dict[str, Value] | None]:
    cases: dict[Inputs, dict[str, Value] | None] = {}
    seen = set()
    for case in table.tables("cases"):
        case.allow("in", "out")
        inputs = tuple(_values(case.table("in"), slots, slots.input_name).items())
        with case.blaming("in"):
            slots.check_inputs(dict(inputs))
        if frozenset(inputs) in seen:
            raise case.error("in", "an earlier case has the same inputs; keep one")
        seen.add(frozenset(inputs))
        cases[inputs] = _values(case.table("out"), slots, slots.name) if "out" in case else None
    return cases


def _values(table: Table, slots: Slots, naming: Callable[[str], str]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for key, value in table.content.items():
        with table.blaming(key):
            *_, name = distinct([*values, naming(key)])
            values[name] = slots.checked(name, value)
    return values


def _ranges(inputs: Table, slots: Slots) -> dict[str, Sequence[Value]]:
    ranges: dict[str, Sequence[Value]] = {}
    for key, given in inputs.content.items():
        if isinstance(given, dict):
            inputs.table(key).allow("from", "to", "step")
            given = read_range(inputs.table(key))
        elif not isinstance(given, list):
            given = [given]
        if not given:
            raise inputs.error(key, "the list is empty")
        with inputs.blaming(key):
            name = slots.input_name(key)
            slots.check_inputs([*ranges, name])
            if isinstance(given, range):
                slots.checked(name, given[0])
                slots.checked(name, given[-1])
                ranges[name] = given
            else:
                ranges[name] = list(dict.fromkeys(slots.checked(name, one) for one in given))
    return ranges


def _reference(table: Table) -> UserObject | None:
    text = table.get("reference", str)
    if text is None:
        return None
    with table.blaming("reference"):
        reference = UserObject.named(text, table.file.parent)
        function = reference.load()
    if not callable(function):
        raise table.error("reference", f"{reference} is not a function")
    return reference
