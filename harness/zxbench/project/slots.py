"""Where a routine's inputs and outputs lie: in registers, or in memory."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import index
from pathlib import Path
from typing import Any

from zxbench.errors import InputError
from zxbench.formats.files import read_bytes
from zxbench.formats.locations import MEMORY_SIZE
from zxbench.formats.numbers import whole_number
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


class NamedBlock(bytes):
    """A block that is known by its file, its seed or its fill, which keeps its case one line."""

    toml: str


Value = int | str | bytes
"""A number, a label with or without an offset, or the content of a block."""
Inputs = tuple[tuple[str, Value], ...]
"""A case: each register or label with its value."""

NUMBER_SIZES = {"byte": 1, "word": 2, "long": 4}

_LABEL = re.compile(r"([A-Za-z_.?@][\w.?@$]*) *(?:([-+]) *([0-9]{1,5}))?")


@dataclass(frozen=True)
class Slots:
    memory: Mapping[str, str | int]
    """By label: one of NUMBER_SIZES, or the length of a block."""
    stack: Mapping[str, str]
    """The arguments on the stack, in their order, each with one of NUMBER_SIZES."""
    folder: Path
    """Where the names of files start."""
    places: Mapping[str, str | int] = field(default_factory=dict)
    """The address or label of each part of `memory` that is not at the label of its own name."""

    def placed_as(self, other: "Slots") -> "Slots":
        """The same inputs and outputs, where another program has them."""
        places = {name: at for name, at in self.places.items() if name not in other.memory}
        stack = other.stack if other.stack.keys() == self.stack.keys() else self.stack
        return replace(self, stack=stack, places={**places, **other.places})

    def place(self, name: str) -> str | int:
        return self.places.get(name, name)

    def span(self, program: Program, name: str) -> range:
        start, size = program.address(self.place(name)), self.memory[name]
        return range(start, start + (size if isinstance(size, int) else NUMBER_SIZES[size]))

    def is_loaded(self, program: Program, name: str) -> bool:
        """Whether any of it is among the program's own bytes."""
        span = self.span(program, name)
        return any(
            one.address < span.stop and span.start < one.end for one in program.image.segments
        )

    def is_word(self, name: str) -> bool:
        return self._highest.get(name) == 0xFFFF

    @cached_property
    def _highest(self) -> dict[str, int]:
        """The largest number that each register, or number in memory, can hold."""
        numbers = {name: size for name, size in self._named.items() if isinstance(size, str)}
        return HIGHEST_VALUES | {name: 256 ** NUMBER_SIZES[numbers[name]] - 1 for name in numbers}

    @cached_property
    def _named(self) -> dict[str, str | int]:
        """All but the registers."""
        return {**self.memory, **self.stack}

    def are_plain(self, values: Iterable[tuple[str, Any]]) -> bool:
        """Whether each is named and given just as the machine holds it, as in most of a sweep."""
        highest = self._highest
        for name, value in values:
            if type(value) is not int or not 0 <= value <= highest.get(name, -1):
                return False
        return True

    def name(self, key: str) -> str:
        if key in self._named:
            return key
        try:
            return register_name(key)
        except InputError:
            hint = suggestion(key, [*self._named, *REGISTER_NAMES])
            raise InputError(f"{key!r} is not a register or a label in `memory`; {hint}") from None

    def input_name(self, key: str) -> str:
        if (name := self.name(key)) == "pc":
            raise InputError("pc cannot be set; `routine` says where to start")
        return name

    def stacked(self, given: dict[str, int]) -> bytes:
        """Takes the arguments that go on the stack out of a case's inputs."""
        if missing := [name for name in self.stack if name not in given]:
            raise InputError(f"it has no value for {missing[0]}, which is in `stack_args`")
        return b"".join(given.pop(n).to_bytes(self._number_size(n), "little") for n in self.stack)

    @cached_property
    def of_outputs(self) -> "Slots":
        """A stack argument is no output, so one that is called `a` leaves the register its name."""
        return replace(self, stack={})

    def check_inputs(self, names: Iterable[str]) -> None:
        check_overlaps(tuple(name for name in names if name not in self._named))

    def checked(self, name: str, value: Any) -> Value:
        """A value as it was written, if it fits."""
        size = self.memory.get(name)
        if isinstance(size, int):
            is_named = isinstance(value, dict)
            return _block(name, size, self._named_block(name, size, value) if is_named else value)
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
            value = program.address(self.place(label)) + (int(sign + offset) if sign else 0)
        return value if 0 <= value <= self._highest.get(name, -1) else self._unsigned(name, value)

    def write(self, program: Program, label: str, value: int | bytes) -> None:
        if isinstance(value, bytes):
            program.write(self.place(label), value)
        else:
            program.poke(self.place(label), value, self._number_size(label))

    def read(self, program: Program, label: str, like: int | bytes | None = None) -> int | bytes:
        """Of a block, as many bytes as `like` has, or else all."""
        if isinstance(size := self.memory[label], int):
            return program.read(self.place(label), len(like) if isinstance(like, bytes) else size)
        return program.peek(self.place(label), self._number_size(label))

    def output(
        self, program: Program, after: Registers, name: str, like: int | bytes | None = None
    ) -> int | bytes:
        return self.read(program, name, like) if name in self.memory else getattr(after, name)

    def _named_block(self, name: str, size: int, value: Mapping[str, Any]) -> NamedBlock:
        match list(value.items()):
            case [("file", str(file))]:
                block = NamedBlock(read_bytes(self.folder / file.replace("\\", "/"), MEMORY_SIZE))
            case [("fill", int(byte))] if 0 <= byte <= 0xFF:
                block = NamedBlock(bytes([byte]) * size)
            case [("random", int(seed))] if seed is not False:
                # A hash gives the same bytes in every version of Python, and others for each block.
                block = NamedBlock(hashlib.shake_128(f"{name} {seed:d}".encode()).digest(size))
            case _:
                raise InputError(
                    f'{shown(value)} is not a file; write it as {{ file = "name.bin" }}, '
                    "or give { fill = BYTE } or { random = SEED }"
                )
        [(key, given)] = value.items()
        block.toml = f"{{{key}={json.dumps(given)}}}"
        return block

    def _number_size(self, label: str) -> int:
        return NUMBER_SIZES[str(self._named[label])]

    def _unsigned(self, name: str, number: int) -> int:
        if name not in self._named:
            state = list(Registers())
            assign(state, {name: number})
            return int(getattr(Registers(*state), name))
        values = 1 << 8 * self._number_size(name)
        if not -values // 2 <= number < values:
            raise InputError(f"{number} does not fit in {name}, which holds 0 to {values - 1}")
        return number % values


def _block(name: str, size: int, value: Any) -> bytes:
    try:
        content = value.encode("ascii") if isinstance(value, str) else value
        content = content if isinstance(content, bytes) else bytes(list(content))
    except (TypeError, ValueError):
        raise InputError(f"{shown(value)} is not ASCII text or a list of bytes, 0 to 255") from None
    if len(content) > size:
        raise InputError(f"{len(content)} bytes do not fit in {name}, which holds {size}")
    return content
