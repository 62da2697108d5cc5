"""The Python face of a Spectrum program."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from statistics import fmean
from typing import Any

from zxbench.errors import BenchError, InputError, ProgramError
from zxbench.formats.image import BasicProgram, Image
from zxbench.formats.locations import PAGED, address_of, checked_location, format_location
from zxbench.formats.numbers import checked_whole
from zxbench.machine import Hardware, Registers, Run, Spectrum
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.model import on_48k
from zxbench.machine.registers import WHOLE_PAIRS, check_overlaps
from zxbench.machine.spectrum import Place as Place
from zxbench.machine.spectrum import Places
from zxbench.machine.timing import DEFAULT_LIMIT, STOCK_MHZ
from zxbench.program.guards import Guards, preserved
from zxbench.program.runner import NO_CODE, Runner, as_loaded
from zxbench.program.watch import Watch, Watcher


def __tracebackhide__(raised: Any) -> bool:  # noqa: N807
    """For pytest: an error of ours says it all, so the bench's own frames are left out."""
    return raised is not None and isinstance(raised.value, BenchError)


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
    On a 128K, calling a label pages its bank in.
    """

    def __init__(
        self,
        built: Image | BasicProgram,
        *,
        limit: int = DEFAULT_LIMIT,
        stack: int | None = None,
        writable: Iterable[tuple[Place, int]] | None = None,
        contended: bool | None = None,
        kempston: bool | None = None,
        clock_mhz: float = STOCK_MHZ,
        rom: str | PathLike[str] | None = None,
        machine: str | None = None,
        hardware: Hardware | None = None,
    ) -> None:
        """`hardware` stands for the five keywords before it."""
        if not isinstance(built, Image | BasicProgram):
            raise InputError(f"a Program takes what assemble or tokenise gives, not {built!r}")
        self.built, self.limit = built, checked_whole("limit", limit, least=1)
        hardware = hardware or Hardware(
            rom=rom, clock_mhz=clock_mhz, contended=contended, kempston=kempston, machine=machine
        )
        image, basic = (built, None) if isinstance(built, Image) else (NO_CODE, built)
        hardware = hardware.suited_to(image)
        self._has_paging, self.image = hardware.model.has_paging, as_loaded(image, hardware)
        self.runner = Runner(hardware, self._guards(stack, writable), self.image, basic=basic)
        self.spectrum = self.runner.spectrum
        self.longest_limit: int | None = None
        """A bound on any `limit` that is given to a call."""
        self._clock_at_reset = 0

    @property
    def tstates(self) -> int:
        """All that the machine has run since `reset`, through `spectrum` too."""
        return self.spectrum.tstates - self._clock_at_reset

    def reset(self) -> None:
        """Put memory back as it was just after loading."""
        self.spectrum.restore(self.runner.loaded)
        self._clock_at_reset = self.spectrum.tstates

    def address(self, place: Place) -> int:
        if isinstance(place, str):
            symbols = self.image.symbols
            return symbols[place] if place in symbols else address_of(self.image.location(place))
        return checked_whole("an address", place)

    def read(self, place: Place, size: int, *, bank: int | None = None) -> bytes:
        """From the label's own bank or from `bank`, paged in or not. Or else from what is."""
        where = self._range(place, size, bank)
        return self.spectrum.read(where.start, len(where))

    def write(self, place: Place, data: bytes | Iterable[int], *, bank: int | None = None) -> None:
        try:
            data = data if isinstance(data, bytes) else bytes(list(data))
        except (TypeError, ValueError):
            raise InputError(
                f"the data for {place} must be bytes, or numbers of 0 to 255"
            ) from None
        where = self._range(place, len(data), bank)
        if where.start < ROM_SIZE:
            raise InputError(f"cannot write to {place}: {where.start:#06x} is in the ROM")
        self.spectrum.engine.store(where.start, data)

    def peek(self, place: Place, size: int = 1, *, bank: int | None = None) -> int:
        """The unsigned number in `size` bytes, low byte first."""
        return int.from_bytes(self.read(place, size, bank=bank), "little")

    def poke(self, place: Place, value: int, size: int = 1, *, bank: int | None = None) -> None:
        value = checked_whole(f"the value for {place}", value)
        size = len(self._range(place, size, bank))
        if not -(256**size) // 2 <= value < 256**size:
            raise InputError(f"{value} does not fit in the {size} byte(s) at {place}")
        self.write(place, (value % 256**size).to_bytes(size, "little"), bank=bank)

    def call(
        self,
        routine: Place | None = None,
        /,
        *,
        preserves: str | Iterable[str] = "",
        limit: int | None = None,
        watch: Watch | None = None,
        stop_at: Places | None = None,
        stack_args: Iterable[Place | bytes] = (),
        **registers: int,
    ) -> Result:
        """Call a routine, by default the program's start, with these registers set.

        `preserves` names registers that it must give back unchanged, as in `"bc de ix"`.
        `watch=("plot", seen.append)` hands over the registers at each pass through `plot`,
        at no cost in T-states. The function may read memory too. Both the label and the pair may
        be lists. `stop_at` ends the call early at a label, or at the first of several.
        `stack_args` go on the stack, the first just above the return address, as in C. Each is
        a word or a label, or bytes for another size. The routine may remove them or leave them.
        """
        if len(registers) > 1 and not WHOLE_PAIRS.issuperset(registers):
            check_overlaps(tuple(registers))
        kept = None
        if preserves:
            kept = preserved(preserves if isinstance(preserves, str) else tuple(preserves))
        limit = self.limit if limit is None else self._checked_limit(limit)
        runner = self.runner
        address = self.image.location(routine) if type(routine) is str else self.entry(routine)
        stacked = b"" if stack_args == () else self._stacked(stack_args)
        if watch is None and stop_at is None:
            run = runner.call(address, registers, limit, kept, None, False, stacked)
        else:
            spectrum = self.spectrum
            stops = None if stop_at is None else spectrum.locations(stop_at)
            with spectrum.observing(*([] if watch is None else [Watcher(spectrum, watch)])):
                run = runner.call(address, registers, limit, kept, stops, stacked=stacked)
        if runner.fault:
            raise self.failure(routine)
        result = tuple.__new__(Result, run.registers)
        result.tstates = run.tstates
        return result

    def entry(self, routine: Place | None) -> int:
        """The location of a routine."""
        if isinstance(routine, str):
            return self.image.location(routine)
        return self.image.start_location if routine is None else self.address(routine)

    def failure(self, routine: Place | None) -> ProgramError:
        """For the runner's last call, which was of this routine and had a fault."""
        name = (
            routine
            if isinstance(routine, str)
            else f"the call to {format_location(self.entry(routine))}"
        )
        return ProgramError(f"{name}: {self.runner.explained(str(self.runner.fault))}")

    def time(self, routine: Place, inputs: Iterable[Mapping[str, int]]) -> Timing:
        """Call a routine once for each set of registers."""
        calls: list[Any] = list(inputs)
        if not calls:
            raise InputError(f"there are no inputs to time {routine} with")
        counts = [self.call(routine, **registers).tstates for registers in calls]
        return Timing(min(counts), fmean(counts), max(counts), calls[counts.index(max(counts))])

    def enter(self, command: str, *, limit: int | None = None) -> Run:
        """Run a BASIC command such as `RUN`. Any report but OK or STOP is a ProgramError."""
        runner = self.runner
        run = runner.command(command, self.limit if limit is None else self._checked_limit(limit))
        if runner.fault:
            headline = f"{runner.basic_line or command}: {runner.fault}"
            raise ProgramError(runner.with_registers(headline, run))
        return run

    @property
    def stack_depth(self) -> int | None:
        """The most bytes of stack in any call so far, with its return address and interrupts.

        None for BASIC.
        """
        return self.runner.writes.stack_depth if isinstance(self.built, Image) else None

    def _checked_limit(self, limit: int) -> int:
        limit = checked_whole("limit", limit, least=1)
        return min(limit, self.longest_limit or limit)

    def _stacked(self, arguments: Iterable[Place | bytes]) -> bytes:
        if isinstance(arguments, str | bytes) or not isinstance(arguments, Iterable):
            raise InputError(f"stack_args takes a list, such as [1, 2], not {arguments!r:.40}")
        return b"".join(one if isinstance(one, bytes) else self._word(one) for one in arguments)

    def _word(self, argument: Place) -> bytes:
        what = "each of stack_args"
        word = (
            self.address(argument) if isinstance(argument, str) else checked_whole(what, argument)
        )
        if not -0x8000 <= word <= 0xFFFF:
            raise InputError(f"{word} in stack_args does not fit in a word; give it as bytes")
        return (word & 0xFFFF).to_bytes(2, "little")

    def _guards(self, stack: int | None, writable: Iterable[tuple[Place, int]] | None) -> Guards:
        if isinstance(self.built, BasicProgram) and (stack is not None or writable is not None):
            raise InputError("BASIC's writes are not watched: drop stack and writable")
        if not isinstance(writable, Iterable | None):
            raise InputError(f"writable lists (start, size) pairs, and {writable!r} is not a list")
        return Guards(
            None if stack is None else checked_whole("stack", stack, least=0),
            None if writable is None else list(map(self._writable_range, writable)),
        )

    def _writable_range(self, pair: tuple[Place, int]) -> range:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"writable lists (start, size) pairs, and {pair!r} is not one")
        return self._range(*pair)

    def _range(self, place: Place, size: int, bank: int | None = None) -> range:
        """Of locations."""
        start, size = self.address(place), checked_whole("a size", size)
        if not 0 <= start <= start + size <= MEMORY_SIZE:
            raise InputError(f"{size} byte(s) at {place} do not lie within the 64 KB")
        if bank is not None:
            start = checked_location(start, bank)
        elif isinstance(place, str) and start >= PAGED.start:
            start = self.image.location(place)
        if start > MEMORY_SIZE:
            start = self._reachable(start)
        return range(start, start + size)

    def _reachable(self, location: int) -> int:
        return location if self._has_paging else on_48k(location)


def spectrum_of(machine: Program | Spectrum) -> Spectrum:
    if not isinstance(machine, Program | Spectrum):
        raise InputError(f"give a Program or a Spectrum, not {machine!r:.60}")
    return machine.spectrum if isinstance(machine, Program) else machine
