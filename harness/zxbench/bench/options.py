"""Choices that are made when a program is built."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from zxbench.errors import InputError
from zxbench.formats.numbers import whole_number

Settings = Mapping[str, str | int]
"""Values of options, by name."""

_OFF_NAMES = ("off", "no", "false", "none", "0")


@dataclass(frozen=True)
class Option:
    """An option and its values: names with the number that each stands for, or a range."""

    name: str
    values: Mapping[str, int] | range
    default: str | int
    _: KW_ONLY
    symbol: str | None = None
    """The equate that the source reads, if that is not the name itself."""

    def __post_init__(self) -> None:
        is_named = isinstance(self.values, Mapping) and all(isinstance(n, str) for n in self.values)
        if not (is_named or isinstance(self.values, range)) or not self.values:
            raise InputError(
                f'option {self.name}: give its values as a range, or like {{"off": 0, "on": 1}}'
            )

    def parse(self, value: str | int) -> str | int:
        """A value as typed, checked."""
        if isinstance(self.values, range):
            number = value if isinstance(value, int) else whole_number(value)
            if number is not None and number in self.values:
                return number
            allowed = f"a number from {self.values[0]} to {self.values[-1]}"
        elif str(value) in self.values:
            return str(value)
        else:
            allowed = " or ".join(self.values)
        raise InputError(f"option {self.name} cannot be {str(value)!r}; use {allowed}")

    def number(self, value: str | int) -> int:
        return int(value) if isinstance(self.values, range) else self.values[str(value)]


def settle(options: Sequence[Option], chosen: Settings) -> dict[str, str | int]:
    """A checked value for every option: the chosen one, or the default."""
    known = {option.name: option for option in options}
    for name in chosen:
        if name not in known:
            hint = f"use {', '.join(known)}" if known else "this program has none"
            raise InputError(f"there is no option {name!r}; {hint}")
    return {name: option.parse(chosen.get(name, option.default)) for name, option in known.items()}


def equates(options: Sequence[Option], settings: Settings) -> dict[str, int]:
    return {one.symbol or one.name: one.number(settings[one.name]) for one in options}


def off_value(option: Option) -> str | int | None:
    if isinstance(option.values, range):
        return 0 if 0 in option.values else None
    by_spelling = {value.lower(): value for value in option.values}
    return next((by_spelling[name] for name in _OFF_NAMES if name in by_spelling), None)
