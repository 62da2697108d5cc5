"""The one thing that a user writes. Every measuring command works from it."""

import json
import math
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import cycle
from numbers import Real
from os import PathLike
from typing import Any, Generic, NamedTuple, SupportsFloat, SupportsIndex, TypeVar, cast, overload

from zxbench.bench.options import Option, Settings, equates
from zxbench.bench.user_code import UserCode
from zxbench.errors import InputError
from zxbench.formats.image import BasicProgram, Image
from zxbench.program import Program
from zxbench.toolchains.sources import assemble_in_place

Case = TypeVar("Case")
Answer = TypeVar("Answer")

_SETTINGS = (
    *("name", "options", "budget", "proof", "default_cases", "unit", "accept"),
    *("machine", "contended", "kempston", "phase", "interrupts", "register_seed"),
    *("stack", "writable", "readonly", "limit"),
)
"""The attributes of a workload that a project may set."""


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
    """`Verdict()` is a correct answer that could not be better."""

    fault: str | None = None
    """Why the answer is wrong."""
    _: KW_ONLY
    loss: float = 0
    """How far a right answer is from the best possible, in any unit."""
    is_judged: bool = field(default=True, compare=False, repr=False)
    """False if there was nothing to compare the answer with, which reports then say."""

    def __post_init__(self) -> None:
        fault, loss = self.fault, self.loss
        is_number = type(loss) is int or (isinstance(loss, SupportsFloat) and math.isfinite(loss))
        if not is_number or not (fault is None or isinstance(fault, str)):
            raise InputError("a Verdict's fault must be text, and its loss a finite number")
        if fault == "" or (fault is None and loss < 0):
            rule = "a correct answer has None for its fault, and a loss from 0 up"
            raise InputError(f"there can be no {self}: {rule}")
        if not isinstance(loss, int | float):  # Reports format it as they do a float.
            object.__setattr__(self, "loss", float(loss))

    @property
    def is_optimal(self) -> bool:
        return self.fault is None and self.loss == 0


class Origin(NamedTuple):
    """Where a project got a workload from."""

    code: UserCode
    settings: Mapping[str, object]
    """What the project says of it that bears on its verdicts."""
    remake: tuple[Callable[..., Any], tuple[Any, ...]]
    """A function and its arguments, which make it again in another process."""


class Workload(ABC, Generic[Case, Answer]):
    """A program, its options, its cases, how a case is played and judged, and its budget.

    A subclass gives `source` or `build`, some cases, `play` and `judge`.
    """

    name: str = "program"
    source: str | PathLike[str]
    options: Sequence[Option] = ()
    budget: Budget = Budget()
    proof: str | PathLike[str] | None = None
    """The results of a sweep, which must be of this build. A check runs its worst cases."""
    default_cases: int = 100
    """How many random cases are run unless the user gives a number."""
    contended: bool | None = None
    kempston: bool | None = None
    """These two are as in `Hardware`, whose own choice wins."""
    unit: str | None = None
    """The counter that measures the work done, so that T-states can be given for each."""

    machine: str | None = None
    """`48k` or `128k`. Without it, the machine is that of a snapshot, or else a 48K."""
    stack: int | None = None
    writable: Sequence[tuple[str | int, int]] | None = None
    readonly: Sequence[tuple[str | int, int] | str] | str | None = None
    limit: int | None = None
    """These four are the guards of `Program`. No call may outlast `limit`, whatever it asks."""
    phase: int | range | None = None
    """The T-states of a frame at which a case may start, which by default are all of them."""
    interrupts: bool = True
    """False if the program is always called with interrupts disabled."""
    register_seed: int | None = None
    """Seeds the unset registers and free RAM, by default with 0. False leaves them as USR does."""
    accept: Collection[str] = ()
    """What would fail the program, and is known to be harmless: see `conditions.ACCEPTABLE`."""

    agrees_with: Sequence[str] = ()
    """The names of the programs whose outputs it is held to."""
    is_space_complete: bool = True
    """False if the space holds only a sample of some input's values."""

    _project_origin: Origin | None = None

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """A project's workload is made afresh in each process, so that it need not pickle."""
        if self._project_origin is None:
            return super().__reduce_ex__(protocol)
        settings = {name: getattr(self, name) for name in _SETTINGS}
        return *self._project_origin.remake, settings, None, None, _set_attributes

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
        return list(self.fixed_cases())

    def random_cases(self, count: int, seed: int) -> Iterable[Case]:
        """By default a sample of the space without repeats, or all of a small one."""
        space = self.space()
        if count >= len(space):
            return space
        # Only random() is promised to give the same sequence in every Python version.
        uniform = random.Random(seed).random
        indexes: dict[int, None] = {}
        while len(indexes) < count:
            indexes[int(uniform() * len(space))] = None
        return [space[index] for index in indexes]

    def case_count(self) -> int | None:
        """How many cases there are, if the space holds them all."""
        kind = type(self)
        if kind.space is Workload.space and kind.random_cases is not Workload.random_cases:
            return None
        try:
            return len(self.space())
        except OverflowError:
            return None

    def nearby_cases(self, case: Case) -> Iterable[Case]:
        """Cases that differ a little from this one. A check climbs through them to slower ones."""
        return ()

    @abstractmethod
    def play(self, program: Program, case: Case) -> Answer:
        """Put the case into the freshly loaded program, call it, and read its answer."""

    @abstractmethod
    def judge(self, case: Case, answer: Answer) -> Verdict: ...

    def size(self, program: Program) -> int:
        """The bytes that count against the budget. It is asked after cases have been played."""
        return program.built.size

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        """Things to count by name, each as the hits on some addresses."""
        return {}

    def differing_screens(self, program: Program, answer: Answer) -> tuple[bytes, bytes] | None:
        """The screen that a wrong answer should have left, and the one that it did."""
        return None

    def user_code(self) -> UserCode:
        """The Python that plays and judges the cases. A sweep is out of date once it changes."""
        return self._project_origin.code if self._project_origin else UserCode.of_class(type(self))

    def judging_settings(self) -> Mapping[str, object]:
        """All else that the verdicts rest on, as JSON."""
        if self._project_origin:
            return self._project_origin.settings
        is_bundled = type(self).__module__.startswith("zxbench.")
        return {} if is_bundled else {"judge": type(self).__qualname__}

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
        example = next(iter(list(self.fixed_cases()) or self.random_cases(1, 0)), None)
        return cast(Case, _shaped_like(example, case))


class LazySequence(Sequence[Case]):
    """A space that is too large to hold. Each case is made from its index when it is asked for."""

    def __init__(self, length: int, case_at: Callable[[int], Case]) -> None:
        self._indexes, self._case_at = range(length), case_at

    def __len__(self) -> int:
        return len(self._indexes)

    @overload
    def __getitem__(self, index: int) -> Case: ...
    @overload
    def __getitem__(self, index: slice) -> list[Case]: ...
    def __getitem__(self, index: int | slice) -> Case | list[Case]:
        if isinstance(index, slice):
            return [self._case_at(one) for one in self._indexes[index]]
        return self._case_at(self._indexes[index])


def override(workload: Workload[Any, Any], **attributes: object) -> None:
    """Set a workload's attributes, even if it is frozen or has a property of that name."""
    for name, value in attributes.items():
        try:
            object.__setattr__(workload, name, value)
        except AttributeError:
            kind = type(workload)
            object.__setattr__(workload, "__class__", type(kind.__name__, (kind,), {name: value}))


def _set_attributes(workload: Workload[Any, Any], attributes: Mapping[str, object]) -> None:
    override(workload, **attributes)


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
