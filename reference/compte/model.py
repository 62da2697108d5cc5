"""What the models of the Z80 solvers have in common: their options and their result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from compte.rules import Answer

__all__ = ["Option", "Search", "Settings", "settle", "switch"]

Settings = Mapping[str, str | int]


class InvalidOptionError(ValueError):
    """An option that the solver lacks, or a value that the option does not take."""


@dataclass(frozen=True)
class Option:
    """A rule or routine that is chosen when a solver is built."""

    name: str
    values: tuple[str, ...] | range
    default: str | int
    summary: str

    def number(self, value: str | int) -> int:
        """The value as assembly and BASIC see it: its place in `values`, or the number itself."""
        if isinstance(self.values, range):
            return int(value)
        return self.values.index(value)


def switch(name: str, summary: str) -> Option:
    """An option that is on (1) unless it is turned off (0)."""
    return Option(name, ("off", "on"), "on", summary)


def settle(options: Sequence[Option], chosen: Settings | None) -> dict[str, str | int]:
    """A value for every option: the chosen one, or the default."""
    known = {option.name: option for option in options}
    for name, value in (chosen or {}).items():
        if name not in known:
            raise InvalidOptionError(f"there is no option {name!r}")
        if value not in known[name].values:
            raise InvalidOptionError(f"option {name} cannot be {value!r}")
    return {option.name: option.default for option in options} | dict(chosen or {})


@dataclass(frozen=True)
class Search:
    """A model's run to the end."""

    improvements: tuple[Answer, ...]
    """Each best answer so far, in turn. A solver stopped by the clock gives one of them."""
    operations: int

    @property
    def answer(self) -> Answer | None:
        return self.improvements[-1] if self.improvements else None
