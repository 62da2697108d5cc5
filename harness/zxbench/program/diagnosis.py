"""Explains a failed call. Runs are repeatable, so parts are run again under a closer watch."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from zxbench.image import Image
from zxbench.machine import Ending, Spectrum, rom
from zxbench.machine.engine import HALT, MEMORY_SIZE, Engine
from zxbench.machine.observers import Observer
from zxbench.machine.spectrum import SavedState
from zxbench.machine.system import word
from zxbench.machine.z80_engine import disassemble
from zxbench.program.guards import unbalanced

_SHOWN_INSTRUCTIONS = 6
_STEPPED_TSTATES = 2_000
_NOP, _RET = 0x00, 0xC9
_RETURNS = frozenset([_RET, *range(0xC0, 0x100, 8)])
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

    def __init__(self, start: SavedState, image: Image) -> None:
        self._segments = image.segments
        self._start = _Checkpoint(0, start)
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
        if last.time and self._first_offer:
            yield self._start.state, self._first_offer
        yield last.state, end


def explain(spectrum: Spectrum, image: Image, cause: str, checkpoints: Checkpoints) -> str:
    """The cause, the place and the last few instructions of the call that has just ended."""
    end = spectrum.engine.now
    spectrum.restore(checkpoints.before(0).state)
    watch = _Watch(image, spectrum.engine.sp)
    with spectrum.off_the_record():
        try:
            for state, until in checkpoints.stretches(end):
                spectrum.restore(state)
                with spectrum.observing(watch):
                    spectrum.run(limit=until - spectrum.engine.now)
        except _FoundError as found:  # The trouble began earlier than it showed.
            cause, end = found.cause or cause, found.time
        history = _last_instructions(spectrum, checkpoints, end)
    own = [address for address in (*watch.last_exit, *history) if image.span_at(address)]
    place = f" at {place_of(image, own[-1])}" if own else ""
    rows = [_instruction(spectrum.memory, image, at) for at in history[-_SHOWN_INSTRUCTIONS:]]
    return "\n".join([f"{cause}{place}", *rows])


def place_of(image: Image, address: int) -> str:
    """An address as the nearest label before it, with its file and line."""
    span = image.span_at(address)
    before = [label for label in image.labels if label.address <= address and not label.is_local]
    if span is None or not before:
        return f"{address:#06x}" + (f" ({span.line})" if span else "")
    label = max(before, key=lambda label: label.address)
    offset = f"+{address - label.address}" if address > label.address else ""
    return f"{label.name}{offset} ({span.line})"


def _last_instructions(spectrum: Spectrum, checkpoints: Checkpoints, end: int) -> list[int]:
    engine, first = spectrum.engine, max(end - _STEPPED_TSTATES, 0)
    spectrum.restore(checkpoints.before(first).state)
    run, history = spectrum.run(limit=first - engine.now), []
    while engine.now < end and run.ending is Ending.LIMIT:
        address, interrupts, was_halted = engine.pc, engine.interrupts, engine.halted
        run = spectrum.run(limit=1)
        if engine.interrupts == interrupts and not was_halted:
            history.append(address)
    return history or [engine.pc]


def _instruction(memory: memoryview, image: Image, address: int) -> str:
    span = image.span_at(address)
    if span is None or not span.is_code:
        return f"    {address:04x}  {disassemble(bytes(memory[address : address + 4]))}"
    return f"    {address:04x}  {' '.join(span.line.text.split()):<32}  {span.line}"


class _FoundError(Exception):
    """Ends the repeated run. The instructions that started before `time` led to the fault."""

    def __init__(self, cause: str | None, time: int) -> None:
        self.cause, self.time = cause, time


class _Watch(Observer):
    """Looks at every RET, HALT and dead end."""

    def __init__(self, image: Image, entry_sp: int) -> None:
        self.last_exit: list[int] = []
        self._image, self._entry_sp = image, entry_sp
        self._dead_ends = {rom.RESET: "it went to address 0, which resets the Spectrum"}
        if (last := image.span_at(image.end - 1)) and last.is_code and image.end < MEMORY_SIZE:
            self._dead_ends[image.end] = "it ran off the end of the code with no RET"
        exits = (
            span.address
            for span in image.spans
            if span.is_code and image.byte_at(span.address) in _RETURNS | {HALT}
        )
        self.addresses = frozenset([*exits, *self._dead_ends])

    def before(self, engine: Engine, address: int) -> None:
        opcode = engine.memory[address]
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
            if not self._is_return_address(engine.memory, target) and _is_taken(opcode, engine):
                cause = f"{unbalanced(engine.sp - self._entry_sp)}, so RET went to {target:#06x}"
                raise _FoundError(cause, engine.now + 1)

    def _is_return_address(self, memory: memoryview, address: int) -> bool:
        return (
            address == rom.UNUSED
            or self._image.span_at(address) is not None
            or memory[(address - 3) % MEMORY_SIZE] in _CALLS
            or (address >= 0x40 and memory[address - 1] in _RESTARTS)
        )


def _is_taken(opcode: int, engine: Engine) -> bool:
    flag = getattr(engine.registers(), _CONDITIONS[opcode >> 4 & 3])
    return opcode == _RET or bool(flag == opcode >> 3 & 1)
