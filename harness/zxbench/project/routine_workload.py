"""A workload that needs no Python: one call, with registers and memory in and out."""

import math
import random
import sys
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product
from typing import Any

from zxbench.bench.options import Option, Settings
from zxbench.bench.user_code import UserCode
from zxbench.bench.workload import LazySequence, Verdict, Workload
from zxbench.errors import InputError
from zxbench.formats.image import Build, Image
from zxbench.formats.table import Table, quoted_key, shown
from zxbench.machine.registers import Registers, distinct
from zxbench.machine.screen import SCREEN
from zxbench.machine.spectrum import UNSET_PAIRS
from zxbench.program import Program
from zxbench.program.guards import Preserved, preserved
from zxbench.project.building import Building
from zxbench.project.original import Original
from zxbench.project.readings import Reading, as_toml
from zxbench.project.sizes import counted_size
from zxbench.project.slots import Inputs, Slots, Value
from zxbench.project.user_object import UserObject

_MOST_CORNERS = 256
_LEAST_RANDOM_CASES = 1024
_BLANK_SCREEN = bytes(6144) + b"\x38" * 768
_LINKERS = (".noi", ".map", ".cdb")
_CORRECT, _NOT_JUDGED = Verdict(), Verdict(is_judged=False)
_key = cache(quoted_key)
_new_tuple = tuple.__new__
"""A named tuple's own constructor would slow a sweep."""


@dataclass(kw_only=True, eq=False)
class RoutineWorkload(Workload[Inputs, list[Reading]]):
    building: Building
    routine: str | None
    options: Sequence[Option]
    preserves: str
    slots: Slots
    listed: Mapping[Inputs, Mapping[str, Value] | None]
    """Each case with its outputs, or with None to leave them to the reference."""
    ranges: Mapping[str, Sequence[Value]]
    random_blocks: Sequence[str]
    """The inputs that get new random bytes in each case. Their ranges are only their two fills."""
    reference: UserObject | None
    outputs: Sequence[str]
    """What must agree with the originals."""
    counted: Mapping[str, Sequence[str]]
    """The labels of each counter."""
    data: Sequence[tuple[str, str | int | None]]
    """The labels of what is left out of the size, each with what ends it."""
    table: Table
    """Where all this was said. Labels can only be checked once the source is built."""

    original: Original | None = field(default=None, init=False)
    """The program that `same_as` names."""
    earlier: Original | None = field(default=None, init=False)
    """This program at the revision that it is held against."""

    _sized: tuple[Image | None, int] = None, 0
    """The latest image whose size was asked for, which a sweep does for every case."""

    def __post_init__(self) -> None:
        self.source = self.building.source
        self.is_space_complete = not self.random_blocks

    def build(self, settings: Settings) -> Image:
        image = self.checked_build(self.building.build(settings))
        if self.original:
            with self.table.blaming("same_as"):
                self.original.digest()  # This builds it, so that a mistake does not wait for a run.
        return image

    def checked_build(self, image: Build) -> Image:
        if not isinstance(image, Image):
            raise self.table.error("source", "it holds no machine code; BASIC needs a `workload`")
        labels = {
            "routine": [] if self.routine is None else [self.routine],
            "memory": [
                at for at in map(self.slots.place, self.slots.memory) if isinstance(at, str)
            ],
            "counters": [label for labels in self.counted.values() for label in labels],
        }
        for key, named in labels.items():
            with self.table.blaming(key):
                for label in named:
                    image.location(label)
        with self.table.blaming("data"):
            self._require_sizes()
            counted_size(image, self.data)
        return image

    def size(self, program: Program) -> int:
        if program.image is not self._sized[0]:
            self._sized = program.image, counted_size(program.image, self.data)
        return self._sized[1]

    def fixed_cases(self) -> Sequence[Inputs]:
        """The listed cases, and the corners of the ranges."""
        ends = [
            dict.fromkeys([(name, values[0]), (name, values[-1])])
            for name, values in self.ranges.items()
        ]
        if math.prod(map(len, ends)) <= _MOST_CORNERS:
            corners = list(product(*ends)) if ends else []
        else:
            corners = _every_pair_of([list(pair) for pair in ends])
        return list(dict.fromkeys([*self.listed, *corners]))

    def space(self) -> Sequence[Inputs]:
        if not self.ranges:
            return self.fixed_cases()
        if self._size > sys.maxsize:
            raise self.table.error("inputs", f"{self._size:,} cases are too many to run them all")
        return LazySequence(self.case_count(), self._case_at)

    def case_count(self) -> int:
        return self._size + len(self._appended) if self.ranges else len(self.listed)

    def nearby_cases(self, case: Inputs) -> Iterator[Inputs]:
        """Those with one input moved to an end, moved by a power of two, or with a bit flipped."""
        for place, (name, value) in enumerate(case):
            values = self.ranges.get(name, ())
            # A range would compare a label with each of its numbers in turn.
            if (isinstance(value, int) or not isinstance(values, range)) and value in values:
                at, last = values.index(value), len(values) - 1
                steps = [1 << bit for bit in range(last.bit_length())]
                near = [0, last, *(at ^ step for step in steps), *(at + step for step in steps)]
                for index in dict.fromkeys([*near, *(at - step for step in steps)]):
                    if 0 <= index <= last:
                        yield *case[:place], (name, values[index]), *case[place + 1 :]

    def random_cases(self, count: int, seed: int) -> Iterable[Inputs]:
        if not self.ranges or self._size < 2**48:
            return super().random_cases(count, seed)
        # One random float has too few bits to reach every case, and repeats are no worry.
        uniform = random.Random(seed).random
        cases = [
            tuple((name, of[int(uniform() * len(of))]) for name, of in self.ranges.items())
            for _ in range(count)
        ]
        return [self._randomised(case, int(uniform() * 2**32)) for case in cases]

    def play(self, program: Program, case: Inputs) -> list[Reading]:
        slots = self.slots
        try:
            given, wanted = self._given_and_wanted(program, case)
            originals = [
                (one, one.outputs(program, case)) for one in (self.original, self.earlier) if one
            ]
            after = self.call(program, given, is_as_loaded=not program.tstates)
        except InputError as error:
            raise self.table.error(None, f"case {self.format_case(case)}: {error}") from error
        readings = [
            _new_tuple(Reading, (name, slots.output(program, after, name, value), value))
            for name, value in wanted.items()
        ]
        for original, outputs in originals:
            for name, value in outputs.items():
                found = slots.output(program, after, name)
                readings.append(original.reading(program, name, found, value))
        return readings

    def call(self, program: Program, given: dict[str, Any], *, is_as_loaded: bool) -> Registers:
        """Call the routine with inputs that are checked, which `program.call` would do again."""
        slots, memory = self.slots, self.slots.memory
        stacked = slots.stacked(given) if slots.stack else b""
        for name in [name for name in given if name in memory] if memory else ():
            slots.write(program, name, given.pop(name))
        address, is_as_loaded = program.entry(self.routine), is_as_loaded and not memory
        after = program.try_call(
            address, given, program.limit, self._preserved, None, is_as_loaded, stacked
        )
        if program.fault:
            raise program.failure(self.routine)
        return after.registers

    def unset_registers(self, program: Program) -> tuple[int, ...]:
        """What the next call will find in the pairs that its case does not set."""
        if noise := program.spectrum.unset_registers:
            return noise
        state = program.spectrum.entry_registers(program.entry(self.routine))
        if self._preserved:
            self._preserved.mark(state)
        return tuple(getattr(Registers(*state), pair) for pair in UNSET_PAIRS)

    def differing_screens(self, program: Program, answer: list[Reading]) -> tuple[bytes, bytes]:
        screens = bytearray(_BLANK_SCREEN), bytearray(_BLANK_SCREEN)
        # What differs goes last, so that no other reading of the same block hides it.
        for name, found, wanted in sorted(answer, key=lambda one: one.found != one.wanted):
            if isinstance(found, bytes) and isinstance(wanted, bytes):
                for screen, block in zip(screens, (wanted, found), strict=True):
                    for address, byte in zip(self.slots.span(program, name), block, strict=False):
                        if address in SCREEN:
                            screen[address - SCREEN.start] = byte
        return bytes(screens[0]), bytes(screens[1])

    def judge(self, case: Inputs, answer: list[Reading]) -> Verdict:
        for _, found, wanted in answer:
            if found != wanted:
                wrong = (one.difference for one in answer if one.found != one.wanted)
                return Verdict("; ".join(dict.fromkeys(wrong)))
        return _CORRECT if answer else _NOT_JUDGED

    def user_code(self) -> UserCode:
        return self.reference.code if self.reference else super().user_code()

    def judging_settings(self) -> Mapping[str, object]:
        return {
            "routine": self.routine,
            "preserves": self.preserves,
            "memory": self.slots.memory,
            "places": self.slots.places or None,
            "random": self.random_blocks or None,
            "same_as": self.original and [self.original.digest(), *self.outputs],
            "stack_args": list(self.slots.stack.items()) or None,
            "data": self.data or None,
            "cases": list(self.listed.items()),
            "inputs": self.ranges,
            "reference": self.reference and self.reference.name,
            "judge": self.reference and self.reference.portable_name,
        }

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        return {name: list(map(image.location, of)) for name, of in self.counted.items()}

    def format_case(self, case: Inputs) -> str:
        """The inside of the case's `in` table."""
        text = ""
        for name, value in case:
            text += f", {_key(name)}={value if type(value) is int else as_toml(value)}"
        return text[2:] or "{}"

    def parse_case(self, text: str) -> Inputs:
        inside = text.strip()
        inside = inside[1:].removesuffix("}") if inside.startswith("{") else inside
        try:
            given = tomllib.loads(f"case = {{{inside}}}")["case"]
            names = distinct(map(self.slots.input_name, given))
            self.slots.check_inputs(names)
            return tuple(
                (name, self.slots.checked(name, value))
                for name, value in zip(names, given.values(), strict=True)
            )
        except tomllib.TOMLDecodeError:
            cause = f"write it like {self.format_case(self.fixed_cases()[0])!r}"
        except InputError as error:
            cause = str(error)
        raise InputError(f"{text!r} is not a case of {self.name}: {cause}")

    def _require_sizes(self) -> None:
        """A linker's list leaves out static functions, so its next label may lie beyond one."""
        lists = [file for file in self.building.flags.symbols if file.suffix.lower() in _LINKERS]
        for label in (label for label, end in self.data if end is None and lists):
            raise InputError(
                f"{lists[0].name} does not say where {label} ends, and code may follow it; "
                f"give its size, as in data = {{ {quoted_key(label)} = 4 }}"
            )

    @cached_property
    def _size(self) -> int:
        """If there are random blocks and few combinations, each is tried several times."""
        size = math.prod(count for _, _, count in self._digits)
        return size * math.ceil(_LEAST_RANDOM_CASES / size) if self.random_blocks else size

    @cached_property
    def _appended(self) -> Sequence[Inputs]:
        """The space ends with the fixed cases if chance would never fill a block as they do."""
        return self.fixed_cases() if self.random_blocks else ()

    def _case_at(self, index: int) -> Inputs:
        if index >= self._size:
            return self._appended[index - self._size]
        case: Inputs = ()
        rest = index
        for name, values, count in self._digits:
            case = ((name, values[rest % count]), *case)
            rest //= count
        return self._randomised(case, index) if self.random_blocks else case

    def _randomised(self, case: Inputs, seed: int) -> Inputs:
        blocks = {name: self.slots.checked(name, {"random": seed}) for name in self.random_blocks}
        return tuple((dict(case) | blocks).items())

    @cached_property
    def _preserved(self) -> Preserved | None:
        return preserved(self.preserves) if self.preserves else None

    @cached_property
    def _digits(self) -> list[tuple[str, Sequence[Value], int]]:
        """The inputs, from the one that changes fastest."""
        return [
            (name, values, 1 if name in self.random_blocks else len(values))
            for name, values in reversed(dict(self.ranges).items())
        ]

    def _given_and_wanted(
        self, program: Program, case: Inputs
    ) -> tuple[dict[str, Any], Mapping[str, int | bytes]]:
        """The inputs and outputs as the machine holds them."""
        slots, results = self.slots, self.slots.of_outputs
        given: dict[str, Any] = dict(case)
        arguments = given
        if not slots.are_plain(case):
            given = {name: slots.resolved(program, name, value) for name, value in case}
            # The reference sees a label as its address, and a negative number as it was written.
            arguments = {name: given[name] if isinstance(v, str) else v for name, v in case}
        outputs: Any = self._listed_outputs.get(frozenset(case))
        if outputs is None and self.reference:
            outputs = self.reference.call(arguments)
            if type(outputs) is dict and outputs and results.are_plain(outputs.items()):
                return given, outputs
            outputs = self._checked_outputs(outputs)
        wanted = {
            name: results.resolved(program, name, one) for name, one in (outputs or {}).items()
        }
        if empty := [name for name, value in wanted.items() if value == b""]:
            raise InputError(f"its output {empty[0]} is empty, so nothing would be compared there")
        if not wanted and self.reference:
            raise InputError(
                "its outputs are empty, so nothing would be compared; "
                f"give some, in its `out` or else from {self.reference}"
            )
        return given, wanted

    def _checked_outputs(self, outputs: Any) -> dict[str, Value]:
        try:
            if not isinstance(outputs, Mapping) or not outputs:
                raise InputError('it must return a dict of outputs, such as {"hl": 12}')
            slots = self.slots.of_outputs
            names = distinct(slots.name(str(key)) for key in outputs)
            return dict(zip(names, map(slots.checked, names, outputs.values()), strict=True))
        except InputError as error:
            raise InputError(f"{self.reference} gave {shown(outputs)}: {error}") from error

    @cached_property
    def _listed_outputs(self) -> dict[frozenset[tuple[str, Value]], Mapping[str, Value] | None]:
        """The listed outputs, by which a case is known whatever the order of its inputs."""
        return {frozenset(case): outputs for case, outputs in self.listed.items()}


def _every_pair_of(ends: Sequence[Sequence[tuple[str, Value]]]) -> list[Inputs]:
    """A few corners, in which any two inputs are at their ends in all four ways.

    The numbers of two inputs differ in some bit, so a corner for each bit tells them apart.
    """
    bits = range((len(ends) - 1).bit_length() + 1)  # The last is clear in them all.
    return [
        tuple(pair[-(number >> bit & 1 ^ flip)] for number, pair in enumerate(ends))
        for bit in bits
        for flip in (0, 1)
    ]
