"""The parts of a 48K Spectrum, wired together."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

from zxbench.errors import InputError, ProgramError
from zxbench.formats.tap import Block, program_blocks
from zxbench.image import BasicProgram, Image
from zxbench.machine import editor, keyboard, screen, system
from zxbench.machine import rom as rom_map
from zxbench.machine.boot import USR_COMMAND, boot, caller_registers, resume_basic
from zxbench.machine.engine import ROM_SIZE, Engine
from zxbench.machine.probes import Probe
from zxbench.machine.registers import AF, BC, PC, SP, Registers, assign
from zxbench.machine.run import Ending, Run
from zxbench.machine.tape_deck import play_block, play_first_program
from zxbench.machine.timing import DEFAULT_LIMIT, STOCK_MHZ, Clock
from zxbench.machine.typist import IDLE, Typing, Typist
from zxbench.machine.z80_engine import Z80Engine

_ENDINGS = {
    rom_map.UNUSED: Ending.RETURNED,
    rom_map.REPORT: Ending.REPORT,
    rom_map.LOAD_BYTES: Ending.NEEDS_TAPE,
    rom_map.KEY_WAIT: Ending.NEEDS_KEY,
}
_STOPS = frozenset(_ENDINGS)
_REPORT = Ending.REPORT  # Looking up an enum's member would slow a short call.
_NO_STOPS: frozenset[int] = frozenset()
_RETURN_ADDRESS = rom_map.UNUSED.to_bytes(2, "little")
_STACK_ROOM = 128
_LOWEST_CLEAR = 0x5E00
_PRINTER_BUFFER_END = 0x5C00


class Snapshot(NamedTuple):
    memory: bytes
    registers: Registers
    basic_is_running: bool = False
    typing: Typing = IDLE


class Spectrum:
    """A booted 48K machine. Not modelled: the floating bus, tape signals, sound, add-ons."""

    def __init__(
        self,
        *,
        rom: str | PathLike[str] | None = None,
        clock_mhz: float = STOCK_MHZ,
        contended: bool = False,
    ) -> None:
        self.clock = Clock(clock_mhz)
        self.contended = contended
        self.engine = _contended_engine(self.clock) if contended else Z80Engine(self.clock.frame)
        self.memory = self.engine.memory
        self.probe: Probe | None = None
        self._booted = boot(rom_map.read_rom(rom), str(rom))
        self._tape: deque[Block] = deque()
        self.typist = Typist(self.engine)
        self.reset()

    def reset(self) -> None:
        """Back to the state just after booting."""
        self.restore(Snapshot(self._booted.memory, self._booted.registers))

    def snapshot(self) -> Snapshot:
        """The state between two calls or commands."""
        registers = self.engine.registers() if self._basic_is_running else self._caller
        return Snapshot(bytes(self.memory), registers, self._basic_is_running, self.typist.state())

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot, with no tape."""
        self.memory[:] = snapshot.memory
        self._caller = snapshot.registers
        self.engine.begin(snapshot.registers)
        self.engine.border = 7
        self._basic_is_running = snapshot.basic_is_running
        self._stop_to_pass: int | None = None
        self._tape.clear()
        self.typist.restore(snapshot.typing)

    @property
    def caller(self) -> Registers:
        """The registers that a call starts with, but for those that hold its address."""
        return caller_registers(self.engine) if self._basic_is_running else self._caller

    def load(self, image: Image) -> None:
        """Put machine code in memory, first moving the stack below it if it is in the way."""
        if image.origin < ROM_SIZE:
            raise InputError(
                f"the code starts at {image.origin}, which is in the ROM; "
                f"give it an ORG of {ROM_SIZE} or more"
            )
        if image.origin < self.caller.sp + 16 and image.end > self.caller.sp - _STACK_ROOM:
            if image.origin > _LOWEST_CLEAR and self._booted.has_basic:
                self._submit(f"CLEAR {image.origin - 1}: {USR_COMMAND}")
                editor.reach(self.engine, rom_map.UNUSED)
                self._leave_basic()
            else:
                self._leave_basic()
                self._caller = self._caller._replace(sp=_PRINTER_BUFFER_END)
        self.memory[image.origin : image.end] = image.code

    def call(
        self,
        address: int,
        registers: Mapping[str, int] | None = None,
        *,
        limit: int = DEFAULT_LIMIT,
        stop_at: int | None = None,
        phase: int = 0,
    ) -> Run:
        """Run a routine from its first instruction through its RET.

        It starts `phase` T-states into a frame whose interrupt is over.
        """
        if self._basic_is_running:
            self._leave_basic()
        state = list(self._caller)
        # As from USR. Relocatable code finds itself by BC.
        state[BC], state[AF] = address, state[AF] & 0xFF | address << 8 & 0xFF00
        if registers:
            if "pc" in registers:
                raise InputError("pc cannot be set: the routine to call says where to start")
            assign(state, registers)
        state[PC] = address
        state[SP] = top = state[SP] - 2 & 0xFFFF
        if not 0 <= address <= 0xFFFF:
            raise InputError(f"cannot call {address}: an address goes from 0 to 65535")
        if phase and not 0 <= phase < self.engine.frame:
            raise InputError(f"a phase of {phase} is outside a frame of {self.engine.frame:,} T")
        if not ROM_SIZE <= top < 0xFFFF:
            raise InputError(f"a stack at {top + 2} has no RAM for the return address")
        self.memory[top : top + 2] = _RETURN_ADDRESS
        self.engine.begin(state, phase)
        self._stop_to_pass = None
        return self.run(limit=limit, stop_at=stop_at)

    def run(self, *, limit: int = DEFAULT_LIMIT, stop_at: int | None = None) -> Run:
        """Go on for at most `limit` T-states, plus the rest of the last instruction."""
        engine = self.engine
        start = engine.now
        until = start + int(limit)  # It may be written as 1e6.
        stops = _STOPS if stop_at is None else _STOPS | {stop_at}
        if self._stop_to_pass not in stops:
            self._stop_to_pass = None
        advance = self._advance if self.typist.script or self.probe else engine.run
        ending = None
        while ending is None:
            if advance(until, stops):
                ending = self._serve_stop(engine.pc, stop_at)
            elif engine.is_stuck:
                ending = Ending.HALTED
            elif engine.now >= until:
                ending = Ending.LIMIT
        report = system.report(self.memory) if ending is _REPORT else None
        return Run(ending, engine.now - start, engine.registers(), report)

    def enter(self, command: str, *, limit: int = DEFAULT_LIMIT, stop_at: int | None = None) -> Run:
        """Run a direct BASIC command. The count starts once the ROM has checked its syntax."""
        self._submit(command)
        return self.run(limit=limit, stop_at=stop_at)

    def load_tape(self, blocks: Iterable[Block]) -> None:
        """LOAD "" as far as the end of the first program, ready for `run`.

        Its own LOADs get the remaining blocks, which take no time.
        """
        if isinstance(blocks, str | bytes | PathLike):
            raise InputError("load_tape takes blocks, such as those of read_tape(path)")
        self._submit('LOAD ""')
        self._tape = deque(blocks)
        play_first_program(self.engine, self._tape)

    def load_basic(self, program: BasicProgram) -> None:
        """Load a program without starting it, ready for `enter`."""
        self.load_tape(program_blocks("program", replace(program, autostart=None)))
        editor.reach(self.engine, rom_map.REPORT)
        if not (report := system.report(self.memory)).startswith("0"):
            raise ProgramError(f"the BASIC program does not load: {report}")
        self._submit("CLS")
        editor.reach(self.engine, rom_map.REPORT)

    @contextmanager
    def probing(self, probe: Probe | None) -> Iterator[None]:
        """Let a probe watch the runs that are made meanwhile."""
        usual, self.probe = self.probe, probe
        try:
            yield
        finally:
            self.probe = usual

    def type_keys(self, text: str) -> None:
        """Have the text typed during the coming runs. `{enter}`, `{symbol+p}` name keys."""
        self.typist.add(text)

    def hold(self, *keys: str) -> None:
        """Keep these keys down, and release any others."""
        self.typist.press(frozenset().union(*map(keyboard.chord, keys)))

    @property
    def is_typing(self) -> bool:
        return bool(self.typist.script)

    def screen_text(self) -> list[str]:
        """24 rows of 32 characters; U+FFFD stands for a cell that holds no character."""
        return screen.screen_text(self.memory)

    def screen_png(self, scale: int = 2) -> bytes:
        return screen.screen_png(self.memory, self.engine.border, scale)

    def variables(self) -> dict[str, Any]:
        """BASIC's variables by lower-case name. An array is nested lists, under `a()`."""
        return system.variables(self.memory)

    def _advance(self, until: int, stops: frozenset[int]) -> bool:
        if self.typist.script:
            return self.typist.run(self._execute, until, stops)
        return self._execute(until, stops)

    def _execute(self, until: int, stops: frozenset[int]) -> bool:
        if self.probe:
            return self.probe.run(self.engine, until, stops)
        return self.engine.run(until, stops)

    def _serve_stop(self, address: int, stop_at: int | None) -> Ending | None:
        """Say why the run ends at this address, or else get past it."""
        if address == self._stop_to_pass:
            self._pass_stop()
        elif address == stop_at or address == rom_map.REPORT:
            self._stop_to_pass = address
            return Ending.STOPPED if address == stop_at else Ending.REPORT
        elif address == rom_map.KEY_WAIT and self.memory[system.FLAGS] & system.NEW_KEY:
            self._pass_stop()
        elif address == rom_map.LOAD_BYTES and self._tape:
            play_block(self.engine, self._tape.popleft())
        else:
            return _ENDINGS[address]
        return None

    def _pass_stop(self) -> None:
        interrupts = self.engine.interrupts
        self._execute(self.engine.now + 1, _NO_STOPS)
        if self.engine.interrupts == interrupts:
            self._stop_to_pass = None

    def _leave_basic(self) -> None:
        self._caller, self._basic_is_running = self.caller, False

    def _submit(self, command: str) -> None:
        if not self._booted.has_basic:
            raise InputError("this ROM can run machine code only; BASIC needs Sinclair's 48K ROM")
        if not self._basic_is_running:
            resume_basic(self.engine, self._caller)
        self._basic_is_running, self._stop_to_pass = True, None
        editor.submit(self.engine, command)


def _contended_engine(clock: Clock) -> Engine:
    from zxbench.machine.skoolkit_engine import ContendedEngine

    if clock.mhz != STOCK_MHZ:
        raise InputError(f"contention is modelled at {STOCK_MHZ} MHz only; leave out the clock")
    return ContendedEngine()
