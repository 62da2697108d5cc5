"""The `options` table of a program."""

from collections.abc import Iterable

from zxbench.bench.options import Option
from zxbench.formats.table import Table, shown
from zxbench.toolchains.pasmo.options import Options


def read_options(table: Table, defined: Iterable[str]) -> tuple[Option, ...]:
    """`defined` has the symbols that are taken already."""
    options, taken = tuple(_option(table, name) for name in table), set(defined)
    for option in options:
        symbol, values = option.symbol or option.name, option.values
        if symbol in taken:
            raise table.error(option.name, f"{symbol} is defined twice; give another `symbol`")
        taken.add(symbol)
        with table.blaming(option.name):
            for number in (values[0], values[-1]) if isinstance(values, range) else values.values():
                check_equate(symbol, number)
    return options


def check_equate(symbol: str, number: int) -> None:
    Options.checked({symbol: number}, auto_local=False, default_origin=0)


def _option(options: Table, name: str) -> Option:
    """A list of values alone, or a table that may also give the default and the symbol."""
    if isinstance(options.content[name], list):
        values = _listed_values(options, name)
        return Option(name, values, next(iter(values)))
    table = options.table(name)
    table.allow("values", "from", "to", "default", "symbol")
    allowed = _option_values(table)
    option = Option(name, allowed, str(next(iter(allowed))), symbol=table.get("symbol", str))
    with table.blaming("default"):
        default = option.parse(str(table.content.get("default", option.default)))
    return Option(name, allowed, default, symbol=option.symbol)


def _option_values(table: Table) -> dict[str, int] | range:
    if "values" not in table:
        return read_range(table)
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


def read_range(table: Table) -> range:
    for key in ("from", "to"):
        table.require(key, "write a range as { from = 0, to = 255 }")
    first, last = table.whole("from") or 0, table.whole("to") or 0
    if last < first:
        raise table.error("to", f"{last} is below `from`, which is {first}")
    return range(first, last + 1, table.whole("step", least=1) or 1)
