"""A program's `command`: the user's own build, with a placeholder for each option."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from zxbench.bench.options import Option, Settings
from zxbench.formats.table import Table, shown, suggestion
from zxbench.toolchains.command import DEFAULT_SECONDS

_PLACEHOLDER = re.compile(r"\{(\{[\w.-]+\})\}|(?<!\$)\{([\w-]+(?:\.name)?)\}")
"""`{{X}}` is `{X}` itself, and `${X}` is left to a shell."""


@dataclass(frozen=True)
class Command:
    template: Sequence[str]
    options: Sequence[Option]
    defines: Mapping[str, int]
    seconds: float

    def arguments(self, settings: Settings) -> list[str]:
        values = self.values(settings)
        return [_PLACEHOLDER.sub(lambda at: at[1] or values[at[2]], text) for text in self.template]

    def values(self, settings: Settings) -> dict[str, str]:
        """An option stands for its number, as it does in assembly."""
        values = {name: str(number) for name, number in self.defines.items()}
        for option in self.options:
            value = settings.get(option.name, option.default)
            for name in _names(option):
                values |= {name: str(option.number(value)), f"{name}.name": str(value)}
        return values


def read_command(
    table: Table, options: Sequence[Option], defines: Mapping[str, int]
) -> Command | None:
    if "command" not in table:
        if "command_seconds" in table:
            raise table.error("command_seconds", "there is no `command` for it to limit")
        return None
    given = table.content["command"]
    if not isinstance(given, list) or not given:
        example = '["make", "FAST={FAST}"]'
        raise table.error("command", f"{shown(given)} is not a list of arguments, as in {example}")
    seconds = table.amount("command_seconds")
    if seconds == 0:
        raise table.error("command_seconds", "give more than 0")
    command = Command(table.texts("command"), options, defines, seconds or DEFAULT_SECONDS)
    _check_placeholders(table, command)
    return command


def _check_placeholders(table: Table, command: Command) -> None:
    known = command.values({})
    used = [at[2] for text in command.template for at in _PLACEHOLDER.finditer(text) if at[2]]
    for name in used:
        if name not in known:
            raise table.error("command", f"there is no option {name!r}; {suggestion(name, known)}")
    passed = {name.removesuffix(".name") for name in used}
    for names in [*map(_names, command.options), *([name] for name in command.defines)]:
        if passed.isdisjoint(names):
            raise table.error(
                "command", f"it has no {{{names[0]}}}, so the build would not get that value"
            )


def _names(option: Option) -> list[str]:
    return [option.name, option.symbol or option.name]
