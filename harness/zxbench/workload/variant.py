"""One build of a workload, ready to be measured."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Generic

from zxbench.errors import ProgramError
from zxbench.image import BasicProgram, Image
from zxbench.machine.probes import PassCounter
from zxbench.machine.timing import DEFAULT_LIMIT, STOCK_MHZ
from zxbench.program import Program
from zxbench.workload.options import Settings, settle
from zxbench.workload.workload import Answer, Case, Verdict, Workload

_OVERRUN = 4
"""A call is given up as hung at this many times the worst-case budget, and never below 45 s."""


@dataclass(frozen=True, kw_only=True)
class Hardware:
    clock_mhz: float = STOCK_MHZ
    contended: bool = False
    rom: str | PathLike[str] | None = None


class _Breakdown(Verdict):
    """The bench's own verdict, on a case that never reached the judge."""


@dataclass(slots=True)  # Not frozen, which would slow a sweep.
class Measurement:
    case: Any
    answer: Any
    tstates: int
    verdict: Verdict
    counts: Mapping[str, int] | None = None

    @property
    def broke_down(self) -> bool:
        """The program crashed or hung: there is no answer and no time, and the verdict says how."""
        return isinstance(self.verdict, _Breakdown)


class Variant(Generic[Case, Answer]):
    def __init__(
        self,
        workload: Workload[Case, Answer],
        settings: Settings | None = None,
        hardware: Hardware | None = None,
        *,
        built: Image | BasicProgram | None = None,
    ) -> None:
        """`built` is what the workload builds for these settings, if that is at hand."""
        self.workload = workload
        self.settings = settle(workload.options, settings or {})
        hardware = hardware or Hardware()
        self.hardware = hardware = replace(
            hardware, contended=hardware.contended or workload.contended
        )
        self.program = Program(
            built or workload.build(self.settings),
            limit=max(DEFAULT_LIMIT, _OVERRUN * (workload.budget.worst_tstates or 0)),
            clock_mhz=hardware.clock_mhz,
            contended=hardware.contended,
            rom=hardware.rom,
        )

    def measure(self, case: Case) -> Measurement:
        """Play one case on the freshly loaded program, and judge the answer."""
        program = self.program
        program.reset()
        try:
            answer = self.workload.play(program, case)
        except ProgramError as error:
            return Measurement(case, None, program.tstates, _Breakdown(str(error)))
        return Measurement(case, answer, program.tstates, self.workload.judge(case, answer))

    def measure_counting(self, case: Case) -> Measurement:
        """The same, with the workload's counters. It takes the host much longer."""
        counters = self.workload.counters(self.program.image)
        probe = PassCounter(address for addresses in counters.values() for address in addresses)
        with self.program.spectrum.probing(probe):
            measurement = self.measure(case)
        return replace(
            measurement,
            counts={
                name: sum(probe.passes[address] for address in set(addresses))
                for name, addresses in counters.items()
            },
        )

    @property
    def size(self) -> int:
        return self.workload.size(self.program)
