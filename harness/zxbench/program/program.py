"""Every command, test and workload loads, starts and guards its program through this."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from os import PathLike
from statistics import fmean
from typing import Any

from zxbench.errors import BenchError, InputError, ProgramError
from zxbench.formats.image import BasicProgram, Build, Image
from zxbench.formats.locations import PAGED, address_of, checked_location, format_location
from zxbench.formats.numbers import checked_whole
from zxbench.formats.tap import FileKind, tape_files
from zxbench.machine import Ending, Hardware, Run, Spectrum
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.model import on_48k
from zxbench.machine.registers import IFF, SP, WHOLE_PAIRS, check_overlaps
from zxbench.machine.spectrum import NO_CODE, Places, SavedState
from zxbench.machine.spectrum import Place as Place
from zxbench.machine.system import PPC, word
from zxbench.machine.timing import DEFAULT_LIMIT, STOCK_MHZ
from zxbench.program.call_start import CallStart
from zxbench.program.diagnosis import Checkpoints, explain
from zxbench.program.guards import (
    Guards,
    Preserved,
    is_good_report,
    preserved,
    unbalanced,
    why_unfinished,
)
from zxbench.program.launch import Launch
from zxbench.program.listing import state_rows
from zxbench.program.places import instruction_before, is_known, place_of
from zxbench.program.register_noise import RegisterNoise
from zxbench.program.results import Result, Timing
from zxbench.program.starts import (
    Start,
    checked_phases,
    slowest_start,
    spread_start,
    starts_to_average,
)
from zxbench.program.watch import Watch, Watcher
from zxbench.program.writes import BadWriteError, UnwatchedPushesError, WriteGuard

_RETURNED = Ending.RETURNED  # Looking up an enum's member is slow, and a call should not be.
# A diagnosis watches closely from the last checkpoint, which is up to fifty times slower.
_CHECKPOINTS_WITHIN_LIMIT = 400
_SHORTEST_STRIDE, _LONGEST_STRIDE = 20_000, 500_000
_STARTS_IN_A_MEAN = 64


def __tracebackhide__(raised: Any) -> bool:  # noqa: N807
    """For pytest: an error of ours says it all, so the bench's own frames are left out."""
    return raised is not None and isinstance(raised.value, BenchError)


class Program:
    """Machine code or BASIC, loaded into a Spectrum of its own.

    A call raises ProgramError if it outlasts `limit` T-states, halts for ever, unbalances the
    stack, needs more than `stack` bytes of it, or writes to the ROM or outside `writable`,
    which lists (start, size) pairs. Memory keeps its content from call to call.
    On a 128K, calling a label pages its bank in.
    """

    def __init__(
        self,
        built: Build,
        *,
        limit: int = DEFAULT_LIMIT,
        stack: int | None = None,
        writable: Iterable[tuple[Place, int]] | None = None,
        interrupts: bool = True,
        contended: bool | None = None,
        kempston: bool | None = None,
        clock_mhz: float = STOCK_MHZ,
        rom: str | PathLike[str] | None = None,
        machine: str | None = None,
        hardware: Hardware | None = None,
        from_tape: bool = False,
        only_warn: bool = False,
    ) -> None:
        """`hardware` stands for the five keywords before it.

        `from_tape` leaves the code of a tape for its own loader to load, once it is started.
        With `only_warn` a bad write is noted and the run goes on, as on a real Spectrum.
        """
        if not isinstance(built, Image | BasicProgram):
            raise InputError(f"a Program takes what assemble or tokenise gives, not {built!r}")
        self.built, self.limit = built, checked_whole("limit", limit, least=1)
        hardware = hardware or Hardware(
            rom=rom, clock_mhz=clock_mhz, contended=contended, kempston=kempston, machine=machine
        )
        self.spectrum = Spectrum(hardware=hardware.suited_to(built))
        self.phase = 0
        """The T-state of a frame at which a call starts, unless it is given another."""
        self.interrupts = interrupts
        """False disables them for each call."""
        self.register_noise: RegisterNoise | None = None
        """For the unset registers of a routine that is called by name."""
        self.fault: str | None = None
        """What went wrong in the latest run."""
        self.guarded_tstates = 0
        """How much of the machine's clock was spent where every guard applies."""
        self.longest_limit: int | None = None
        """A bound on any `limit` that is given to a call."""
        self._load(from_tape and bool(built.tape))
        self._loaded, self._clock_at_reset = self.spectrum.save(), self.spectrum.tstates
        self._guards = replace(self._checked_guards(stack, writable), only_warn=only_warn)
        self.writes = WriteGuard(self.spectrum.engine, self.image, self._guards)
        self._call_start = CallStart(self.spectrum)
        self._checkpoints: Checkpoints | None = None
        self._latest_command: Run | None = None
        """None if the latest run was a call."""

    @property
    def tstates(self) -> int:
        """All that the machine has run since `reset`, through `spectrum` too."""
        return self.spectrum.tstates - self._clock_at_reset

    def reset(self) -> None:
        """Put memory back as it was just after loading."""
        self.spectrum.restore(self._loaded)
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
        phase: int | None = None,
        **registers: Any,
    ) -> Result:
        """Call a routine, by default the program's start, with registers set to numbers or labels.

        `preserves` names registers that it must give back unchanged, as in `"bc de ix"`.
        `watch=("plot", seen.append)` hands over the registers at each pass through `plot`,
        at no cost in T-states. The function may read memory too. Both the label and the pair may
        be lists. `stop_at` ends the call early at a label, or at the first of several.
        `stack_args` go on the stack, the first just above the return address, as in C. Each is
        a word or a label, or bytes for another size. The routine may remove them or leave them.
        `phase` is the T-state of the frame at which it starts.
        """
        if str in map(type, registers.values()):
            registers = {name: self.address(value) for name, value in registers.items()}
        if len(registers) > 1 and not WHOLE_PAIRS.issuperset(registers):
            check_overlaps(tuple(registers))
        kept = None
        if preserves:
            kept = preserved(preserves if isinstance(preserves, str) else tuple(preserves))
        limit = self.limit if limit is None else self._checked_limit(limit)
        address = self.image.location(routine) if type(routine) is str else self.entry(routine)
        stacked = b"" if stack_args == () else self._stacked(stack_args)
        phase = self.phase if phase is None else checked_whole("phase", phase)
        spectrum = self.spectrum
        if noise := self.register_noise:
            spectrum.unset_registers = noise.next_registers() if type(routine) is str else None
        if watch is None and stop_at is None:
            run = self.try_call(address, registers, limit, kept, None, False, stacked, phase)
        else:
            stops = None if stop_at is None else spectrum.locations(stop_at)
            with spectrum.observing(*([] if watch is None else [Watcher(spectrum, watch, phase)])):
                run = self.try_call(address, registers, limit, kept, stops, False, stacked, phase)
        if noise:
            spectrum.unset_registers = None
        if self.fault:
            raise self.failure(routine)
        result = tuple.__new__(Result, run.registers)
        result.tstates = run.tstates
        return result

    def time(
        self,
        routine: Place,
        inputs: Iterable[Mapping[str, int]],
        *,
        phase: int | range | None = None,
    ) -> Timing:
        """Time a routine for each set of registers, from any start in the frame or in `phase`."""
        calls, clock = list(inputs), self.spectrum.clock
        if not calls:
            raise InputError(f"there are no inputs to time {routine} with")
        phases = checked_phases(phase, clock)
        starts_each = -(-_STARTS_IN_A_MEAN // len(calls))
        least, counts, worst, slowest = [], list[int](), Start(0, -1), calls[0]
        for registers in calls:
            before = self.spectrum.save()
            time_from = cache(partial(self._time_again, before, routine, registers))
            usual = starts_to_average(time_from, phases, clock)
            spread = [spread_start(usual, len(counts) + n) for n in range(starts_each)]
            counts += map(time_from, spread)
            found = slowest_start(time_from, phases, clock, to_beat=worst.tstates)
            for start in (found, *(Start(one, time_from(one)) for one in spread)):
                if start.tstates > worst.tstates:
                    worst, slowest = start, registers
            self.spectrum.restore(before)
            least.append(self.call(routine, phase=phases[0], **dict[str, Any](registers)).tstates)
        return Timing(min(*least, *counts), fmean(counts), worst.tstates, slowest, worst.phase)

    def enter(self, command: str, *, limit: int | None = None) -> Run:
        """Run a BASIC command such as `RUN`. Any report but OK or STOP is a ProgramError."""
        run = self._command(command, self.limit if limit is None else self._checked_limit(limit))
        if self.fault:
            raise self.failure(command)
        return run

    def start(self, launch: Launch) -> Run:
        """Run the whole program, and leave in `fault` what went wrong.

        Machine code is called, a snapshot is resumed, a tape is loaded, and BASIC is RUN.
        """
        is_call = self.is_called_by(launch)
        if (launch.registers or launch.stack_args or launch.phase) and not is_call:
            raise InputError("--set, --stack-arg and --phase are for a call only; add --call")
        if not is_call and self.built.tape and not self._is_from_tape:
            self._load_tape_afresh()
        if launch.keys:
            self.spectrum.type_keys(launch.keys)
        limit, stops = launch.limit or launch.patience, self.spectrum.locations(launch.stop_at)
        if is_call:
            entry, stacked = self.entry(launch.routine), self._stacked(launch.stack_args)
            run = self.try_call(
                entry, launch.registers, limit, stop_at=stops, stacked=stacked, phase=launch.phase
            )
        else:
            run = self._command(self._start_command(), limit, stops)
        if launch.limit and run.ending in (Ending.LIMIT, Ending.NEEDS_KEY):
            self.fault = None
        return run

    def is_called_by(self, launch: Launch) -> bool:
        """Whether it is started by a call, as bare machine code is by default."""
        built = self.built
        is_bare = isinstance(built, Image) and not built.tape and not built.snapshot
        return is_bare or launch.routine is not None

    def entry(self, routine: Place | None) -> int:
        """The location of a routine."""
        if isinstance(routine, str):
            return self.image.location(routine)
        return self.image.start_location if routine is None else self.address(routine)

    def try_call(
        self,
        address: int,
        registers: Mapping[str, int],
        limit: int,
        preserved: Preserved | None = None,
        stop_at: Places | None = None,
        is_as_loaded: bool = False,
        stacked: bytes = b"",
        phase: int | None = None,
    ) -> Run:
        """A call with arguments that are checked already. It leaves what went wrong in `fault`.

        `is_as_loaded` promises that nothing has changed since `reset`, which saves time.
        `stacked` holds arguments, which the routine may remove from the stack or leave there.
        """
        spectrum = self.spectrum
        state, clock = spectrum.entry_registers(address), spectrum.tstates
        if preserved and not spectrum.unset_registers:
            preserved.mark(state)
        if not self.interrupts:
            state[IFF] = 0
        phase = self.phase if phase is None else phase
        spectrum.begin_call(address, state, registers, phase, stacked)
        # A fault is explained by running part of the call again.
        is_saved = is_as_loaded and not stacked and address < MEMORY_SIZE
        self._call_start.remember(state, phase, self._loaded if is_saved else None)
        sp = (state[SP] + 2) % MEMORY_SIZE
        self._checkpoints = self._latest_command = None
        try:
            run = self._run_guarded(sp, len(stacked), limit, stop_at)
        except BadWriteError as error:
            self.fault = str(error)
            run = Run(Ending.STOPPED, spectrum.engine.now - phase, spectrum.engine.registers())
        else:
            if run.ending is not _RETURNED:
                is_asked_for = run.ending is Ending.STOPPED
                self.fault = None if is_asked_for else why_unfinished(run, limit)
            elif run.registers[SP] != sp and run.registers[SP] != (sp + len(stacked)) % MEMORY_SIZE:
                self.fault = unbalanced(run.registers[SP] - sp)
            else:
                self.fault = preserved.fault(state, run.registers) if preserved else None
        self.guarded_tstates += spectrum.tstates - clock
        return run

    def failure(self, subject: Place | None, advice: str = "") -> ProgramError:
        """What went wrong in the latest run, and where. It may leave the machine at the fault.

        `subject` is the routine, the command or the file.
        """
        if not isinstance(subject, str):
            subject = f"the call to {format_location(self.entry(subject))}"
        spectrum, cause = self.spectrum, f"{self.fault}{advice}"
        if self._latest_command is None:
            checkpoints = self._checkpoints or self._call_start.checkpoints(self.image)
            return ProgramError(f"{subject}: {explain(spectrum, self.image, cause, checkpoints)}")
        if is_known(self.image, location := spectrum.engine.location):
            cause += f" at {place_of(self.image, location)}"
        lines = self.built.lines if isinstance(self.built, BasicProgram) else {}
        headline = f"{lines.get(word(spectrum.memory, PPC), subject)}: {cause}"
        # The registers would say nothing about a fault of BASIC's.
        has_code = self.image.size > 0 and self._latest_command.report is None
        return ProgramError("\n".join([headline, *(state_rows(spectrum) if has_code else ())]))

    def warnings(self) -> list[str]:
        """What the runs so far did that their figures do not show."""
        found, ports = [], self.spectrum.engine.ports
        if self.writes.warning:
            cause, pc = self.writes.warning
            place = place_of(self.image, instruction_before(self.image, pc))
            found.append(f"{cause}, near {place}")
        if ports.paging_writes:
            found.append(
                f"the program wrote to port 0x{ports.paging_port:04X}, which pages memory on a "
                "128K; this is a 48K machine, so nothing was paged; use --machine 128k"
            )
        return found

    @property
    def stack_depth(self) -> int | None:
        """The most bytes of stack in any call so far, with its return address and interrupts.

        None for BASIC.
        """
        return self.writes.stack_depth if isinstance(self.built, Image) else None

    def _time_again(
        self, before: SavedState, routine: Place, registers: Mapping[str, Any], phase: int
    ) -> int:
        self.spectrum.restore(before)
        try:
            with self.spectrum.off_the_record():
                return self.call(routine, phase=phase, **registers).tstates
        except ProgramError as error:
            if phase:
                error.add_note(
                    f"It started at T-state {phase:,} of the frame; `phase=` narrows that."
                )
            raise

    def _load(self, from_tape: bool) -> None:
        spectrum, built = self.spectrum, self.built
        image = built if isinstance(built, Image) else NO_CODE
        if from_tape:
            spectrum.load_tape(built.tape)
        elif isinstance(built, BasicProgram):
            spectrum.load_basic(built)
        else:
            spectrum.load(built)
        if not spectrum.engine.has_paging:
            image = image.flattened()
        elif not from_tape:  # A tape's loader may choose any bank.
            image = image.loaded_into(0)
        self.image = spectrum.image = image
        """The machine code, with the bank that each part of it lies in."""
        self._is_from_tape = from_tape

    def _load_tape_afresh(self) -> None:
        if self.spectrum.save() != self._loaded:
            raise InputError(
                "the tape's loader would undo what was done since the program was loaded; "
                "call reset() first, or name the routine to play, which skips the loader"
            )
        self.spectrum.reset()
        self._load(from_tape=True)
        self._is_from_tape = False  # That is not what `reset` goes back to.

    def _start_command(self) -> str | None:
        built = self.built
        if built.tape:
            programs = (file for file in tape_files(built.tape) if file.kind == FileKind.PROGRAM)
            return "RUN" if next(programs).start is None else None
        return f"RUN {built.autostart or 0}" if isinstance(built, BasicProgram) else None

    def _command(self, text: str | None, limit: int, stop_at: Places | None = None) -> Run:
        """Run a BASIC command, or with None go on with a snapshot or a self-starting tape."""
        spectrum = self.spectrum
        if text is not None:
            spectrum.submit(text)
        if self._guards.only_warn and self.image.size:
            self.writes.begin_basic()
            spectrum.engine.watcher = self.writes
        try:
            self._latest_command = run = spectrum.run(limit=limit, stop_at=stop_at)
        finally:
            spectrum.engine.watcher = None
        if not self.image.size:  # Machine code that BASIC calls escapes the guards.
            self.guarded_tstates += run.tstates
        # A snapshot may have been taken in the middle of a call.
        has_returned = run.ending is _RETURNED and text is None and self.image.snapshot is not None
        is_sound = is_good_report(run) or run.ending is Ending.STOPPED or has_returned
        self.fault = None if is_sound else why_unfinished(run, limit)
        return run

    def _run_guarded(self, sp: int, stacked: int, limit: int, stop_at: Places | None) -> Run:
        spectrum, writes = self.spectrum, self.writes
        stride = _stride(limit)
        # An observer must not see a call twice.
        writes.begin_call(sp, stacked, not spectrum.observers)
        spectrum.engine.watcher, clock = writes, spectrum.tstates
        try:
            run = spectrum.run(limit=stride, stop_at=stop_at)
            return run if run.ending is _RETURNED else self._go_on(run, stride, limit, stop_at)
        except UnwatchedPushesError:
            spectrum.restore(self._call_start.state())
            spectrum.tstates = clock
            return self._run_guarded(sp, stacked, limit, stop_at)
        finally:
            spectrum.engine.watcher = None

    def _go_on(self, run: Run, stride: int, limit: int, stop_at: Places | None) -> Run:
        """The rest of a long call, with a checkpoint after each stride."""
        spectrum, engine = self.spectrum, self.spectrum.engine
        self._checkpoints = self._call_start.checkpoints(self.image)
        cut_short, start = (Ending.LIMIT, Ending.HALTED), engine.now - run.tstates
        while run.ending in cut_short and run.tstates >= stride and engine.now - start < limit:
            self._checkpoints.offer(spectrum)
            run = spectrum.run(limit=min(stride, start + limit - engine.now), stop_at=stop_at)
        return replace(run, tstates=engine.now - start)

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

    def _checked_guards(
        self, stack: int | None, writable: Iterable[tuple[Place, int]] | None
    ) -> Guards:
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
        """The locations of some bytes."""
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
        return location if self.spectrum.engine.has_paging else on_48k(location)


@lru_cache(maxsize=64)
def _stride(limit: int) -> int:
    """The T-states from one checkpoint to the next."""
    return min(max(limit // _CHECKPOINTS_WITHIN_LIMIT, _SHORTEST_STRIDE), _LONGEST_STRIDE, limit)


def spectrum_of(machine: Program | Spectrum) -> Spectrum:
    if not isinstance(machine, Program | Spectrum):
        raise InputError(f"give a Program or a Spectrum, not {machine!r:.60}")
    return machine.spectrum if isinstance(machine, Program) else machine
