"""Explains a failed call. Runs are repeatable, so parts are run again under a closer watch."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from zxbench.formats.image import Image
from zxbench.formats.locations import BANKS, PAGED, located
from zxbench.machine import Ending, Spectrum, rom
from zxbench.machine.engine import HALT, MEMORY_SIZE, Engine
from zxbench.machine.observers import Observer
from zxbench.machine.paging import BANK_BITS, location_in
from zxbench.machine.spectrum import SavedState
from zxbench.machine.system import word
from zxbench.program.guards import unbalanced
from zxbench.program.listing import Step, instruction_row, next_step, state_rows
from zxbench.program.places import is_known, place_of

_SHOWN_INSTRUCTIONS = 6
_STEPPED_TSTATES = 2_000
_NOP, _RET = 0x00, 0xC9
_RETURNS = frozenset([_RET, *range(0xC0, 0x100, 8)])
_EXIT = re.compile(b"[%s]" % re.escape(bytes([HALT, *_RETURNS])))
_CONDITIONS = ("zero", "carry", "overflow", "sign")
"""What a conditional RET tests, by bits 4 and 5 of its opcode. Bit 3 is the value that it wants."""
_CALLS = frozenset([0xCD, *range(0xC4, 0x100, 8)])
_RESTARTS = frozenset(range(0xC7, 0x100, 8))


class _Checkpoint(NamedTuple):
    time: int
    state: SavedState


class Checkpoints:
    """The start of a call, and the last moments at which it was seen in its own code.

    A program that loses its way does so after those, or else soon after it starts.
    """

    def __init__(self, start: SavedState, time: int, image: Image) -> None:
        self._segments = image.segments
        self._start = _Checkpoint(time, start)
        self._latest: deque[_Checkpoint] = deque(maxlen=2)
        self._first_offer: int | None = None

    def offer(self, spectrum: Spectrum) -> None:
        pc, now = spectrum.engine.pc, spectrum.engine.now
        self._first_offer = self._first_offer or now
        for segment in self._segments:
            if segment.address <= pc < segment.end and not spectrum.engine.is_stuck:
                self._latest.append(_Checkpoint(now, spectrum.save()))
                break

    def before(self, time: int) -> _Checkpoint:
        return max((self._start, *(one for one in self._latest if one.time <= time)))

    def stretches(self, end: int) -> Iterator[tuple[SavedState, int]]:
        """Where to look for the cause: each state, and the time until which to run it."""
        last = self.before(end - _STEPPED_TSTATES)
        if last is not self._start and self._first_offer:
            yield self._start.state, self._first_offer
        yield last.state, end


def explain(spectrum: Spectrum, image: Image, cause: str, checkpoints: Checkpoints) -> str:
    """The cause, the place, the registers and the last instructions of the call that has ended.

    It leaves the machine just after the last of those instructions.
    """
    end = spectrum.engine.now
    spectrum.restore(checkpoints.before(0).state)
    watch = _Watch(image, spectrum.engine)
    with spectrum.off_the_record():
        try:
            for state, until in checkpoints.stretches(end):
                spectrum.restore(state)
                with spectrum.observing(watch):
                    spectrum.run(limit=until - spectrum.engine.now)
        except _FoundError as found:  # The trouble began earlier than it showed.
            cause, end = found.cause or cause, found.time
        history = _last_instructions(spectrum, checkpoints, end)
    passed = (*watch.last_exit, *(step.location for step in history))
    own = next((one for one in reversed(passed) if is_known(image, one)), None)
    place = "" if own is None else f" at {place_of(image, own)}"
    rows = [f"    {instruction_row(image, step)}" for step in history[-_SHOWN_INSTRUCTIONS:]]
    return "\n".join(
        [f"{cause}{place}", *state_rows(spectrum, cause), "  Last instructions:", *rows]
    )


def _last_instructions(spectrum: Spectrum, checkpoints: Checkpoints, end: int) -> list[Step]:
    engine, first = spectrum.engine, max(end - _STEPPED_TSTATES, checkpoints.before(0).time)
    spectrum.restore(checkpoints.before(first).state)
    run, history = spectrum.run(limit=first - engine.now), []
    while engine.now < end and run.ending is Ending.LIMIT:
        step, interrupts, was_halted = next_step(engine), engine.interrupts, engine.halted
        run = spectrum.run(limit=1)
        if engine.interrupts == interrupts and not was_halted:
            history.append(step)
    return history or [next_step(engine)]


class _FoundError(Exception):
    """Ends the repeated run. The instructions that started before `time` led to the fault."""

    def __init__(self, cause: str | None, time: int) -> None:
        self.cause, self.time = cause, time


class _Watch(Observer):
    """Looks at every RET, HALT and dead end."""

    def __init__(self, image: Image, entry: Engine) -> None:
        self.last_exit: list[int] = []
        self._image, self._entry_sp = image, entry.sp
        self._named = {label.address for label in image.landmarks}
        self._entry_bank = entry.ports.paging & BANK_BITS
        self._dead_ends = {rom.RESET: "it went to address 0, which resets the Spectrum"}
        exits: set[int] = set()
        for bank in BANKS if entry.has_paging else [None]:
            view = image.in_bank(bank)
            exits.update(located(address, bank) for address in _exits(view))
            for address in _open_ends(view):
                cause = "it ran off the end of the code with no RET"
                self._dead_ends[located(address, bank)] = cause
        self.addresses = frozenset([*exits, *self._dead_ends])

    def before(self, engine: Engine, address: int) -> None:
        opcode = engine.memory[engine.pc]
        if address in self._dead_ends:
            # Code may have been put after the image's end; empty memory holds NOPs.
            if address == rom.RESET or opcode == _NOP:
                raise _FoundError(self._dead_ends[address], engine.now)
            return
        self.last_exit = [address]
        if opcode == HALT and not engine.registers().iff:
            raise _FoundError(None, engine.now + 1)
        if opcode in _RETURNS and engine.sp < MEMORY_SIZE - 1:
            target = word(engine.memory, engine.sp)
            if not self._is_return_address(engine, target) and _is_taken(opcode, engine):
                cause = f"{self._why_lost(engine)}, so RET went to {target:#06x}"
                raise _FoundError(cause, engine.now + 1)

    def _why_lost(self, engine: Engine) -> str:
        bank = engine.ports.paging & BANK_BITS
        if engine.sp in PAGED and self._entry_sp in PAGED and bank != self._entry_bank:
            return f"the stack is in bank {self._entry_bank}, but bank {bank} is paged in"
        return unbalanced(engine.sp - self._entry_sp)

    def _is_return_address(self, engine: Engine, address: int) -> bool:
        memory, image = engine.memory, self._image
        if address == rom.UNUSED or memory[(address - 3) % MEMORY_SIZE] in _CALLS:
            return True
        location = location_in(engine.ports.paging, address) if engine.has_paging else address
        # A snapshot holds all of the RAM, so there only a label shows that code is meant.
        is_own = address in self._named if image.snapshot else image.segment_at(location)
        is_after_restart = address >= 0x40 and memory[address - 1] in _RESTARTS
        return bool(is_own or image.span_at(location) or is_after_restart)


def _exits(view: Image) -> Iterator[int]:
    """Each byte that would be a RET or a HALT. One that is an operand is simply never reached."""
    for segment in view.segments:
        for found in _EXIT.finditer(segment.data):
            span = view.span_at(address := segment.address + found.start())
            if span is None or span.is_code:
                yield address


def _open_ends(view: Image) -> Iterator[int]:
    """The address after each segment that may end in code, unless another follows on."""
    for segment in () if view.snapshot else view.segments:
        last = view.span_at(segment.end - 1)
        is_followed = segment.end == MEMORY_SIZE or view.segment_at(segment.end)
        if segment.data and not is_followed and (last is None or last.is_code):
            yield segment.end


def _is_taken(opcode: int, engine: Engine) -> bool:
    flag = getattr(engine.registers(), _CONDITIONS[opcode >> 4 & 3])
    return opcode == _RET or bool(flag == opcode >> 3 & 1)
