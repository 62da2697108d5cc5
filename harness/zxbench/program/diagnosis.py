"""Explains a failed call. Runs are repeatable, so it is made again under a closer watch."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress

from zxbench.image import BasicProgram, Image, SourceLine
from zxbench.machine import Ending, Run, Spectrum, rom
from zxbench.machine.engine import HALT, MEMORY_SIZE, Engine
from zxbench.machine.probes import Probe
from zxbench.machine.system import PPC, word
from zxbench.machine.z80_engine import disassemble
from zxbench.program.writes import BadWriteError

_SHOWN_INSTRUCTIONS = 6
_STEPPED_TSTATES = 2_000
_NOP, _RET = 0x00, 0xC9
_RETURNS = frozenset([_RET, *range(0xC0, 0x100, 8)])
_CALLS = frozenset([0xCD, *range(0xC4, 0x100, 8)])
_RESTARTS = frozenset(range(0xC7, 0x100, 8))


def is_good_report(run: Run) -> bool:
    """BASIC ended with OK or with a STOP statement."""
    return run.report is not None and run.report.startswith(("0", "9"))


def basic_line(spectrum: Spectrum, program: BasicProgram | None) -> SourceLine | None:
    """Where the line that BASIC is on was written."""
    return program.lines.get(word(spectrum.memory, PPC)) if program else None


def why_unfinished(run: Run, limit: int) -> str:
    """The cause, for a run that did not end as it should."""
    return {
        Ending.LIMIT: f"no end within the limit of {limit:,} T-states",
        Ending.HALTED: "HALT with interrupts disabled, which never ends",
        Ending.REPORT: f"BASIC stopped with the report {run.report}",
        Ending.NEEDS_KEY: "it is waiting for a key",
        Ending.NEEDS_TAPE: "it is waiting for more tape",
    }.get(run.ending, f"it {run.ending} too early")


def explain(spectrum: Spectrum, image: Image, cause: str, repeat: Callable[[Probe], None]) -> str:
    """The cause, the place and the last few instructions. `repeat` makes the call again."""
    watch = _Watch(image, spectrum.engine.now)
    with suppress(BadWriteError, _FoundError):
        repeat(watch)
    if watch.fault_time is not None:
        # The trouble began earlier than it showed: look again, at that moment.
        watch = _Watch(image, watch.fault_time)
        with suppress(_FoundError):
            repeat(watch)
    rows = [_instruction(spectrum.memory, image, address) for address in watch.history]
    own = [address for address in watch.history if image.span_at(address)] or watch.last_own
    place = f" at {place_of(image, own[-1])}" if own else ""
    return "\n".join([f"{watch.cause or cause}{place}", *rows])


def place_of(image: Image, address: int) -> str:
    """An address as the nearest label before it, with its file and line."""
    span = image.span_at(address)
    before = [label for label in image.labels if label.address <= address and not label.is_local]
    if span is None or not before:
        return f"{address:#06x}" + (f" ({span.line})" if span else "")
    label = max(before, key=lambda label: label.address)
    offset = f"+{address - label.address}" if address > label.address else ""
    return f"{label.name}{offset} ({span.line})"


def _instruction(memory: memoryview, image: Image, address: int) -> str:
    span = image.span_at(address)
    if span is None or not span.is_code:
        return f"    {address:04x}  {disassemble(bytes(memory[address : address + 4]))}"
    return f"    {address:04x}  {' '.join(span.line.text.split()):<32}  {span.line}"


class _FoundError(Exception):
    """Ends the repeated run."""


class _Watch:
    """A probe that looks at every RET, HALT and dead end, and steps from shortly before `end`."""

    def __init__(self, image: Image, end: int) -> None:
        self.history: deque[int] = deque(maxlen=_SHOWN_INSTRUCTIONS)
        self.last_own: list[int] = []
        self.cause: str | None = None
        self.fault_time: int | None = None
        self._image, self._step_from = image, end - _STEPPED_TSTATES
        self._exits = frozenset(
            span.address
            for span in image.spans
            if span.is_code and image.code[span.address - image.origin] in _RETURNS | {HALT}
        )
        self._dead_ends = {rom.RESET: "it went to address 0, which resets the Spectrum"}
        if (last := image.span_at(image.end - 1)) and last.is_code and image.end < MEMORY_SIZE:
            self._dead_ends[image.end] = "it ran off the end of the code with no RET"
        self._suspects = self._exits.union(self._dead_ends)
        self._entry_sp: int | None = None

    def run(self, engine: Engine, until: int, stops: frozenset[int]) -> bool:
        if self._entry_sp is None:
            self._entry_sp = engine.sp
        all_stops = stops | self._suspects
        while engine.now < until and not engine.is_at(stops) and not engine.is_stuck:
            if engine.now < self._step_from and not engine.is_at(self._suspects):
                engine.run(min(until, self._step_from), all_stops)
                self.history.clear()
            else:
                self._step(engine, engine.sp - self._entry_sp)
        return engine.is_at(stops)

    def _step(self, engine: Engine, surplus: int) -> None:
        address, sp, opcode = engine.pc, engine.sp, engine.memory[engine.pc]
        # Code may have been put after the image's end; empty memory holds NOPs.
        if address in self._dead_ends and (address == rom.RESET or opcode == _NOP):
            self.cause, self.fault_time = self._dead_ends[address], engine.now
            raise _FoundError
        is_new = not engine.halted
        if is_new:
            self.history.append(address)
        if self._image.span_at(address):
            self.last_own = [address]
        if not engine.step():
            if is_new:
                self.history.pop()
            return
        has_returned = opcode in _RETURNS and engine.sp != sp and address in self._exits
        if has_returned and not self._is_return_address(engine.memory, engine.pc):
            self.cause = f"{unbalanced(surplus)}, so RET went to {word(engine.memory, sp):#06x}"
        elif not engine.is_stuck:
            return
        self.fault_time = engine.now
        raise _FoundError

    def _is_return_address(self, memory: memoryview, address: int) -> bool:
        return (
            address == rom.UNUSED
            or self._image.span_at(address) is not None
            or memory[(address - 3) % MEMORY_SIZE] in _CALLS
            or (address >= 0x40 and memory[address - 1] in _RESTARTS)
        )


def unbalanced(surplus: int) -> str:
    """`surplus` is SP less what it was on entry."""
    if surplus == 0:
        return "the return address was overwritten"
    side = "above" if surplus > 0 else "below"
    return f"the stack is unbalanced: SP is {abs(surplus)} bytes {side} where it was on entry"
