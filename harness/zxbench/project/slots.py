"""Where a routine's inputs and outputs lie: in registers, or in memory at a label."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import index
from typing import Any

from zxbench.errors import InputError
from zxbench.formats.table import shown, suggestion
from zxbench.machine.registers import (
    HIGHEST_VALUES,
    REGISTER_NAMES,
    Registers,
    assign,
    check_overlaps,
    register_name,
)
from zxbench.program import Program
from zxbench.spelling import whole_number

Value = int | str | bytes
"""A number, a label with or without an offset, or the content of a block."""

NUMBER_SIZES = {"byte": 1, "word": 2, "long": 4}

_LABEL = re.compile(r"([A-Za-z_.?@][\w.?@$]*) *(?:([-+]) *([0-9]{1,5}))?")


@dataclass(frozen=True)
class Slots:
    memory: Mapping[str, str | int]
    """By label: one of NUMBER_SIZES, or the length of a block."""

    @cached_property
    def _highest(self) -> dict[str, int]:
        """The largest number that each register, or number in memory, can hold."""
        numbers = {name: size for name, size in self.memory.items() if isinstance(size, str)}
        return HIGHEST_VALUES | {name: 256 ** NUMBER_SIZES[numbers[name]] - 1 for name in numbers}

    def are_plain(self, values: Iterable[tuple[str, Any]]) -> bool:
        """Whether each is named and given just as the machine holds it, as in most of a sweep."""
        highest = self._highest
        for name, value in values:
            if type(value) is not int or not 0 <= value <= highest.get(name, -1):
                return False
        return True

    def name(self, key: str) -> str:
        if key in self.memory:
            return key
        try:
            return register_name(key)
        except InputError:
            hint = suggestion(key, [*self.memory, *REGISTER_NAMES])
            raise InputError(f"{key!r} is not a register or a label in `memory`; {hint}") from None

    def input_name(self, key: str) -> str:
        if (name := self.name(key)) == "pc":
            raise InputError("pc cannot be set; `routine` says where to start")
        return name

    def check_inputs(self, names: Iterable[str]) -> None:
        check_overlaps(tuple(name for name in names if name not in self.memory))

    def checked(self, name: str, value: Any) -> Value:
        """A value as it was written, if it fits."""
        size = self.memory.get(name)
        if isinstance(size, int):
            return _block(name, size, value)
        number = whole_number(value) if isinstance(value, str) else value
        if number is None and isinstance(value, str) and _LABEL.fullmatch(value):
            return value
        try:
            self._unsigned(name, index(number))  # type: ignore[arg-type]
        except TypeError:
            raise InputError(f"{shown(value)} is not a whole number or a label") from None
        return int(number or 0)

    def resolved(self, program: Program, name: str, value: Value) -> int | bytes:
        """The value as the machine holds it."""
        if isinstance(value, bytes):
            return value
        if isinstance(value, str):
            label, sign, offset = next(_LABEL.finditer(value)).groups()
            value = program.address(label) + (int(sign + offset) if sign else 0)
        return self._unsigned(name, value)

    def write(self, program: Program, label: str, value: int | bytes) -> None:
        if isinstance(value, bytes):
            program.write(label, value)
        else:
            program.poke(label, value, self._number_size(label))

    def read(self, program: Program, label: str, like: int | bytes) -> int | bytes:
        if isinstance(like, bytes):
            return program.read(label, len(like))
        return program.peek(label, self._number_size(label))

    def _number_size(self, label: str) -> int:
        return NUMBER_SIZES[str(self.memory[label])]

    def _unsigned(self, name: str, number: int) -> int:
        if name not in self.memory:
            state = list(Registers())
            assign(state, {name: number})
            return int(getattr(Registers(*state), name))
        values = 1 << 8 * self._number_size(name)
        if not -values // 2 <= number < values:
            raise InputError(f"{number} does not fit in {name}, which holds 0 to {values - 1}")
        return number % values


def _block(name: str, size: int, value: Any) -> bytes:
    try:
        content = value.encode("ascii") if isinstance(value, str) else bytes(list(value))
    except (TypeError, ValueError):
        raise InputError(f"{shown(value)} is not ASCII text or a list of bytes, 0 to 255") from None
    if len(content) > size:
        raise InputError(f"{len(content)} bytes do not fit in {name}, which holds {size}")
    return content
