"""How a program's calls may find the machine, and what its user has chosen to accept."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from zxbench.bench.measurement import Unchecked
from zxbench.bench.workload import Workload
from zxbench.errors import InputError
from zxbench.formats.numbers import checked_whole
from zxbench.formats.table import suggestion
from zxbench.machine.timing import Clock
from zxbench.program.starts import checked_phases

BUILD_WARNINGS, INTERRUPT_WRITES = "build_warnings", "interrupt_writes"
ACCEPTABLE = (
    *map(str, (Unchecked.NOT_RUN, Unchecked.NOT_GUARDED, Unchecked.NOT_PAGED)),
    BUILD_WARNINGS,
    INTERRUPT_WRITES,
)
"""What fails a program unless it is listed in `accept`."""


@dataclass(frozen=True)
class Conditions:
    phases: range
    """The T-states of a frame at which a case may start."""
    interrupts: bool
    register_seed: int | None
    """None for the registers and the empty RAM of USR."""
    accepted: frozenset[str]
    is_from_top: bool = False
    """As in a sweep that records no conditions: RAM is empty, and every call starts a frame."""

    @classmethod
    def of(
        cls, workload: Workload[Any, Any], clock: Clock, phase: int | range | None = None
    ) -> "Conditions":
        """`phase` takes the place of the workload's own."""
        if not isinstance(workload.interrupts, bool):
            raise InputError(f"`interrupts` is true or false, not {workload.interrupts!r:.40}")
        given, seed = workload.register_seed, None
        if given is not False:
            seed = 0 if given is None else checked_whole("register_seed", given, least=0)
        phases = checked_phases(workload.phase if phase is None else phase, clock)
        return cls(phases, workload.interrupts, seed, checked_accept(workload.accept))

    @classmethod
    def unrecorded(cls, workload: Workload[Any, Any]) -> "Conditions":
        """The conditions of a sweep that was begun before files recorded them."""
        seed = None if workload.register_seed is False else workload.register_seed
        return cls(range(1), True, seed, frozenset(ACCEPTABLE), is_from_top=True)

    def as_json(self) -> Mapping[str, Any]:
        """As baselines and sweeps store them."""
        return {
            "phase": [self.phases[0], self.phases[-1]],
            "interrupts": self.interrupts,
            "register_seed": self.register_seed,
        }


def checked_accept(names: Collection[str]) -> frozenset[str]:
    if isinstance(names, str) or not isinstance(names, Collection):
        raise InputError(f'`accept` is a list such as ["not_guarded"], not {names!r:.40}')
    for name in names:
        if name not in ACCEPTABLE:
            raise InputError(f"{name!r} cannot be accepted; {suggestion(str(name), ACCEPTABLE)}")
    return frozenset(names)


def how_to_accept(name: str) -> str:
    return f'accept = ["{name}"]'
