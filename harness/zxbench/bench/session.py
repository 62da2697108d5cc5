"""A workload whose cases are the parts of one long run, such as the passes of a game's loop."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from zxbench.bench.measurement import Measurement
from zxbench.bench.options import Settings
from zxbench.bench.workload import Answer, Case, Workload
from zxbench.errors import InputError
from zxbench.machine import Hardware
from zxbench.program import Program


class Session(NamedTuple):
    """The run, once it has been made."""

    measure: Callable[[Any], Measurement]
    warnings: Sequence[str]


class SessionWorkload(Workload[Case, Answer]):
    """A variant makes the run once, in one process, and reads every case from it."""

    @abstractmethod
    def session(self, settings: Settings, hardware: Hardware) -> Session: ...

    @abstractmethod
    def conditions(self) -> Mapping[str, object]:
        """What shapes the run, as JSON. A baseline holds only while these stay the same."""

    def play(self, program: Program, case: Case) -> Answer:
        raise InputError(f"the cases of {self.name} are parts of one run; use Variant.measure")
