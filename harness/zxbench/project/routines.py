"""A program that zxbench.toml describes in full: registers and memory in and out."""

from collections.abc import Callable, Sequence

from zxbench.errors import InputError
from zxbench.formats.locations import MEMORY_SIZE
from zxbench.formats.numbers import whole_number
from zxbench.formats.table import Table, shown, suggestion
from zxbench.machine.engine import ROM_SIZE
from zxbench.machine.registers import REGISTER_NAMES, distinct, register_name
from zxbench.project.building import read_building
from zxbench.project.options import read_range
from zxbench.project.routine_workload import RoutineWorkload
from zxbench.project.slots import NUMBER_SIZES, Inputs, Slots, Value
from zxbench.project.user_object import UserObject


def read_routine(table: Table) -> RoutineWorkload:
    slots, counters, building = read_slots(table), table.table("counters"), read_building(table)
    inputs = table.table("inputs")
    workload = RoutineWorkload(
        building=building,
        routine=table.get("routine", str),
        options=building.options,
        preserves=_preserves(table),
        slots=slots,
        listed=_cases(table, slots),
        ranges=_ranges(inputs, slots),
        random_blocks=[name for name, given in inputs.content.items() if _is_random(given)],
        reference=_reference(table),
        outputs=_outputs(table, slots.of_outputs),
        counted={name: counters.texts(name) for name in counters},
        data=_data(table),
        table=table,
    )
    if not workload.listed and not workload.ranges:
        raise table.error("cases", "there are none; list some, or give ranges in `inputs`")
    if (unit := table.get("unit", str)) and unit not in counters:
        raise table.error("unit", f"there is no counter {unit!r}; {suggestion(unit, counters)}")
    return workload


def _preserves(table: Table) -> str:
    names = " ".join(table.texts("preserves")).replace(",", " ").split()
    with table.blaming("preserves"):
        return " ".join(map(register_name, names))


def _outputs(table: Table, slots: Slots) -> list[str]:
    names = table.texts("outputs")
    if not names and ("same_as" in table or "outputs" in table):
        example = 'outputs = ["hl", "carry", "screen"]'
        raise table.error("outputs", f"nothing would be compared; list some, as in {example}")
    with table.blaming("outputs"):
        return list(distinct(map(slots.name, names)))


def read_slots(table: Table) -> Slots:
    memory = table.table("memory")
    sizes, places = dict(memory.content), {}
    for name, size in memory.content.items():
        if isinstance(size, dict):
            memory.table(name).allow("at", "size")
            for key in ("at", "size"):
                memory.table(name).require(key, "write it as { at = 16384, size = 6912 }")
            size = sizes[name] = size["size"]
        if name.lower() in REGISTER_NAMES:
            raise memory.error(name, "this is a register's name; give the label another")
        if size not in list(NUMBER_SIZES) and not (type(size) is int and 0 < size < 0x10000):
            kinds = ", ".join(map(shown, NUMBER_SIZES))
            raise memory.error(name, f"{shown(size)} is not {kinds} or a number of bytes")
        if isinstance(memory.content[name], dict):
            places[name] = _place(memory.table(name), NUMBER_SIZES.get(size, size))
    return Slots(sizes, _stack_args(table), table.file.parent.absolute(), places)


def _place(block: Table, size: int) -> str | int:
    given = block.content["at"]
    if isinstance(given, str) and whole_number(given) is None:
        return given
    address = block.whole("at") or 0
    if not ROM_SIZE <= address <= MEMORY_SIZE - size:
        raise block.error("at", f"{size:,} bytes at {address} do not lie within the RAM")
    return address


def _stack_args(table: Table) -> dict[str, str]:
    """A list of names, each of which is a word, or a table that gives each one's kind."""
    kinds = table.content.get("stack_args")
    if not isinstance(kinds, dict):
        names = table.texts("stack_args")
        with table.blaming("stack_args"):
            kinds = dict.fromkeys(distinct(names), "word")
    for name, kind in kinds.items():
        if kind not in list(NUMBER_SIZES):
            allowed = ", ".join(map(shown, NUMBER_SIZES))
            raise table.error("stack_args", f"{name} is {shown(kind)}; use one of {allowed}")
        if name in table.table("memory"):
            raise table.error("stack_args", f"{name} is in `memory` too; give it another name")
    return kinds


def _data(table: Table) -> list[tuple[str, str | int | None]]:
    """Each label with its size, with the label that ends it, or with None for the rest."""
    given = table.content.get("data")
    if not isinstance(given, dict):
        return [(label, None) for label in table.texts("data")]
    for label, end in given.items():
        if not isinstance(end, str) and not (type(end) is int and end > 0):
            raise table.table("data").error(label, f"{shown(end)} is not a label or a size")
    return list(given.items())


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
        outputs = _values(case.table("out"), slots.of_outputs, slots.of_outputs.name)
        cases[inputs] = outputs if "out" in case else None
    return cases


def _values(table: Table, slots: Slots, naming: Callable[[str], str]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for key, value in table.content.items():
        with table.blaming(key):
            *_, name = distinct([*values, naming(key)])
            values[name] = slots.checked(name, value)
    return values


def _is_random(given: object) -> bool:
    return isinstance(given, dict) and len(given) == 1 and given.get("random") is True


def _ranges(inputs: Table, slots: Slots) -> dict[str, Sequence[Value]]:
    ranges: dict[str, Sequence[Value]] = {}
    for key, given in inputs.content.items():
        if _is_random(given):
            with inputs.blaming(key):
                if not isinstance(slots.memory.get(key), int):
                    raise InputError("only a block in `memory` can be random; give a range")
            given = [{"fill": 0}, {"fill": 0xFF}]
        elif isinstance(given, dict) and given.keys().isdisjoint(("file", "fill", "random")):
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
    if not callable(reference.value):
        raise table.error("reference", f"{reference} is not a function")
    return reference
