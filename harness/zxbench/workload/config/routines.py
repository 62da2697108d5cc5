"""A program that zxbench.toml describes in full: registers and memory in and out."""

from collections.abc import Callable, Sequence
from pathlib import Path

from zxbench.build.sources import ASSEMBLY_ENDINGS, CALLABLE_ORIGIN, BuildFlags
from zxbench.machine.registers import REGISTER_NAMES, register_name
from zxbench.workload.options import Option
from zxbench.workload.registers import Inputs, RegisterWorkload
from zxbench.workload.slots import NUMBER_SIZES, Slots, Value
from zxbench.workload.table import Table, shown, suggestion
from zxbench.workload.user_code import UserObject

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


def read_routine(table: Table) -> RegisterWorkload:
    slots = _slots(table.table("memory"))
    options, counters = table.table("options"), table.table("counters")
    workload = RegisterWorkload(
        source=_source(table),
        flags=_flags(table),
        routine=table.get("routine", str),
        options=tuple(_option(options, name) for name in options),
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
    folders = [table.near(name) for name in table.texts("include_dirs")]
    for folder in folders:
        if not folder.is_dir():
            raise table.error("include_dirs", f"there is no folder {folder}")
    return BuildFlags(
        defines={name: defines.whole(name) or 0 for name in defines},
        include_dirs=[folder.absolute() for folder in folders],
        auto_local=bool(table.get("auto_local", bool)),
        default_origin=CALLABLE_ORIGIN,
    )


def _option(options: Table, name: str) -> Option:
    """A list of values alone, or a table that may also give the default and the symbol."""
    if isinstance(options.content[name], list):
        values = _listed_values(options, name)
        return Option(name, values, next(iter(values)))
    table = options.table(name)
    table.allow("values", "from", "to", "default", "symbol")
    allowed = _option_values(table)
    option = Option(name, allowed, str(next(iter(allowed))), table.get("symbol", str))
    with table.blaming("default"):
        default = option.parse(str(table.content.get("default", option.default)))
    return Option(name, allowed, default, option.symbol)


def _option_values(table: Table) -> dict[str, int] | range:
    if "values" not in table:
        return _span(table)
    if "from" in table or "to" in table:
        raise table.error("values", "give either this or `from` and `to`")
    if not isinstance(table.content["values"], dict):
        return _listed_values(table, "values")
    numbered = table.table("values")
    if not numbered.content:
        raise table.error("values", "there are none")
    return {value: numbered.whole(value) or 0 for value in numbered}


def _listed_values(table: Table, key: str) -> dict[str, int]:
    """Names stand for 0, 1, 2 and so on; numbers stand for themselves."""
    values = table.get(key, list) or []
    kinds = set(map(type, values))
    if kinds not in ({str}, {int}) or len(set(values)) < len(values):
        raise table.error(key, f"{shown(values)} is not a list of distinct names, or of numbers")
    return {str(value): value if kinds == {int} else place for place, value in enumerate(values)}


def _span(table: Table) -> range:
    for key in ("from", "to"):
        table.require(key, "write a range as { from = 0, to = 255 }")
    first, last = table.whole("from") or 0, table.whole("to") or 0
    if last < first:
        raise table.error("to", f"{last} is below `from`, which is {first}")
    return range(first, last + 1, table.whole("step", least=1) or 1)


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
    for case in table.tables("cases"):
        case.allow("in", "out")
        inputs = tuple(_values(case.table("in"), slots, slots.input_name).items())
        if inputs in cases:
            raise case.error("in", "an earlier case has the same inputs; keep one")
        cases[inputs] = _values(case.table("out"), slots, slots.name) if "out" in case else None
    return cases


def _values(table: Table, slots: Slots, naming: Callable[[str], str]) -> dict[str, Value]:
    values = {}
    for key, value in table.content.items():
        with table.blaming(key):
            values[naming(key)] = slots.checked(naming(key), value)
    return values


def _ranges(inputs: Table, slots: Slots) -> dict[str, Sequence[Value]]:
    ranges: dict[str, Sequence[Value]] = {}
    for key, given in inputs.content.items():
        if isinstance(given, dict):
            inputs.table(key).allow("from", "to", "step")
            given = _span(inputs.table(key))
        elif not isinstance(given, list):
            given = [given]
        if not given:
            raise inputs.error(key, "the list is empty")
        with inputs.blaming(key):
            name = slots.input_name(key)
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
