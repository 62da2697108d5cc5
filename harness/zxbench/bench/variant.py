"""One build of a workload, ready to be measured."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, NamedTuple

from zxbench.bench.case_program import CaseProgram
from zxbench.bench.conditions import Conditions
from zxbench.bench.measurement import Measurement
from zxbench.bench.options import Settings, settle
from zxbench.bench.trials import Trials
from zxbench.bench.user_code import UserCode
from zxbench.bench.workload import Answer, Case, Workload
from zxbench.errors import InputError
from zxbench.formats.image import BasicProgram, Build, Image
from zxbench.machine import Hardware
from zxbench.machine.observers import HitCounter
from zxbench.machine.timing import DEFAULT_LIMIT

GUARDS = ("stack", "writable", "readonly", "limit")
"""The attributes of a workload that are passed on to its Program."""


def hang_limit(workload: Workload[Any, Any]) -> int:
    """The T-states after which a call counts as hung. It leaves room to measure a slow one."""
    return workload.limit or max(DEFAULT_LIMIT, 4 * (workload.budget.worst_tstates or 0))


class Footprint(NamedTuple):
    """The most bytes that a program has needed."""

    size: int | None = None
    stack_depth: int | None = None

    def widest(self, other: "Footprint") -> "Footprint":
        return Footprint(*map(_larger, self, other))


def _larger(one: int | None, other: int | None) -> int | None:
    return other if one is None else one if other is None else max(one, other)


class Variant(Generic[Case, Answer]):
    def __init__(
        self,
        workload: Workload[Case, Answer],
        settings: Settings | None = None,
        hardware: Hardware | None = None,
        *,
        phase: int | range | None = None,
        built: Build | None = None,
        conditions: Conditions | None = None,
    ) -> None:
        """`phase` takes the place of the workload's own, and `conditions` of all its others too.

        `built` is what the workload builds for these settings, if that is at hand.
        """
        self.workload = workload
        self.requested_hardware, self.requested_phase = hardware or Hardware(), phase
        self.code: UserCode = workload.user_code()
        self.code.enter()
        self.settings = settle(workload.options, settings or {})
        built = built or workload.build(self.settings)
        if not isinstance(built, Image | BasicProgram):
            raise InputError(
                f"{workload.name}: `build` must return what assemble or tokenise gives"
            )
        self.built = built
        self.guards: Mapping[str, Any] = {
            name: value for name in GUARDS if (value := getattr(workload, name)) is not None
        }
        try:
            chosen = self.requested_hardware.with_defaults(
                machine=workload.machine, contended=workload.contended, kempston=workload.kempston
            )
            self.hardware = chosen.suited_to(built).resolved()
            self.conditions = conditions or Conditions.of(workload, self.hardware.clock, phase)
            self.program = self._load(self.guards, self.hardware)
        except InputError as error:
            raise InputError(f"{workload.name}: {error}") from error
        self.footprint = Footprint()
        """Over the cases since `forget_footprint`."""

    def measure(self, case: Case) -> Measurement:
        """Play one case once, on the freshly loaded program at its earliest start, and judge it."""
        return Trials(self, case).run_once()

    def measure_counting(self, case: Case) -> Measurement:
        """The same, with the workload's counters. It takes the host much longer."""
        image = self.program.image
        counters = {
            str(name): {image.sole_location(int(address)) for address in addresses}
            for name, addresses in self.workload.counters(image).items()
        }
        counter = HitCounter(address for addresses in counters.values() for address in addresses)
        with self.program.spectrum.observing(counter):
            measurement = self.measure(case)
        hits = {name: sum(counter.hits[at] for at in of) for name, of in counters.items()}
        return replace(measurement, counts=hits)

    @property
    def size(self) -> int:
        size = self.footprint.size
        return int(self.workload.size(self.program)) if size is None else size

    def note_footprint(self, program: CaseProgram, *, has_answer: bool = True) -> None:
        """Count the bytes that the latest run needed."""
        size = int(self.workload.size(program)) if has_answer else None
        if (latest := (size, program.stack_depth)) != self.footprint:
            self.footprint = self.footprint.widest(Footprint(*latest))

    def forget_footprint(self) -> None:
        self.footprint = Footprint()
        self.program.writes.forget_depth()
        if "uncontended_program" in vars(self):
            self.uncontended_program.writes.forget_depth()

    @cached_property
    def uncontended_program(self) -> CaseProgram:
        """A copy on the quicker engine, for a 48K."""
        return self._load(self.guards, replace(self.hardware, contended=False))

    @cached_property
    def space(self) -> Sequence[Case]:
        return self.workload.space()

    @cached_property
    def interrupted_program(self) -> CaseProgram:
        """A copy for the runs that force an interrupt in, whose stack and time are not its own."""
        program = self._load({**self.guards, "stack": None}, self.hardware)
        program.grace = 2 * self.hardware.clock.frame
        program.limit += program.grace
        return program

    def _load(self, guards: Mapping[str, Any], hardware: Hardware) -> CaseProgram:
        conditions = self.conditions
        program = CaseProgram(
            self.built,
            None if conditions.is_from_top else conditions.register_seed,
            hardware=hardware,
            interrupts=conditions.interrupts,
            **{"limit": hang_limit(self.workload), **guards},
        )
        program.longest_limit = program.limit if "limit" in guards else None
        program.is_from_top = conditions.is_from_top
        return program
