"""Watches where a routine writes: how deep its stack goes, and what it must leave alone.

A push belongs to the call's stack if it lies within _REACH bytes of the deepest push of that same
call. So a call's verdict never depends on the calls before it. They only make it quicker: the top
of the stack, as far as they have used it, is left unwatched, since a push there is always sound.
"""

from collections.abc import Sequence

from zxbench.image import Image
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE, Engine
from zxbench.machine.system import STKEND, SYSTEM_VARIABLES
from zxbench.program.guards import Guards

_REACH = 256
_RETURN_ADDRESS = 2
_CALCULATOR_SCRAP = range(5)
"""The ROM's own calculator writes here."""
_DEEPER, _UNSURE = "deeper", "unsure"


class BadWriteError(Exception):
    """Ends a run at the write that it describes."""


class UnwatchedPushesError(Exception):
    """The verdict on a push depends on pushes that were not watched: make the call again."""


class WriteGuard:
    def __init__(self, engine: Engine, image: Image, guards: Guards) -> None:
        self.stack_depth = _RETURN_ADDRESS
        """The most in any call since `forget_depth`."""
        self.warning: tuple[str, int] | None = None
        """With `only_warn`: the first bad write, and PC just after it."""
        self._engine, self._guards = engine, guards
        self._basic_end = engine.memory[STKEND : STKEND + 2].cast("H")
        self._code_ends = [segment.end for segment in image.segments]
        self._listed = None if guards.writable is None else _as_flags(guards.writable)
        # Other writes to the stack are sound only as far as this very call has pushed.
        self._watches_every_push = guards.writable is not None
        self._placed_for: tuple[int, int, int] | None = None
        self._top = self._floor = 0
        self._deepest = 0
        """As far as this call is known to have pushed."""
        self._unwatched = 0
        """From here to the top."""
        self._is_call = True

    def begin_call(self, sp: int, stacked: int, is_repeatable: bool) -> None:
        """Follow a stack that has the return address below `sp`, and `stacked` bytes above."""
        place = sp, stacked, self._basic_end[0]
        if place != self._placed_for:
            self._place(*place)
        self._deepest = deepest = self._top - stacked - _RETURN_ADDRESS
        if is_repeatable and not self._watches_every_push:
            deepest -= _REACH
        if self._unwatched < deepest:
            self._engine.mark_writes(range(self._unwatched, deepest), True)
            self._unwatched = deepest

    def begin_basic(self) -> None:
        """BASIC moves its stack and writes to the ROM, so only machine code's writes count."""
        self._placed_for, self._is_call = None, False
        self._top = self._deepest = self._unwatched = 0
        self._engine.mark_writes(range(ROM_SIZE, MEMORY_SIZE), False)

    def forget_depth(self) -> None:
        self.stack_depth, self._placed_for = _RETURN_ADDRESS, None

    def is_notable(self, address: int, pc: int, sp: int) -> bool:
        return self._finding(address, pc, sp) is not None

    def note(self, address: int, pc: int, sp: int) -> None:
        finding = self._finding(address, pc, sp)
        if finding is _DEEPER:
            self._deepen(address)
        elif finding is _UNSURE:
            self._watches_every_push = True
            raise UnwatchedPushesError
        elif finding and self._guards.only_warn:
            self.warning = finding, pc
        elif finding:
            raise BadWriteError(finding)

    def _finding(self, address: int, pc: int, sp: int) -> str | None:
        """_DEEPER, _UNSURE, a fault, or None for a write of no interest."""
        if self._unwatched <= address < self._top or self.warning:
            return None
        is_push = (sp - 1 - address) % MEMORY_SIZE < 2
        if address < ROM_SIZE:
            is_roms_own = not self._is_call or (address in _CALCULATOR_SCRAP and not is_push)
            if pc < ROM_SIZE and is_roms_own:
                return None
            return f"{'the stack runs into' if is_push else 'a write to'} the ROM at {address:#06x}"
        is_listed = self._listed is not None and self._listed[address]
        if is_push and address < self._unwatched:
            # A push well below the last, in a range that the user listed, is to a stack of its own.
            if address >= self._deepest - (2 if is_listed else _REACH):
                if address >= self._floor:
                    return _DEEPER
                room = self._top - self._floor
                return f"the stack overflows its {room:,} bytes at {address:#06x}"
            if self._unwatched < self._deepest and address >= self._unwatched - _REACH:
                return _UNSURE
        if self._listed is None or is_listed or (address in SYSTEM_VARIABLES and pc < ROM_SIZE):
            return None
        return f"a write to {address:#06x}, outside the writable ranges"

    def _place(self, sp: int, stacked: int, basic_end: int) -> None:
        engine, guards = self._engine, self._guards
        self._placed_for, self._is_call = (sp, stacked, basic_end), True
        self._top = self._unwatched = top = (sp or MEMORY_SIZE) + stacked
        self._floor = max(end for end in (0, ROM_SIZE, basic_end, *self._code_ends) if end < top)
        if guards.stack is not None:
            self._floor = max(self._floor, top - guards.stack)
        engine.mark_writes(range(ROM_SIZE, MEMORY_SIZE), guards.writable is not None)
        for addresses in guards.writable or ():
            engine.mark_writes(range(max(addresses.start, ROM_SIZE), addresses.stop), False)
        self._deepen(top - stacked - _RETURN_ADDRESS)

    def _deepen(self, address: int) -> None:
        self._engine.mark_writes(range(address, self._unwatched), False)
        self._engine.mark_writes(range(max(address - _REACH, ROM_SIZE), address), True)
        self._deepest = self._unwatched = address
        self.stack_depth = max(self.stack_depth, self._top - address)


def _as_flags(ranges: Sequence[range]) -> bytearray:
    flags = bytearray(MEMORY_SIZE)
    for addresses in ranges:
        flags[addresses.start : addresses.stop] = b"\1" * len(addresses)
    return flags
