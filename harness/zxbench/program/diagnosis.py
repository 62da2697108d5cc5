"""Explains a failed call. Runs are repeatable, so parts are run again under a closer watch."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from zxbench.formats.image import Image
from zxbench.formats.locations import BANKS, PAGED, format_location, located
from zxbench.machine import Ending, Run, Spectrum, rom
from zxbench.machine.engine import HALT, MEMORY_SIZE, Engine
from zxbench.machine.observers import Observer
from zxbench.machine.opcodes import CALLS, RESTARTS, RET, RETURNS
from zxbench.machine.paging import BANK_BITS
from zxbench.machine.system import word
from zxbench.program.checkpoints import STEPPED_TSTATES, Checkpoints
from zxbench.program.listing import Step, instruction_row, next_step, state_rows
from zxbench.program.places import is_known, location_of, name_of, place_of

if TYPE_CHECKING:
    from zxbench.program.trail import Jump, Trail

_SHOWN_INSTRUCTIONS = 6
_SHOWN_JUMPS = 8
_LOST_TSTATES, _LONGEST_TRAIL = 4_000_000, 40_000_000
"""A program that has been out of its own code for that long is not followed any further."""
_NOP = 0x00
_EXIT = re.compile(b"[%s]" % re.escape(bytes([HALT, *RETURNS])))
_CONDITIONS = ("zero", "carry", "overflow", "sign")
"""What a conditional RET tests, by bits 4 and 5 of its opcode. Bit 3 is the value that it wants."""


def why_unfinished(run: Run, limit: int) -> str:
    """The cause, for a run that did not end as it should."""
    return {
        Ending.LIMIT: f"no end within the limit of {limit:,} T-states",
        Ending.HALTED: "HALT with interrupts disabled, which never ends",
        Ending.RESET: "it went to address 0, which resets the Spectrum",
        Ending.REPORT: f"BASIC stopped with the report {run.report}",
        Ending.NEEDS_KEY: "it is waiting for a key",
        Ending.NEEDS_TAPE: "it is waiting for more tape",
    }.get(run.ending, f"it {run.ending} too early")


def unbalanced(surplus: int) -> str:
    """The cause, for a return that went wrong. `surplus` is SP less what it was on entry."""
    if surplus == 0:
        return "the return address was overwritten"
    side = "above" if surplus > 0 else "below"
    return f"the stack is unbalanced: SP is {abs(surplus)} bytes {side} where it was on entry"


def explain(
    spectrum: Spectrum,
    image: Image,
    cause: str,
    checkpoints: Checkpoints,
    *,
    is_on_callers_stack: bool,
    may_be_lost: bool,
    is_placed: bool = False,
) -> str:
    """The cause, the place, the registers and the last instructions of the run that has ended.

    It leaves the machine just after the last of those instructions.
    `is_placed` says that the cause names its own place.
    """
    end, jumps, passed = spectrum.engine.now, list[str](), list[int]()
    found = None
    with spectrum.off_the_record():
        if is_on_callers_stack:
            found, passed = _bad_exit(spectrum, image, checkpoints, end)
            if found:  # The trouble began earlier than it showed.
                cause, end, may_be_lost = found.cause or cause, found.time, bool(found.cause)
        if may_be_lost:
            trail = _trail(spectrum, image, checkpoints, end)
            if trail.departure:
                jumps = _jump_rows(image, trail.jumps_before_departure)
            if trail.departure and not found:
                (_, target), end = trail.departure.jump, trail.departure.time + 1
                if target != rom.RESET:
                    cause += f"; it left its own code for {format_location(target)}"
        history = _last_instructions(spectrum, checkpoints, end)
    passed += [step.location for step in history]
    own = next((one for one in reversed(passed) if is_known(image, one)), None)
    if own is None and jumps:
        own = history[-1].location
    place = "" if own is None or is_placed else f" at {place_of(image, own)}"
    rows = [f"    {instruction_row(image, step)}" for step in history[-_SHOWN_INSTRUCTIONS:]]
    state = state_rows(spectrum, cause)
    return "\n".join([f"{cause}{place}", *state, *jumps, "  Last instructions:", *rows])


def _bad_exit(
    spectrum: Spectrum, image: Image, checkpoints: Checkpoints, end: int
) -> "tuple[_BadExitError | None, list[int]]":
    """A RET or a HALT that leads nowhere, if there was one, and the last of either that ran."""
    spectrum.restore(checkpoints.before(0).state)
    watch = _ExitWatcher(image, spectrum.engine)
    try:
        for state, until in checkpoints.stretches(end):
            spectrum.restore(state)
            with spectrum.observing(watch):
                spectrum.run(limit=until - spectrum.engine.now)
    except _BadExitError as found:
        return found, watch.last_exit
    return None, watch.last_exit


def _trail(spectrum: Spectrum, image: Image, checkpoints: Checkpoints, end: int) -> "Trail":
    from zxbench.program.trail import Trail  # NumPy is slow to import.

    start = min(checkpoints.earliest_of_latest(), checkpoints.before(end - 1))
    spectrum.restore(start.state)
    engine, trail, ending = spectrum.engine, Trail(image), Ending.LIMIT
    with spectrum.observing(trail):
        while engine.now < end and ending is Ending.LIMIT:
            if engine.now > start.time + _LONGEST_TRAIL:
                return Trail(image)
            if trail.departure and engine.now > trail.departure.time + _LOST_TSTATES:
                break
            ending = spectrum.run(limit=min(end - engine.now, engine.frame)).ending
    return trail


def _jump_rows(image: Image, jumps: "Sequence[Jump]") -> list[str]:
    rows = []
    for (site, target), same in groupby(jumps):
        row = f"    {place_of(image, site)} to {name_of(image, target) or format_location(target)}"
        rows.append(row + ", again and again" * (len(list(same)) > 1))
    return ["  Last calls and jumps:", *rows[-_SHOWN_JUMPS:]] if rows else []


def _last_instructions(spectrum: Spectrum, checkpoints: Checkpoints, end: int) -> list[Step]:
    engine, first = spectrum.engine, max(end - STEPPED_TSTATES, checkpoints.before(0).time)
    spectrum.restore(checkpoints.before(first).state)
    run, history = spectrum.run(limit=first - engine.now), []
    while engine.now < end and run.ending is Ending.LIMIT:
        step, interrupts, was_halted = next_step(engine), engine.interrupts, engine.halted
        run = spectrum.run(limit=1)
        if engine.interrupts == interrupts and not was_halted:
            history.append(step)
    return history or [next_step(engine)]


class _BadExitError(Exception):
    """Ends the repeated run. The instructions that started before `time` led to the fault."""

    def __init__(self, cause: str | None, time: int) -> None:
        self.cause, self.time = cause, time


class _ExitWatcher(Observer):
    """Looks at every RET, HALT and dead end."""

    def __init__(self, image: Image, entry: Engine) -> None:
        self.last_exit: list[int] = []
        self._image, self._entry_sp = image, entry.sp
        self._named = {label.address for label in image.landmarks}
        self._entry_bank = entry.ports.paging & BANK_BITS
        self._dead_ends: set[int] = set()
        exits: set[int] = set()
        for bank in BANKS if entry.has_paging else [None]:
            view = image.in_bank(bank)
            exits.update(located(address, bank) for address in _exits(view))
            self._dead_ends.update(located(address, bank) for address in _open_ends(view))
        self.addresses = frozenset([*exits, *self._dead_ends])

    def before(self, engine: Engine, address: int) -> None:
        opcode = engine.memory[engine.pc]
        if address in self._dead_ends:
            # Code may have been put after the image's end; empty memory holds NOPs.
            if opcode == _NOP:
                raise _BadExitError("it ran off the end of the code with no RET", engine.now)
            return
        self.last_exit = [address]
        if opcode == HALT and not engine.registers().iff:
            raise _BadExitError(None, engine.now + 1)
        if opcode in RETURNS and engine.sp < MEMORY_SIZE - 1:
            target = word(engine.memory, engine.sp)
            if not self._is_return_address(engine, target) and _is_taken(opcode, engine):
                cause = f"{self._why_lost(engine)}, so RET went to {target:#06x}"
                raise _BadExitError(cause, engine.now + 1)

    def _why_lost(self, engine: Engine) -> str:
        bank = engine.ports.paging & BANK_BITS
        if engine.sp in PAGED and self._entry_sp in PAGED and bank != self._entry_bank:
            return f"the stack is in bank {self._entry_bank}, but bank {bank} is paged in"
        return unbalanced(engine.sp - self._entry_sp)

    def _is_return_address(self, engine: Engine, address: int) -> bool:
        memory, image = engine.memory, self._image
        if address == rom.UNUSED or memory[(address - 3) % MEMORY_SIZE] in CALLS:
            return True
        location = location_of(engine, address)
        # A snapshot holds all of the RAM, so there only a label shows that code is meant.
        is_own = address in self._named if image.snapshot else image.segment_at(location)
        is_after_restart = address >= 0x40 and memory[address - 1] in RESTARTS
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
    return opcode == RET or bool(flag == opcode >> 3 & 1)
