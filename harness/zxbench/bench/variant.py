"""One build of a workload, ready to be measured."""

import struct
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from hashlib import blake2s
from typing import Generic, NamedTuple

from zxbench.bench.declared import declared, definition_of
from zxbench.bench.definition import Definition
from zxbench.bench.measurement import Breakdown, Lapse, Measurement
from zxbench.bench.options import Settings, settle
from zxbench.bench.workload import Answer, Case, Workload
from zxbench.errors import InputError, ProgramError
from zxbench.formats.image import Build
from zxbench.formats.numbers import checked_whole
from zxbench.machine import Hardware
from zxbench.machine.observers import HitCounter
from zxbench.machine.spectrum import UNSET_PAIRS
from zxbench.machine.timing import DEFAULT_LIMIT
from zxbench.program import Program

_OVERRUN = 4
"""A call is given up as hung at this many times the worst-case budget, and never below 45 s."""
_UNSET_REGISTERS = struct.Struct(f"<{len(UNSET_PAIRS)}H")


class Footprint(NamedTuple):
    """The most bytes that a program has needed."""

    size: int
    stack_depth: int | None

    def widest(self, other: "Footprint") -> "Footprint":
        depths = [one.stack_depth for one in (self, other) if one.stack_depth is not None]
        return Footprint(max(self.size, other.size), max(depths, default=None))


class Variant(Generic[Case, Answer]):
    def __init__(
        self,
        workload: Workload[Case, Answer],
        settings: Settings | None = None,
        hardware: Hardware | None = None,
        *,
        built: Build | None = None,
    ) -> None:
        """`built` is what the workload builds for these settings, if that is at hand."""
        self.workload = workload
        self.settings = settle(workload.options, settings or {})
        self.hardware = (hardware or Hardware()).with_defaults(
            machine=declared(workload, "machine"),
            contended=workload.contended,
            kempston=workload.kempston,
        )
        guards = {name: declared(workload, name) for name in ("stack", "writable", "limit")}
        self._guards = {name: value for name, value in guards.items() if value is not None}
        self.register_seed: int | None = declared(workload, "register_seed")
        self.program = self._load(built or workload.build(self.settings))
        self.hardware = self.program.spectrum.hardware  # A snapshot may have chosen the machine.
        self._seed = None if self.register_seed is None else self._checked_seed()
        self._size: int | None = None

    def measure(self, case: Case) -> Measurement:
        """Play one case on the freshly loaded program, and judge the answer."""
        if self._seed is None:
            return self._play(case, None)
        text = self.workload.format_case(case)
        # They depend on the case alone, so it has the same verdict whenever it is run.
        noise = blake2s(self._seed + text.encode("utf-8", "replace")).digest()
        registers = _UNSET_REGISTERS.unpack_from(noise)
        measurement = self._play(case, registers)
        if measurement.verdict.fault is None and text not in self._fixed_cases:
            return measurement
        with self.program.spectrum.off_the_record():
            return self._with_other_registers(measurement, registers)

    def measure_counting(self, case: Case) -> Measurement:
        """The same, with the workload's counters. It takes the host much longer."""
        image = self.program.image
        counters = {
            name: [image.sole_location(address) for address in addresses]
            for name, addresses in self.workload.counters(image).items()
        }
        counter = HitCounter(address for addresses in counters.values() for address in addresses)
        with self.program.spectrum.observing(counter):
            measurement = self.measure(case)
        return replace(
            measurement,
            counts={
                name: sum(counter.hits[address] for address in set(addresses))
                for name, addresses in counters.items()
            },
        )

    @property
    def size(self) -> int:
        return self.workload.size(self.program) if self._size is None else self._size

    @property
    def footprint(self) -> Footprint:
        """Over the cases since `forget_footprint`."""
        return Footprint(self.size, self.program.stack_depth)

    def forget_footprint(self) -> None:
        self._size = None
        self.program.writes.forget_depth()

    def definition(self) -> Definition:
        settings = {**self._guards, "register_seed": self.register_seed}
        return definition_of(self.workload).plus(Definition({}, settings))

    def _load(self, built: Build) -> Program:
        usual = max(DEFAULT_LIMIT, _OVERRUN * (self.workload.budget.worst_tstates or 0))
        try:
            program = Program(built, hardware=self.hardware, **{"limit": usual, **self._guards})
        except InputError as error:
            if not self._guards:
                raise
            raise InputError(f"{self.workload.name}: {error}") from error
        program.longest_limit = program.limit if "limit" in self._guards else None
        return program

    def _checked_seed(self) -> bytes:
        what = f"{self.workload.name}: register_seed"
        return b"%d " % checked_whole(what, self.register_seed, least=0)

    def _play(self, case: Case, unset_registers: tuple[int, ...] | None) -> Measurement:
        program, workload = self.program, self.workload
        spectrum, ports = program.spectrum, program.spectrum.engine.ports
        program.reset()
        spectrum.unset_registers = unset_registers
        # The machine's own clock, which `play` cannot turn back as it can the program's.
        start, guarded, paged = spectrum.tstates, program.guarded_tstates, ports.paging_writes
        try:
            answer = workload.play(program, case)
        except ProgramError as error:
            return Measurement(case, None, spectrum.tstates - start, Breakdown(str(error)))
        tstates, size = spectrum.tstates - start, workload.size(program)
        if self._size is None or size > self._size:
            self._size = size
        measurement = Measurement(case, answer, tstates, workload.judge(case, answer))
        if not tstates:
            measurement.lapses += (Lapse.NOT_RUN,)
        elif program.guarded_tstates - guarded < tstates:
            measurement.lapses += (Lapse.NOT_GUARDED,)
        if not measurement.verdict.is_judged:
            measurement.lapses += (Lapse.NOT_JUDGED,)
        if ports.paging_writes != paged:
            measurement.lapses += (Lapse.NOT_PAGED,)
        return measurement

    def _with_other_registers(self, first: Measurement, registers: Sequence[int]) -> Measurement:
        """A fixed case must be right with every unset bit both ways, since there may be few."""
        if first.verdict.fault is None:
            flipped = self._play(first.case, tuple(word ^ 0xFFFF for word in registers))
            if flipped.verdict.fault is None:
                return first
            first = flipped
        if self._play(first.case, None).verdict.fault is not None:
            return first
        headline, newline, rest = str(first.verdict.fault).partition("\n")
        cause = f"{headline}; it depends on a register or flag that the case does not set"
        return replace(first, verdict=replace(first.verdict, fault=cause + newline + rest))

    @cached_property
    def _fixed_cases(self) -> frozenset[str]:
        return frozenset(map(self.workload.format_case, self.workload.fixed_cases()))
