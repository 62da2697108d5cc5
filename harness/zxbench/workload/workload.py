"""The one thing that a user writes. Every measuring command works from it."""

import json
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Generic, NamedTuple, TypeVar

from zxbench.build.assembler import assemble
from zxbench.build.image import BasicProgram, Image
from zxbench.errors import InputError
from zxbench.program import Program
from zxbench.workload.options import Option, Settings

Case = TypeVar("Case")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Budget:
    """What a program must keep within. None is no bound."""

    worst_tstates: int | None = None
    mean_tstates: int | None = None
    bytes: int | None = None
    optimal_rate: float | None = None
    """The least share of cases, from 0 to 1, whose answer is right and has no loss."""


class Verdict(NamedTuple):
    """`Verdict()` is a right and optimal answer."""

    fault: str | None = None
    """Why the answer is wrong."""
    loss: float = 0
    """How far a right answer is from the best possible, in any unit."""

    @property
    def is_optimal(self) -> bool:
        return self.fault is None and self.loss == 0


class Workload(ABC, Generic[Case, Answer]):
    """A program, its options, its cases, how a case is played and judged, and its budget.

    A subclass gives `source` or `build`, some cases, `play` and `judge`. It must pickle.
    """

    name: str = "program"
    source: str | PathLike[str]
    options: Sequence[Option] = ()
    budget: Budget = Budget()
    proof: str | PathLike[str] | None = None
    """The results of a sweep. A check runs its slowest cases, and says if it is of this build."""
    default_cases: int = 100
    """How many random cases are run unless the user gives a number."""
    contended: bool = False
    """Whether contention is modelled even when the user does not ask for it."""
    unit: str | None = None
    """The counter that measures the work done, so that T-states can be given for each."""

    def build(self, settings: Settings) -> Image | BasicProgram:
        """The program for these settings, which hold a value for every option."""
        return assemble(self.source, defines=self.defines(settings))

    def defines(self, settings: Settings) -> dict[str, int]:
        """The settings as equates."""
        return {
            option.symbol or option.name: option.number(settings[option.name])
            for option in self.options
        }

    def fixed_cases(self) -> Sequence[Case]:
        """Edge cases and known worst cases, which every check runs."""
        return ()

    def space(self) -> Sequence[Case]:
        """Every case, in a fixed order, for a sweep. It may make them as they are asked for."""
        return self.fixed_cases()

    def random_cases(self, count: int, seed: int) -> Iterable[Case]:
        """By default a sample of the space without repeats, or all of a small one."""
        space = self.space()
        if count >= len(space):
            return space
        # Only random() is promised to give the same sequence in every Python version.
        uniform = random.Random(seed).random
        places: dict[int, None] = {}
        while len(places) < count:
            places[int(uniform() * len(space))] = None
        return [space[place] for place in places]

    @abstractmethod
    def play(self, program: Program, case: Case) -> Answer:
        """Put the case into the freshly loaded program, call it, and read its answer."""

    @abstractmethod
    def judge(self, case: Case, answer: Answer) -> Verdict: ...

    def size(self, program: Program) -> int:
        """The bytes that count against the budget. It is asked after cases have been played."""
        return len(program.built.code)

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        """Things to count by name, each as the passes through some addresses."""
        return {}

    def format_case(self, case: Case) -> str:
        """One line that `parse_case` reads, for reports and replay commands."""
        return json.dumps(case, separators=(",", ":"))

    def parse_case(self, text: str) -> Case:
        try:
            case: Any = json.loads(text)
        except ValueError:
            raise InputError(f"{text!r} is not a case of {self.name}: write it as JSON") from None
        return tuple(case) if isinstance(case, list) else case  # type: ignore[return-value]
