"""The Python face of a Spectrum program."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from statistics import fmean
from typing import Any

from zxbench.errors import InputError, ProgramError
from zxbench.image import BasicProgram, Image
from zxbench.machine import Registers, Run, Spectrum
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.registers import check_overlaps
from zxbench.machine.timing import DEFAULT_LIMIT, STOCK_MHZ
from zxbench.machine.z80_engine import Z80Engine
from zxbench.program.calls import GuardedCalls, Notify, is_bench_error
from zxbench.program.coverage import Coverage
from zxbench.program.diagnosis import basic_line, is_good_report, why_unfinished
from zxbench.program.writes import WriteGuard

Place = str | int
"""A symbol or an address."""
Watch = tuple[Place, Notify]
"""A place, and what to call each time that the instruction there is about to run."""

__tracebackhide__ = is_bench_error
_NO_CODE = Image(origin=ROM_SIZE, code=b"")


class Result(Registers):
    """The registers as a routine left them, and `tstates`."""

    tstates: int

    def as_dict(self) -> dict[str, int]:
        return super().as_dict() | {"tstates": self.tstates}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.as_dict() == other.as_dict()

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = Registers.__hash__

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={getattr(self, name)}" for name in ("a", "bc", "de", "hl"))
        return f"Result({shown}, carry={self.carry}, zero={self.zero}, tstates={self.tstates})"


@dataclass(frozen=True)
class Timing:
    """T-states over many calls."""

    min: int
    mean: float
    max: int
    slowest: Mapping[str, int]
    """The input that took longest."""


class Program:
    """Machine code or BASIC, loaded into a Spectrum of its own.

    A call raises ProgramError if it outlasts `limit` T-states, halts for ever, unbalances the
    stack, needs more than `stack` bytes of it, or writes to the ROM or outside `writable`,
    which lists (start, size) pairs. Memory keeps its content from call to call.
    """

    def __init__(
        self,
        built: Image | BasicProgram,
        *,
        limit: int = DEFAULT_LIMIT,
        stack: int | None = None,
        writable: Iterable[tuple[Place, int]] | None = None,
        coverage: bool = False,
        contended: bool = False,
        clock_mhz: float = STOCK_MHZ,
        rom: str | PathLike[str] | None = None,
    ) -> None:
        self.built, self.limit = built, _whole("limit", limit)
        self.image = built if isinstance(built, Image) else _NO_CODE
        self.spectrum = Spectrum(rom=rom, clock_mhz=clock_mhz, contended=contended)
        if isinstance(built, Image):
            self.spectrum.load(built)
        elif isinstance(built, BasicProgram):
            self.spectrum.load_basic(built)
        else:
            raise InputError(f"a Program takes what assemble or tokenise gives, not {built!r}")
        self.tstates = 0
        """The sum over all calls and commands since `reset`."""
        self.coverage = self.spectrum.probe = Coverage(self.image) if coverage else None
        self._loaded = self.spectrum.snapshot()
        self._calls = GuardedCalls(self.spectrum, self.image, self._write_guard(stack, writable))

    def reset(self) -> None:
        """Put memory back as it was just after loading."""
        self.spectrum.restore(self._loaded)
        self.tstates = 0

    def address(self, place: Place) -> int:
        return self.image.address(place) if isinstance(place, str) else place

    def read(self, place: Place, size: int) -> bytes:
        return bytes(self.spectrum.memory[self._slice(place, size)])

    def write(self, place: Place, data: bytes | Iterable[int]) -> None:
        try:
            data = data if isinstance(data, bytes) else bytes(list(data))
        except (TypeError, ValueError):
            raise InputError(
                f"the data for {place} must be bytes, or numbers of 0 to 255"
            ) from None
        where = self._slice(place, len(data))
        if where.start < ROM_SIZE:
            raise InputError(f"cannot write to {place}: {where.start:#06x} is in the ROM")
        self.spectrum.memory[where] = data

    def peek(self, place: Place, size: int = 1) -> int:
        """The unsigned number in `size` bytes, low byte first."""
        return int.from_bytes(self.read(place, size), "little")

    def poke(self, place: Place, value: int, size: int = 1) -> None:
        if not -(256**size) // 2 <= value < 256**size:
            raise InputError(f"{value} does not fit in the {size} byte(s) at {place}")
        self.write(
            place, (_whole(f"the value for {place}", value) % 256**size).to_bytes(size, "little")
        )

    def call(
        self,
        routine: Place | None = None,
        /,
        *,
        preserves: str | Iterable[str] = "",
        limit: int | None = None,
        watch: Watch | None = None,
        **registers: int,
    ) -> Result:
        """Call a routine, by default the program's start, with these registers set.

        `preserves` names registers that it must give back unchanged, as in `"bc de ix"`.
        `watch=("plot", seen.append)` hands over the registers at each pass through `plot`,
        at no cost in T-states. The function may read memory too.
        """
        if routine is None:
            routine = self.image.start
        if len(registers) > 1:
            check_overlaps(tuple(registers))
        run = self._calls.call(
            routine,
            self.address(routine),
            registers,
            self.limit if limit is None else _whole("limit", limit),
            preserves,
            watch and self._placed(watch),
        )
        self.tstates += run.tstates
        result = tuple.__new__(Result, run.registers)
        result.tstates = run.tstates
        return result

    def time(self, routine: Place, inputs: Iterable[Mapping[str, int]]) -> Timing:
        """Call a routine once for each set of registers."""
        calls: list[Any] = list(inputs)
        if not calls:
            raise InputError(f"there are no inputs to time {routine} with")
        counts = [self.call(routine, **registers).tstates for registers in calls]
        return Timing(min(counts), fmean(counts), max(counts), calls[counts.index(max(counts))])

    def enter(self, command: str, *, limit: int | None = None) -> Run:
        """Run a BASIC command such as `RUN`. Any report but OK or STOP is a ProgramError."""
        limit = self.limit if limit is None else _whole("limit", limit)
        run = self.spectrum.enter(command, limit=limit)
        if not is_good_report(run):
            basic = self.built if isinstance(self.built, BasicProgram) else None
            place = basic_line(self.spectrum, basic) or command
            raise ProgramError(f"{place}: {why_unfinished(run, limit)}")
        self.tstates += run.tstates
        return run

    @property
    def stack_depth(self) -> int | None:
        """The most bytes of stack in any call so far, with its return address and interrupts.

        None on the contended engine, which cannot watch writes.
        """
        return self._calls.writes.stack_depth if self._calls.writes else None

    def _placed(self, watch: Watch) -> tuple[int, Notify]:
        if not isinstance(watch, tuple | list) or len(watch) != 2:
            raise InputError(f"watch takes a (label, function) pair, not {watch!r}")
        return self.address(watch[0]), watch[1]

    def _write_guard(
        self, stack: int | None, writable: Iterable[tuple[Place, int]] | None
    ) -> WriteGuard | None:
        engine = self.spectrum.engine
        is_basic = self.built is not self.image
        if is_basic or not isinstance(engine, Z80Engine):
            if stack is not None or writable is not None:
                why = "BASIC's writes are not watched"
                why = why if is_basic else "the contended engine cannot watch writes"
                raise InputError(f"{why}: drop stack and writable")
            return None
        ranges = None if writable is None else list(map(self._writable_range, writable))
        return WriteGuard(engine, self.image.end, stack, ranges)

    def _writable_range(self, pair: tuple[Place, int]) -> range:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"writable lists (start, size) pairs, and {pair!r} is not one")
        return range(MEMORY_SIZE)[self._slice(*pair)]

    def _slice(self, place: Place, size: int) -> slice:
        start = self.address(place)
        if not 0 <= start <= start + size <= MEMORY_SIZE:
            raise InputError(f"{size} byte(s) at {place} do not lie within the 64 KB")
        return slice(start, start + size)


def _whole(what: str, number: float) -> int:
    """1e6 will do, but not 2.5."""
    if number % 1:
        raise InputError(f"{what} must be a whole number, not {number}")
    return int(number)
