"""Every command, test and workload loads, starts and guards its program through this."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache, partial
from os import PathLike
from typing import Any

from zxbench.errors import BenchError, InputError, ProgramError
from zxbench.formats.banks import loaded_into, without_banks
from zxbench.formats.image import BasicProgram, Build, Image
from zxbench.formats.locations import format_location
from zxbench.formats.numbers import checked_whole
from zxbench.formats.tap import FileKind, tape_files
from zxbench.machine import Ending, Hardware, Run, Spectrum
from zxbench.machine.engine import MEMORY_SIZE, GuardError
from zxbench.machine.registers import IFF, SP, WHOLE_PAIRS, check_overlaps
from zxbench.machine.spectrum import NO_CODE, Place, Places
from zxbench.machine.system import PPC, word
from zxbench.machine.timing import DEFAULT_LIMIT, STOCK_MHZ
from zxbench.program.assertions import AssertionGuard, FailedAssertionError
from zxbench.program.checkpoints import CallStart, Checkpoints
from zxbench.program.diagnosis import explain, unbalanced, why_unfinished
from zxbench.program.directives import read_directives
from zxbench.program.guards import Preserved, Ranges, checked_guards, preserved
from zxbench.program.launch import Launch
from zxbench.program.memory import LabelledMemory
from zxbench.program.places import instruction_before, place_of
from zxbench.program.register_noise import RegisterNoise
from zxbench.program.results import Result, Timing
from zxbench.program.stacks import StackFollower
from zxbench.program.starts import checked_phases
from zxbench.program.timing import time_calls
from zxbench.program.watch import Watch, Watcher
from zxbench.program.watchpoints import Arming, Watchpoint, WatchpointError, Watchpoints
from zxbench.program.writes import UnwatchedPushesError, WriteGuard

_RETURNED = Ending.RETURNED  # Looking up an enum's member is slow, and a call should not be.
_GOOD_REPORTS = ("0 ", "9 ")
"""OK, and a STOP statement."""
# A diagnosis watches closely from the last checkpoint, which is up to fifty times slower.
_CHECKPOINTS_WITHIN_LIMIT = 400
_SHORTEST_STRIDE, _LONGEST_STRIDE = 20_000, 500_000


def __tracebackhide__(raised: Any) -> bool:  # noqa: N807
    """For pytest: an error of ours says it all, so the bench's own frames are left out."""
    return raised is not None and isinstance(raised.value, BenchError)


class Program(LabelledMemory):
    """Machine code or BASIC, loaded into a Spectrum of its own.

    A call raises ProgramError if it outlasts `limit` T-states, halts for ever, unbalances the
    stack, needs more than `stack` bytes of it, or writes to the ROM, to `readonly` or outside
    `writable`, which list (start, size) pairs. So does a false ASSERTION comment, or an access
    that a WPMEM comment forbids. Memory keeps its content from call to call.
    On a 128K, calling a label pages its bank in.
    """

    def __init__(
        self,
        built: Build,
        *,
        limit: int = DEFAULT_LIMIT,
        stack: int | None = None,
        writable: Ranges | None = None,
        readonly: Ranges | str | None = None,
        interrupts: bool = True,
        contended: bool | None = None,
        kempston: bool | None = None,
        clock_mhz: float = STOCK_MHZ,
        rom: str | PathLike[str] | None = None,
        machine: str | None = None,
        hardware: Hardware | None = None,
        from_tape: bool = False,
    ) -> None:
        """`hardware` stands for the five keywords before it.

        `from_tape` leaves the code of a tape for its own loader to load, once it is started.
        """
        if not isinstance(built, Image | BasicProgram):
            raise InputError(f"a Program takes what assemble or tokenise gives, not {built!r}")
        self.built, self.limit = built, checked_whole("limit", limit, least=1)
        hardware = hardware or Hardware(
            rom=rom, clock_mhz=clock_mhz, contended=contended, kempston=kempston, machine=machine
        )
        hardware = hardware.suited_to(built)
        self.spectrum = Spectrum(hardware=hardware)
        self._is_machine_chosen = hardware.machine is not None
        self.phase = 0
        """The T-state of a frame at which a call starts, unless it is given another."""
        self.interrupts = interrupts
        """False disables interrupts for each call."""
        self.register_noise: RegisterNoise | None = None
        """Values for the unset registers of a routine that is called by name."""
        self.fault: str | None = None
        """What went wrong in the latest run."""
        self.started_at = 0
        """The engine's time at the start of the latest run."""
        self.guarded_tstates = 0
        """How much of the machine's clock was spent where every guard applies."""
        self.longest_limit: int | None = None
        """A bound on any `limit` that is given to a call."""
        self._load(from_tape and bool(built.tape))
        self._loaded, self._clock_at_reset = self.spectrum.save(), self.spectrum.tstates
        if isinstance(built, BasicProgram) and (stack, writable, readonly) != (None,) * 3:
            raise InputError("BASIC's writes are not watched: drop stack, writable and readonly")
        self._guards = checked_guards(self, stack, writable, readonly)
        assertions, watchpoints = read_directives(self.image)
        self._assertions = AssertionGuard(assertions) if assertions else None
        self._watched: list[Watchpoint] = []
        self.add_watchpoints(watchpoints)
        self._guard_error: type[GuardError] | None = None
        """The kind of guard that last ended a run."""
        self._call_start = CallStart(self.spectrum)
        self._checkpoints: Checkpoints | None = None
        self._ending: Ending | None = None
        """How the latest run ended, if it did not return to the bench."""
        self._is_on_callers_stack = True

    @property
    def tstates(self) -> int:
        """All that the machine has run since `reset`, through `spectrum` too."""
        return self.spectrum.tstates - self._clock_at_reset

    def add_watchpoints(self, watchpoints: Iterable[Watchpoint]) -> None:
        """Watch this memory as a WPMEM comment would."""
        engine = self.spectrum.engine
        self._watched += watchpoints
        self._watchpoints = Watchpoints(engine, self._watched) if self._watched else None
        self.writes = WriteGuard(engine, self.image, self._guards, self._watchpoints)

    def reset(self) -> None:
        """Put memory back as it was just after loading."""
        self.spectrum.restore(self._loaded)
        self._clock_at_reset = self.spectrum.tstates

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
        if spectrum.engine.ports.paging_writes:
            self._refuse_ignored_paging()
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
        if not (calls := list(inputs)):
            raise InputError(f"there are no inputs to time {routine} with")
        phases = checked_phases(phase, self.spectrum.clock)
        return time_calls(self.spectrum, partial(self.call, routine), calls, phases)

    def enter(self, command: str, *, limit: int | None = None) -> Run:
        """Run a BASIC command such as `RUN`. Any report but OK or STOP is a ProgramError."""
        run = self._command(command, self.limit if limit is None else self._checked_limit(limit))
        if self.fault:
            raise self.failure(command)
        self._refuse_ignored_paging()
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
            self.spectrum.type_keys(launch.keys, launch.loop)
        limit, stops = launch.limit or launch.patience, self.spectrum.locations(launch.stop_at)
        self.writes.rom_write = None
        self.writes.is_whole_program = True
        try:
            if is_call:
                entry, stacked = self.entry(launch.routine), self._stacked(launch.stack_args)
                run = self.try_call(
                    entry, launch.registers, limit, None, stops, False, stacked, launch.phase
                )
            else:
                run = self._command(self._start_command(), limit, stops)
        finally:
            self.writes.is_whole_program = False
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
        self._checkpoints, self._is_on_callers_stack = None, True
        run = self._run_call(sp, len(stacked), limit, stop_at)
        if run.ending is _RETURNED:
            if run.registers[SP] != sp and run.registers[SP] != (sp + len(stacked)) % MEMORY_SIZE:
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
        if isinstance(self.built, BasicProgram):
            line = self.built.lines.get(word(spectrum.memory, PPC), subject)
            return ProgramError(f"{line}: {cause}")
        # A comment that the user wrote is the cause, whatever led up to it.
        error = self._guard_error if self._ending is Ending.STOPPED else None
        may_be_earlier = error not in (FailedAssertionError, WatchpointError)
        story = explain(
            spectrum,
            self.image,
            cause,
            self._checkpoints or self._call_start.checkpoints(self.image),
            is_on_callers_stack=may_be_earlier
            and self._is_on_callers_stack
            and not self.writes.has_moved_stack,
            is_placed=error is FailedAssertionError,
            may_be_lost=self._ending not in (_RETURNED, Ending.STOPPED),
        )
        return ProgramError(f"{subject}: {story}")

    def give_up(self, cause: str) -> None:
        """Have `failure` explain a run that was stopped because it seemed to hang."""
        self.fault, self._ending = cause, Ending.LIMIT

    @property
    def rom_write(self) -> str | None:
        """The first write to the ROM since `start`, and its place."""
        if self.writes.rom_write is None:
            return None
        cause, pc = self.writes.rom_write
        return f"{cause}, near {place_of(self.image, instruction_before(self.image, pc))}"

    @property
    def ignored_paging(self) -> str | None:
        """A sign that the program is meant for a 128K, unless a 48K was asked for."""
        ports = self.spectrum.engine.ports
        if not ports.paging_writes or self._is_machine_chosen:
            return None
        return (
            f"the program wrote to port 0x{ports.paging_port:04X}, which pages memory on a 128K; "
            "this is a 48K machine, so nothing was paged; use --machine 128k or --machine 48k, "
            "or `machine` in a project or in Python, to say which is meant"
        )

    @property
    def stack_depth(self) -> int | None:
        """The most bytes of stack in any call so far, with its return address and interrupts.

        None if no machine code has been seen to use a stack.
        """
        return self.writes.stack_depth or None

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
            image = without_banks(image)
        elif not from_tape:  # A tape's loader may choose any bank.
            image = loaded_into(image, 0)
        self.image = spectrum.image = image
        self._is_from_tape, self._has_code = from_tape, image.size > 0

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
        self._checkpoints = Checkpoints(spectrum.save(), spectrum.engine.now, self.image)
        self._is_on_callers_stack = False
        self.writes.begin_basic()
        watchpoints = None if self.image.snapshot else self._watchpoints
        try:
            with spectrum.observing(*([Arming(watchpoints, self.image)] if watchpoints else [])):
                run = self._run_guarded(limit, stop_at)
        finally:
            if watchpoints:
                watchpoints.armed_from = 0
        if not self._has_code:  # The stack of machine code that BASIC calls is not guarded.
            self.guarded_tstates += run.tstates
        # A snapshot may have been taken in the middle of a call.
        has_returned = run.ending is _RETURNED and text is None and self.image.snapshot is not None
        if (run.report or "").startswith(_GOOD_REPORTS) or has_returned:
            self.fault = None
        elif run.ending is _RETURNED:
            self.fault = why_unfinished(run, limit)
        return run

    def _run_call(self, sp: int, stacked: int, limit: int, stop_at: Places | None) -> Run:
        spectrum, clock = self.spectrum, self.spectrum.tstates
        # An observer must not see a call twice.
        self.writes.begin_call(sp, stacked, not spectrum.observers)
        try:
            return self._run_guarded(limit, stop_at)
        except UnwatchedPushesError:
            spectrum.restore(self._call_start.state())
            spectrum.tstates = clock
            return self._run_call(sp, stacked, limit, stop_at)

    def _run_guarded(self, limit: int, stop_at: Places | None) -> Run:
        """Unless the program returns, this leaves the verdict in `fault`."""
        spectrum, engine = self.spectrum, self.spectrum.engine
        self.started_at = start = engine.now
        stride, engine.watcher = _stride(limit), self.writes if self._has_code else None
        observers = spectrum.observers
        if self._assertions:  # Here, so that they hold off the record too.
            spectrum.observers = self._assertions, *observers
        try:
            if self.writes.is_whole_program:
                run = self._go_on(None, start, limit, stop_at)
            elif (run := spectrum.run(limit=stride, stop_at=stop_at)).ending is not _RETURNED:
                run = self._go_on(run, start, limit, stop_at)
            if run.ending is not _RETURNED:
                self.fault = None if run.ending is Ending.STOPPED else why_unfinished(run, limit)
        except UnwatchedPushesError:
            raise
        except GuardError as error:
            self.fault, self._guard_error = str(error) or None, type(error)
            run = Run(Ending.STOPPED, engine.now - start, engine.registers())
        finally:
            engine.watcher, spectrum.observers = None, observers
        self._ending = run.ending
        return run

    def _go_on(self, run: Run | None, start: int, limit: int, stop_at: Places | None) -> Run:
        """The rest of a long run, with a checkpoint after each stride."""
        spectrum, engine, stride = self.spectrum, self.spectrum.engine, _stride(limit)
        self._checkpoints = self._checkpoints or self._call_start.checkpoints(self.image)
        may_move = self.writes.is_whole_program and self._has_code
        stacks = StackFollower(spectrum, self.writes) if may_move else None
        cut_short = Ending.LIMIT, Ending.HALTED
        while run is None or (run.ending in cut_short and run.tstates >= stride):
            if engine.now - start >= limit:
                break
            self._checkpoints.offer(engine, state := spectrum.save())
            with stacks.after(state) if stacks else nullcontext():
                run = spectrum.run(limit=min(stride, start + limit - engine.now), stop_at=stop_at)
        assert run
        return replace(run, tstates=engine.now - start)

    def _refuse_ignored_paging(self) -> None:
        if doubt := self.ignored_paging:
            self.spectrum.engine.ports.paging_writes = 0
            raise ProgramError(doubt)

    def _checked_limit(self, limit: int) -> int:
        limit = checked_whole("limit", limit, least=1)
        return min(limit, self.longest_limit or limit)


@lru_cache(maxsize=64)
def _stride(limit: int) -> int:
    """The T-states from one checkpoint to the next."""
    return min(max(limit // _CHECKPOINTS_WITHIN_LIMIT, _SHORTEST_STRIDE), _LONGEST_STRIDE, limit)


def spectrum_of(machine: Program | Spectrum) -> Spectrum:
    if not isinstance(machine, Program | Spectrum):
        raise InputError(f"give a Program or a Spectrum, not {machine!r:.60}")
    return machine.spectrum if isinstance(machine, Program) else machine
