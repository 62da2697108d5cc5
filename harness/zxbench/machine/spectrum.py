"""The parts of a Spectrum, wired together."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import itemgetter
from os import PathLike
from typing import Any

from zxbench.errors import InputError, ProgramError
from zxbench.formats.image import BasicProgram, Image
from zxbench.formats.locations import PAGED, address_of, bank_of, format_location, located
from zxbench.formats.numbers import checked_whole
from zxbench.formats.tap import Block, program_blocks
from zxbench.machine import editor, keyboard, screen, system
from zxbench.machine import rom as rom_map
from zxbench.machine.boot import TAPE_LOADER, USR_COMMAND, caller_registers, resume_basic, switch_on
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.hardware import Hardware
from zxbench.machine.key_script import Step, Typist, key_script
from zxbench.machine.labels import code_location
from zxbench.machine.model import on_48k
from zxbench.machine.observers import ObservedRun, Observer
from zxbench.machine.paging import AS_48K, BANK_BITS, LOCK, displayed_bank
from zxbench.machine.registers import AF, BC, PC, SP, Registers, assign
from zxbench.machine.run import Ending, Run
from zxbench.machine.snapshots import put_snapshot, take_snapshot
from zxbench.machine.stack_room import stack_ceiling
from zxbench.machine.tape_deck import play_block, play_first_program
from zxbench.machine.timing import DEFAULT_LIMIT, STOCK_MHZ

_ENDINGS = {
    rom_map.UNUSED: Ending.RETURNED,
    rom_map.REPORT: Ending.REPORT,
    rom_map.LOAD_BYTES: Ending.NEEDS_TAPE,
    rom_map.LOAD_START: Ending.NEEDS_TAPE,
    rom_map.REPORT_128: Ending.REPORT,
    rom_map.RESET: Ending.RESET,
    **dict.fromkeys(rom_map.KEY_WAITS, Ending.NEEDS_KEY),
}
_STOPS = frozenset(_ENDINGS)
# Looking up an enum's member would slow a short call.
_RETURNED, _REPORT, _HOME = Ending.RETURNED, Ending.REPORT, rom_map.UNUSED
UNSET_PAIRS = ("bc", "de", "hl", "af", "ix", "alt_bc", "alt_de", "alt_hl", "alt_af")
"""The ROM needs the others as they are."""
_PAIRS = Registers._fields + UNSET_PAIRS
_WITH_UNSET = itemgetter(*{name: index for index, name in enumerate(_PAIRS)}.values())
"""From Registers followed by UNSET_PAIRS, picks the last value of each pair."""
_NO_STOPS: frozenset[int] = frozenset()
_RETURN_ADDRESS = rom_map.UNUSED.to_bytes(2, "little")
_LOWEST_CLEAR = 0x5E00
_PRINTER_BUFFER_END = 0x5C00
NO_CODE = Image(origin=ROM_SIZE, code=b"")

Place = str | int
"""A symbol, an address, or a bank and an address such as `"3:0xC000"`."""
Places = Place | Iterable[Place]
SavedState = tuple[Any, ...]
"""All of a Spectrum at one moment, but for its count of T-states and its observers."""


class Spectrum:
    """A booted 48K or 128K. Not modelled: tape signals, and add-ons but for a joystick."""

    def __init__(
        self,
        *,
        rom: str | PathLike[str] | None = None,
        clock_mhz: float = STOCK_MHZ,
        contended: bool | None = None,
        kempston: bool | None = None,
        machine: str | None = None,
        hardware: Hardware | None = None,
    ) -> None:
        """`hardware` stands for all the other keywords."""
        hardware = hardware or Hardware(
            rom=rom, clock_mhz=clock_mhz, contended=contended, kempston=kempston, machine=machine
        )
        self.hardware = hardware.resolved()
        self.clock, self.contended = self.hardware.clock, bool(self.hardware.contended)
        self.engine, booted = switch_on(self.hardware)
        self.memory = self.engine.memory
        """The 64 KB that are paged in."""
        self.tstates = 0
        """All that was ever run, whoever asked for it. Nothing turns this clock back."""
        self.observers: tuple[Observer, ...] = ()
        self.unset_registers: tuple[int, ...] | None = None
        """What a call finds in the pairs of UNSET_PAIRS, in place of what USR leaves there."""
        self._observed_run, self._typist = ObservedRun(self.engine), Typist()
        self._tape: deque[Block] = deque()
        self._stop_to_pass: int | None = None
        self._has_basic, self._basic_is_running = booted.has_basic, False
        self._caller, self._menu = booted.registers, booted.menu
        self._booted_engine = self.engine.save()
        self._booted = self.save()
        self.image = NO_CODE
        """What was last loaded. Its labels name addresses."""

    def reset(self) -> None:
        """Back to the state just after booting."""
        self.restore(self._booted)

    def save(self) -> SavedState:
        script, tape = self._typist.script, self._tape
        return (
            self.engine.save(),
            self._caller,
            self._basic_is_running,
            self._stop_to_pass,
            (tuple(script), tuple(tape)) if script or tape else None,
        )

    def restore(self, state: SavedState) -> None:
        engine, self._caller, self._basic_is_running, self._stop_to_pass, queues = state
        self.engine.restore(engine)
        if queues or self._typist.script or self._tape:
            self._typist.script, self._tape = map(deque, queues or ((), ()))

    @property
    def caller(self) -> Registers:
        """The registers that a call starts with, but for those that hold its address."""
        return caller_registers(self.engine) if self._basic_is_running else self._caller

    def load(self, image: Image) -> None:
        """Put machine code in memory, first moving the stack below it if it is in the way.

        On a 128K the stack also moves below 0xC000, so that paging cannot take it away.
        A snapshot replaces the whole machine, which is then ready for `run`.
        """
        model, self.image = self.hardware.model, image
        if image.snapshot:
            put_snapshot(self.engine, model, image, image.snapshot)
            self._basic_is_running, self._stop_to_pass = True, None
            return
        for segment in image.segments:
            model.check_fits(segment)
        highest = PAGED.start if model.has_paging else MEMORY_SIZE
        if ceiling := stack_ceiling(self.caller.sp, image.segments, highest):
            self._move_stack_below(ceiling)
        for segment in image.segments:
            self.engine.store(located(segment.address, segment.bank), segment.data)

    def snapshot(self) -> Image:
        """The machine as it is now, which `load` takes back."""
        return take_snapshot(self.engine, self.hardware.model)

    def read(self, location: int, size: int) -> bytes:
        """From a bank or a ROM that need not be paged in."""
        if location < MEMORY_SIZE:
            return bytes(self.memory[location : location + size])
        address = address_of(location)
        return bytes(self.engine.view(bank_of(location) or 0)[address : address + size])

    def locations(self, places: Places) -> frozenset[int]:
        """The locations of one label or address, or of several."""
        if isinstance(places, str) or not isinstance(places, Iterable):
            places = [places]
        found = (
            self.image.location(one) if isinstance(one, str) else checked_whole("an address", one)
            for one in places
        )
        return frozenset(found if self.engine.has_paging else map(on_48k, found))

    def call(
        self,
        address: int,
        registers: Mapping[str, int] | None = None,
        *,
        limit: int = DEFAULT_LIMIT,
        stop_at: Places | None = None,
        phase: int = 0,
    ) -> Run:
        """Run a routine from its first instruction through its RET.

        It starts `phase` T-states into a frame whose interrupt is over.
        """
        self.begin_call(address, self.entry_registers(address), registers, phase)
        return self.run(limit=limit, stop_at=stop_at)

    def entry_registers(self, address: int) -> list[int]:
        """What a call of this address starts with unless it is told otherwise."""
        if self._basic_is_running:
            self._leave_basic()
        if self.unset_registers:
            return list(_WITH_UNSET(self._caller + self.unset_registers))
        state = [*self._caller]
        # As from USR. Relocatable code finds itself by BC.
        state[BC], state[AF] = address & 0xFFFF, state[AF] & 0xFF | address << 8 & 0xFF00
        return state

    def begin_call(
        self,
        address: int,
        state: list[int],
        registers: Mapping[str, int] | None,
        phase: int = 0,
        stacked: bytes = b"",
    ) -> None:
        """Get ready for `run`. `state` is left as the registers at the first instruction.

        `stacked` goes on the stack, just above the return address.
        The address may be a location, whose bank is then paged in and left so.
        """
        if registers:
            if "pc" in registers:
                raise InputError("pc cannot be set: the routine to call says where to start")
            assign(state, registers)
        size = 2 + len(stacked)
        state[SP] = top = state[SP] - size & 0xFFFF
        state[PC] = address if 0 <= address <= 0xFFFF else self.page_in(address, top + size)
        if phase and not 0 <= phase < self.engine.frame:
            raise InputError(f"a phase of {phase} is outside a frame of {self.engine.frame:,} T")
        if not ROM_SIZE <= top <= MEMORY_SIZE - size:
            raise InputError(f"a stack at {top + size} has no RAM for the return address")
        self.memory[top : top + size] = _RETURN_ADDRESS + stacked
        self.engine.begin(state, phase)
        self._stop_to_pass = None

    def page_in(self, location: int, stack_end: int) -> int:
        """Make a routine ready to be called, and give its address."""
        bank, paging = bank_of(location), self.engine.ports.paging
        if bank is None:
            raise InputError(f"cannot call {location}: an address goes from 0 to 65535")
        if not self.engine.has_paging:
            return on_48k(location)
        if bank != paging & BANK_BITS:
            refusal = f"cannot call {format_location(location)}"
            if paging & LOCK:
                raise InputError(f"{refusal}: the program has locked the paging")
            if stack_end > PAGED.start:
                raise InputError(f"{refusal}: that would page out the stack; set sp below 0xC000")
            self.engine.page(paging & ~BANK_BITS | bank)
            if self.memory[system.BANKM] == paging:  # Or else the program has put it to other use.
                self.memory[system.BANKM] = self.engine.ports.paging
        return address_of(location)

    def run(self, *, limit: int = DEFAULT_LIMIT, stop_at: Places | None = None) -> Run:
        """Go on for at most `limit` T-states, plus the rest of the last instruction.

        It stops sooner at `stop_at`: a label or an address, or a list of them.
        """
        engine = self.engine
        start = engine.now
        until = start + (limit if type(limit) is int else checked_whole("limit", limit))
        asked = _NO_STOPS if stop_at is None else self.locations(stop_at)
        stops = _STOPS | asked if asked else _STOPS
        if self._stop_to_pass not in stops:
            self._stop_to_pass = None
        advance = self._advance if self.observers or self._typist.script else engine.run
        ending = None
        try:
            while ending is None:
                if advance(until, stops):
                    is_home = engine.pc == _HOME and _HOME not in asked
                    ending = _RETURNED if is_home else self._serve_stop(asked)
                elif engine.is_stuck:
                    ending = Ending.HALTED
                elif engine.now >= until:
                    ending = Ending.LIMIT
        finally:
            self.tstates += engine.now - start
        report = self._report() if ending is _REPORT else None
        return Run(ending, engine.now - start, engine.registers(), report)

    def enter(
        self, command: str, *, limit: int = DEFAULT_LIMIT, stop_at: Places | None = None
    ) -> Run:
        """Run a direct BASIC command. The count starts once the ROM has checked its syntax."""
        self.submit(command)
        return self.run(limit=limit, stop_at=stop_at)

    def submit(self, command: str) -> None:
        """Give BASIC a direct command, ready for `run`."""
        if not self._has_basic:
            raise InputError("this ROM can run machine code only; BASIC needs Sinclair's 48K ROM")
        if not self._basic_is_running:
            resume_basic(self.engine, self._caller)
        self._basic_is_running, self._stop_to_pass = True, None
        editor.submit(self.engine, command)

    def load_tape(self, blocks: Iterable[Block]) -> None:
        """LOAD "" as far as the end of the first program, ready for `run`.

        Its own LOADs get the remaining blocks, which take no time.
        A 128K that has done nothing yet uses its Tape Loader.
        """
        if isinstance(blocks, str | bytes | PathLike):
            raise InputError("load_tape takes blocks, such as those of read_tape(path)")
        if self._menu and self.engine.save() == self._booted_engine:
            self.engine.restore(self._menu)
            editor.choose_from_menu(self.engine, TAPE_LOADER)
            self._basic_is_running, self._stop_to_pass = True, None
        else:
            self.submit('LOAD ""')
        self._tape = deque(blocks)
        play_first_program(self.engine, self._tape)

    def load_basic(self, program: BasicProgram) -> None:
        """Load a program without starting it, ready for `enter`."""
        self.load_tape(program_blocks("program", replace(program, autostart=None)))
        editor.reach(self.engine, rom_map.REPORT, rom_map.REPORT_128)
        if not (report := self._report()).startswith("0"):
            raise ProgramError(f"the BASIC program does not load: {report}")
        self.submit("CLS")
        editor.reach(self.engine, rom_map.REPORT, rom_map.REPORT_128)

    @contextmanager
    def observing(self, *observers: Observer) -> Iterator[None]:
        """Let these watch the runs that are made meanwhile, as well as any that do already."""
        usual, self.observers = self.observers, (*self.observers, *observers)
        try:
            yield
        finally:
            self.observers = usual

    @contextmanager
    def off_the_record(self) -> Iterator[None]:
        """For the bench's own runs, such as a diagnosis: they are not counted or observed."""
        usual, self.observers = (self.observers, self.tstates), ()
        try:
            yield
        finally:
            self.observers, self.tstates = usual

    def type_keys(self, text: str, loop: int | None = None) -> None:
        """Have the text typed during the coming runs. `{enter}`, `{symbol+p}` name keys.

        `loop` is the location whose passes `{passes 5}` counts.
        """
        steps = key_script(text, self.code_location, loop)
        self._check_joystick(step.keys for step in steps)
        self._typist.add(steps, self.engine)

    def hold(self, *keys: str) -> None:
        """Keep these keys down, and release any others."""
        chords = list(map(keyboard.chord, keys))
        self._check_joystick(chords)
        self.engine.ports.pressed = keyboard.NO_KEYS.union(*chords)

    def code_location(self, place: Place) -> int:
        """The location of an address or of a label, which may be a local one."""
        location = code_location(self.image, place)
        return location if self.engine.has_paging else on_48k(location)

    @property
    def script(self) -> Sequence[Step]:
        """The keys that are still to be played."""
        return self._typist.script

    @property
    def has_keys_to_play(self) -> bool:
        """Whether the script is still to press or release any."""
        return any(step.keys != self.engine.ports.pressed for step in self._typist.script)

    @property
    def has_tape_left(self) -> bool:
        return bool(self._tape)

    @property
    def has_input_waiting(self) -> bool:
        """Keys to type, or tape to play."""
        return bool(self._typist.script or self._tape)

    def screen_text(self) -> list[str]:
        """24 rows of 32 characters; U+FFFD stands for a cell that holds no character."""
        return screen.screen_text(self._as_displayed())

    def screen_png(self, scale: int = 2, *, beam: bool = False) -> bytes:
        """With `beam`, the last whole frame as the ULA drew it, if the program has run for one."""
        if beam and (top := self.engine.top_of_last_frame()):
            from zxbench.machine.beam import frame_png  # NumPy is slow to import.

            return frame_png(self.engine, top, scale)
        return screen.screen_png(self._as_displayed(), self.engine.ports.border, scale)

    def displayed_screen(self) -> bytes:
        """The pixels and the attributes that are on show."""
        return self.engine.bank(displayed_bank(self.engine.ports.paging))[: len(screen.SCREEN)]

    def variables(self) -> dict[str, Any]:
        """BASIC's variables by lower-case name. An array is nested lists, under `a()`."""
        return system.variables(self.engine.view(AS_48K))

    def _check_joystick(self, chords: Iterable[keyboard.Chord]) -> None:
        if not self.hardware.kempston and any(map(keyboard.joystick_value, chords)):
            raise InputError("the keys use the joystick, but `kempston` is false")

    def _report(self) -> str:
        engine = self.engine
        return system.report(engine.view(AS_48K), engine.view(0) if engine.has_paging else None)

    def _as_displayed(self) -> memoryview:
        """The memory with the ROM that has the font, and at 0x4000 the screen that is on show."""
        memory = memoryview(bytearray(self.engine.view(AS_48K | self.engine.ports.paging)))
        memory[screen.SCREEN.start : screen.SCREEN.stop] = self.displayed_screen()
        return memory

    def _advance(self, until: int, stops: frozenset[int]) -> bool:
        observers = self.observers
        if self._typist.script:
            # A wait for a key is no ending while there are keys to come.
            observers, stops = (*observers, self._typist), stops - rom_map.KEY_WAITS
        if not observers:
            return self.engine.run(until, stops)
        return self._observed_run.run(observers, until, stops)

    def _serve_stop(self, asked: frozenset[int]) -> Ending | None:
        """Say why the run ends where it has stopped, or else get past that."""
        reached = asked.intersection(self.engine.aliases)
        stop = min(reached, default=self.engine.location)
        ending = Ending.STOPPED if reached else _ENDINGS[stop]
        if stop == self._stop_to_pass:
            self._pass_stop()
        elif ending in (Ending.STOPPED, Ending.REPORT, Ending.RESET):
            self._stop_to_pass = stop
            return ending
        elif ending is Ending.NEEDS_KEY and self.memory[system.FLAGS] & system.NEW_KEY:
            self._pass_stop()
        elif ending is Ending.NEEDS_TAPE and self._tape:
            play_block(self.engine, self._tape.popleft())
        else:
            return ending
        return None

    def _pass_stop(self) -> None:
        interrupts = self.engine.interrupts
        self._advance(self.engine.now + 1, _NO_STOPS)
        if self.engine.interrupts == interrupts:
            self._stop_to_pass = None

    def _move_stack_below(self, ceiling: int) -> None:
        if ceiling > _LOWEST_CLEAR and self._has_basic:
            self.submit(f"CLEAR {ceiling - 1}: {USR_COMMAND}")
            editor.reach(self.engine, rom_map.UNUSED)
            self._leave_basic()
        else:
            self._leave_basic()
            self._caller = self._caller._replace(sp=_PRINTER_BUFFER_END)

    def _leave_basic(self) -> None:
        self._caller, self._basic_is_running = self.caller, False
