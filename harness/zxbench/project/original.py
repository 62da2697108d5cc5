"""The code that a routine must agree with: another program, or its own at an earlier revision."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from zxbench.bench.case_program import CaseProgram, Ram
from zxbench.bench.options import settle
from zxbench.bench.variant import hang_limit
from zxbench.errors import InputError, ProgramError
from zxbench.formats.image import Image
from zxbench.machine import Hardware
from zxbench.program import Program
from zxbench.project.readings import Reading
from zxbench.project.slots import Inputs

if TYPE_CHECKING:
    from zxbench.project.routine_workload import RoutineWorkload

_Outputs = dict[str, int | bytes]
_PROBED_CASES = 16
_NULL_POINTERS = {0, 0xFFFF}


class Original:
    def __init__(
        self, workload: "RoutineWorkload", user: "RoutineWorkload", image: Image | None = None
    ) -> None:
        """`workload` says how to build and call it. `user` has the cases and the outputs."""
        self._user, self.name = user, workload.name
        self._workload = replace(workload, slots=user.slots.placed_as(workload.slots))
        self._interrupts, self._phase = workload.interrupts, workload.phase or 0
        self._limit = hang_limit(workload)
        self._writable = workload.writable
        if image:
            self.image = image
        self._programs: dict[Hardware, CaseProgram] = {}
        self._latest: tuple[object, _Outputs | str] = None, {}
        """A case is run from many starts in the frame, and needs the original only once."""
        self._pointers: list[str] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """Another process gets the build, and makes a machine of its own."""
        return vars(self) | {"image": self.image, "_programs": {}, "_latest": (None, {})}

    @cached_property
    def image(self) -> Image:
        return self._workload.build(settle(self._workload.options, {}))

    def digest(self) -> str:
        """It changes with anything that could change the original's outputs."""
        image, workload, slots = self.image, self._workload, self._workload.slots
        places = image.origin, image.start_location, sorted(image.symbols.items()), slots.places
        call = workload.routine, slots.stack, self._interrupts, self._phase, self._limit
        return hashlib.sha256(image.content + repr((places, call)).encode()).hexdigest()

    def outputs(self, program: Program, case: Inputs) -> _Outputs:
        """What it gives for a case, from the state that `program` is about to start in."""
        user, own = self._user, self._program(program)
        # What neither build sets must not differ, so the original starts with the same noise.
        registers = user.unset_registers(program)
        blocks = {
            name: user.slots.read(program, name)
            for name in user.outputs
            if name in user.slots.memory
            and not user.slots.is_loaded(program, name)
            and not self._workload.slots.is_loaded(own, name)
        }
        if self._latest[0] != (key := (own, case, registers, blocks)):
            try:
                self._latest = key, self._run(own, case, registers, blocks)
            except ProgramError as error:
                self._latest = key, f"{self.name} fails, so there is nothing to agree with: {error}"
        if isinstance(outputs := self._latest[1], str):
            raise ProgramError(outputs)
        return outputs

    def reading(self, program: Program, name: str, found: int | bytes, gave: Any) -> Reading:
        """A pointer is right if it points at the same thing, wherever this build has put that."""
        own = self._program(program)
        if isinstance(gave, int) and name in self._pointer_outputs(own):
            moved = self._relocated(own, program, gave) or [gave]
            gave = found if found in moved else moved[0]
        return Reading(name, found, gave)

    def _program(self, like: Program) -> CaseProgram:
        if (hardware := like.spectrum.hardware) not in self._programs:
            # It is not timed, so a 48K can run on the quicker engine.
            quick = hardware if hardware.model.has_paging else replace(hardware, contended=False)
            self._programs[hardware] = CaseProgram(
                self.image,
                None,
                hardware=quick,
                interrupts=self._interrupts,
                limit=self._limit,
                writable=self._writable,
            )
        return self._programs[hardware]

    def _run(
        self,
        own: CaseProgram,
        case: Inputs,
        registers: tuple[int, ...] | None,
        blocks: Mapping[str, int | bytes],
    ) -> _Outputs:
        workload, slots, phase = self._workload, self._workload.slots, self._phase
        own.begin_case(registers, Ram.EMPTY, phase if isinstance(phase, int) else phase[0])
        try:
            for name, content in blocks.items():
                slots.write(own, name, content)
            given = {name: slots.resolved(own, name, value) for name, value in case}
            after = workload.call(own, given, is_as_loaded=not blocks)
            return {name: slots.output(own, after, name) for name in self._user.outputs}
        except InputError as error:
            raise InputError(f"in {self.name}: {error}") from error

    def _pointer_outputs(self, own: CaseProgram) -> Sequence[str]:
        """Those that point into the program in each of some cases. A number does so by chance."""
        if self._pointers is None:
            user = self._user
            seen: dict[str, set[Any]] = {n: set() for n in user.outputs if user.slots.is_word(n)}
            for case in [*user.fixed_cases(), *user.random_cases(_PROBED_CASES, 0)] if seen else ():
                try:
                    outputs = self._run(own, case, None, {})
                except ProgramError:  # That is reported with its own case, and a hang takes long.
                    break
                for name, values in seen.items():
                    values |= {outputs[name]} - _NULL_POINTERS
            self._pointers = [
                name
                for name, values in seen.items()
                if values and all(self._relocated(own, own, value) for value in values)
            ]
        return self._pointers

    def _relocated(self, own: Program, program: Program, address: int) -> list[int]:
        """What an address of the original's stands for in the other build.

        A loop leaves its pointer one byte beyond a block, so there may be two answers.
        """
        theirs, ours = self._workload.slots, self._user.slots
        if moved := [
            ours.span(program, name).start + address - span.start
            for name in theirs.memory
            if (span := theirs.span(own, name)).start - 1 <= address <= span.stop
        ]:
            return moved
        if not any(one.address <= address <= one.end for one in own.image.segments):
            return []
        labels = [one.name for one in own.image.landmarks if one.address <= address]
        shared = [label for label in labels if label in program.image.symbols]
        nearest = max(shared, key=own.address, default=None)
        return [address + program.address(nearest) - own.address(nearest)] if nearest else []
