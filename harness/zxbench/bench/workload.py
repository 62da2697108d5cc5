"""The one thing that a user writes. Every measuring command works from it."""

import json
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import cycle
from numbers import Real
from os import PathLike
from typing import Any, Generic, TypeVar, cast

from zxbench.bench.definition import Definition, class_sources
from zxbench.bench.options import Option, Settings, equates
from zxbench.errors import InputError
from zxbench.formats.image import BasicProgram, Image
from zxbench.program import Program
from zxbench.toolchains.sources import assemble_in_place

Case = TypeVar("Case")
Answer = TypeVar("Answer")


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What a program must keep within. None is no bound."""

    worst_tstates: int | None = None
    mean_tstates: int | None = None
    bytes: int | None = None
    optimal_rate: float | None = None
    """The least share of cases, from 0 to 1, whose answer is right and has no loss."""

    def __post_init__(self) -> None:
        for name, bound in vars(self).items():
            if bound is None:
                continue
            is_rate = name == "optimal_rate"
            if not isinstance(bound, Real) or not 0 <= float(bound) <= (1 if is_rate else 1e40):
                allowed = "from 0 to 1" if is_rate else "from 0 up"
                raise InputError(f"a budget's {name} is a number {allowed}, not {bound!r}")
            # A bound such as 0.02 * 3.5e6 is stored as the whole number that it is.
            object.__setattr__(self, name, float(bound) if is_rate else round(bound))


@dataclass(frozen=True)
class Verdict:
    """`Verdict()` is a right and optimal answer."""

    fault: str | None = None
    """Why the answer is wrong."""
    _: KW_ONLY
    loss: float = 0
    """How far a right answer is from the best possible, in any unit."""
    is_judged: bool = field(default=True, compare=False, repr=False)
    """False if there was nothing to compare the answer with, which reports then say."""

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
    """The results of a sweep. A check runs its worst cases, and says if it is of this build."""
    default_cases: int = 100
    """How many random cases are run unless the user gives a number."""
    contended: bool | None = None
    kempston: bool | None = None
    """These two are as in `Hardware`, whose own choice wins."""
    unit: str | None = None
    """The counter that measures the work done, so that T-states can be given for each."""

    # The rest are optional, and are read by `declared`. A value here would become the default of a
    # dataclass field of the same name, which breaks a subclass that has required fields after it.
    machine: str | None
    """`48k` or `128k`. Without it, the machine is that of a snapshot, or else a 48K."""
    stack: int | None
    writable: Sequence[tuple[str | int, int]] | None
    limit: int | None
    """These three are the guards of `Program`. No call may outlast `limit`, whatever it asks."""
    register_seed: int | None
    """With a seed, the registers and flags that a call does not set vary from case to case."""

    def build(self, settings: Settings) -> Image | BasicProgram:
        """The program for these settings, which hold a value for every option."""
        return assemble_in_place(self.source, defines=self.defines(settings))

    def defines(self, settings: Settings) -> dict[str, int]:
        """The settings as equates."""
        return equates(self.options, settings)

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
        return program.built.size

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        """Things to count by name, each as the passes through some addresses."""
        return {}

    def definition(self) -> Definition:
        """What plays and judges the cases. A sweep is out of date once this has changed."""
        return Definition(class_sources(type(self)))

    def format_case(self, case: Case) -> str:
        """One line that `parse_case` reads, for reports and replay commands."""
        try:
            return json.dumps(case, separators=(",", ":"))
        except TypeError:
            raise InputError(
                f"JSON cannot hold the case {case!r:.40}; write `format_case` and `parse_case`"
            ) from None

    def parse_case(self, text: str) -> Case:
        try:
            case: Any = json.loads(text)
        except ValueError:
            raise InputError(f"{text!r} is not a case of {self.name}: write it as JSON") from None
        example = next(iter(self.fixed_cases() or self.random_cases(1, 0)), None)
        return cast(Case, _shaped_like(example, case))


def _shaped_like(example: Any, value: Any) -> Any:
    """JSON makes every tuple a list; a replayed case must be what the workload's own cases are."""
    if isinstance(value, dict) and isinstance(example, dict):
        return {key: _shaped_like(example.get(key), one) for key, one in value.items()}
    if not isinstance(value, list):
        return value
    examples = example if isinstance(example, tuple | list) and example else [None]
    items = list(map(_shaped_like, cycle(examples), value))
    if hasattr(example, "_make") and len(items) == len(example):
        return example._make(items)
    return items if isinstance(example, list) else tuple(items)
