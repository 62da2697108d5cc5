"""A workload that needs no Python: one call, with registers and memory in and out."""

import json
import math
import random
import sys
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from zxbench.errors import InputError
from zxbench.formats.table import Table, quoted_key, shown
from zxbench.image import Image
from zxbench.machine.registers import distinct
from zxbench.program import Program
from zxbench.project.slots import Slots, Value
from zxbench.project.user_code import UserObject
from zxbench.toolchains.sources import BuildFlags, build_sources
from zxbench.workload.lazy import LazySequence
from zxbench.workload.options import Option, Settings
from zxbench.workload.workload import Verdict, Workload

Inputs = tuple[tuple[str, Value], ...]
"""A case: each register or label with its value."""

_MOST_CORNERS = 64


class Reading(NamedTuple):
    name: str
    found: int | bytes
    wanted: int | bytes


@dataclass(kw_only=True, eq=False)
class RoutineWorkload(Workload[Inputs, list[Reading]]):
    source: Path
    flags: BuildFlags
    routine: str | None
    options: Sequence[Option]
    preserves: str
    slots: Slots
    listed: Mapping[Inputs, Mapping[str, Value] | None]
    """Each case with its outputs, or with None to leave them to the reference."""
    ranges: Mapping[str, Sequence[Value]]
    reference: UserObject | None
    counted: Mapping[str, Sequence[str]]
    """The labels of each counter."""
    table: Table
    """Where all this was said. Labels can only be checked once the source is built."""

    def build(self, settings: Settings) -> Image:
        flags = replace(self.flags, defines={**self.flags.defines, **self.defines(settings)})
        image = build_sources([self.source], flags).images[0]
        labels = {
            "routine": [] if self.routine is None else [self.routine],
            "memory": list(self.slots.memory),
            "counters": [label for labels in self.counted.values() for label in labels],
        }
        for key, named in labels.items():
            with self.table.blaming(key):
                for label in named:
                    image.address(label)
        return image

    def fixed_cases(self) -> Sequence[Inputs]:
        """The listed cases, and the corners of the ranges."""
        ends = [
            dict.fromkeys([(name, values[0]), (name, values[-1])])
            for name, values in self.ranges.items()
        ]
        if math.prod(map(len, ends)) <= _MOST_CORNERS:
            corners = list(product(*ends)) if ends else []
        else:
            corners = [self._case_at(0), self._case_at(self._size - 1)]
        return list(dict.fromkeys([*self.listed, *corners]))

    def space(self) -> Sequence[Inputs]:
        if not self.ranges:
            return self.fixed_cases()
        if self._size > sys.maxsize:
            raise self.table.error("inputs", f"{self._size:,} cases are too many to run them all")
        return LazySequence(self._size, self._case_at)

    def random_cases(self, count: int, seed: int) -> Iterable[Inputs]:
        if not self.ranges or self._size < 2**48:
            return super().random_cases(count, seed)
        # One random float has too few bits to reach every case, and repeats are no worry.
        uniform = random.Random(seed).random
        return [
            tuple((name, of[int(uniform() * len(of))]) for name, of in self.ranges.items())
            for _ in range(count)
        ]

    def play(self, program: Program, case: Inputs) -> list[Reading]:
        slots = self.slots
        try:
            given = {name: slots.resolved(program, name, value) for name, value in case}
            wanted = {
                name: slots.resolved(program, name, value)
                for name, value in self._outputs(case, program).items()
            }
        except InputError as error:
            raise self.table.error(None, f"case {self.format_case(case)}: {error}") from error
        registers: dict[str, Any] = {}
        for name, value in given.items():
            if name in slots.memory:
                slots.write(program, name, value)
            else:
                registers[name] = value
        result = program.call(self.routine, preserves=self.preserves, **registers)
        return [
            Reading(
                name,
                slots.read(program, name, value) if name in slots.memory else getattr(result, name),
                value,
            )
            for name, value in wanted.items()
        ]

    def judge(self, case: Inputs, answer: list[Reading]) -> Verdict:
        wrong = [
            f"{name} is {_spelt(found)}, not {_spelt(wanted)}"
            for name, found, wanted in answer
            if found != wanted
        ]
        return Verdict(fault="; ".join(wrong) or None)

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        return {name: list(map(image.address, of)) for name, of in self.counted.items()}

    def format_case(self, case: Inputs) -> str:
        """As the inside of the case's `in` table."""
        return ", ".join(f"{quoted_key(name)}={_spelt(value)}" for name, value in case) or "{}"

    def parse_case(self, text: str) -> Inputs:
        inside = text.strip().removeprefix("{").removesuffix("}")
        try:
            given = tomllib.loads(f"case = {{{inside}}}")["case"]
            names = distinct(map(self.slots.input_name, given))
            return tuple(
                (name, self.slots.checked(name, value))
                for name, value in zip(names, given.values(), strict=True)
            )
        except tomllib.TOMLDecodeError:
            cause = f"write it like {self.format_case(self.fixed_cases()[0])!r}"
        except InputError as error:
            cause = str(error)
        raise InputError(f"{text!r} is not a case of {self.name}: {cause}")

    @property
    def _size(self) -> int:
        return math.prod(map(len, self.ranges.values()))

    def _case_at(self, place: int) -> Inputs:
        case = []
        for name, values in reversed(list(self.ranges.items())):
            place, digit = divmod(place, len(values))
            case.append((name, values[digit]))
        return tuple(reversed(case))

    def _outputs(self, case: Inputs, program: Program) -> Mapping[str, Value]:
        if (listed := self._listed_outputs.get(frozenset(case))) is not None:
            return listed
        if self.reference is None:
            return {}
        # The reference sees a label as its address, and a negative number as it was written.
        arguments = {
            name: self.slots.resolved(program, name, value) if isinstance(value, str) else value
            for name, value in case
        }
        outputs = self.reference.call(self.reference.load(), **arguments)
        try:
            if not isinstance(outputs, Mapping) or not outputs:
                raise InputError('it must return a dict of outputs, such as {"hl": 12}')
            names = distinct(self.slots.name(str(key)) for key in outputs)
            return dict(zip(names, map(self.slots.checked, names, outputs.values()), strict=True))
        except InputError as error:
            raise InputError(f"{self.reference} gave {shown(outputs)}: {error}") from error

    @cached_property
    def _listed_outputs(self) -> dict[frozenset[tuple[str, Value]], Mapping[str, Value] | None]:
        """So that a case is known whatever the order of its inputs."""
        return {frozenset(case): outputs for case, outputs in self.listed.items()}


def _spelt(value: Value) -> str:
    if not isinstance(value, bytes):
        return json.dumps(value)
    is_text = all(0x20 <= byte < 0x7F for byte in value)
    return json.dumps(value.decode() if is_text else list(value), separators=(",", ":"))
