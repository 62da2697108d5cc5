"""Watches where a routine writes: how deep its stack goes, and what it must leave alone.

A push belongs to the call's stack if it lies within _REACH bytes of the deepest push of that same
call. So a call's verdict never depends on the calls before it. They only make it quicker: the top
of the stack, as far as they have used it, is left unwatched, since a push there is always sound.
"""

import re

from zxbench.formats.image import Image
from zxbench.formats.locations import (
    PAGED,
    address_of,
    format_location,
)
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE, Engine, GuardError
from zxbench.machine.key_script import is_own_code
from zxbench.machine.paging import BANK_BITS, location_in
from zxbench.machine.rom import PAGING_ROUTINES
from zxbench.machine.system import STKEND, SYSTEM_VARIABLES, SYSTEM_VARIABLES_128
from zxbench.program.guards import Guards
from zxbench.program.location_flags import addresses_in, as_flags
from zxbench.program.watchpoints import Watchpoints

_REACH = 256
_RETURN_ADDRESS = 2
_CALCULATOR_SCRAP = range(5)
"""The ROM's own calculator writes here."""
_NOT_FLAGGED = re.compile(b"\0+")
_DEEPER, _UNSURE = "deeper", "unsure"


class UnwatchedPushesError(GuardError):
    """The verdict on a push depends on pushes that were not watched: make the call again."""


class WriteGuard:
    def __init__(
        self, engine: Engine, image: Image, guards: Guards, watchpoints: Watchpoints | None
    ) -> None:
        self.stack_depth = 0
        """The most in any call since `forget_depth`."""
        self.rom_write: tuple[str, int] | None = None
        """The first that was let pass, with the location just after its instruction."""
        self.lets_rom_writes_pass = False
        """A real Spectrum goes on after one, so a whole program is allowed to."""
        self.has_moved_stack = False
        """Whether the latest run went on to a stack of its own."""
        self._engine, self._guards = engine, guards
        self._basic_end = engine.memory[STKEND : STKEND + 2].cast("H")
        if image.snapshot:  # Its program may have put the system variables to other uses.
            self._basic_end = memoryview(bytes(2)).cast("H")
        self._image, self._has_paging = image, engine.has_paging
        self._listed = None if guards.writable is None else as_flags(guards.writable, engine)
        self._readonly = as_flags(list(guards.readonly), engine) if guards.readonly else None
        self._never_unmarked = addresses_in(self._readonly, engine)
        self._watchpoints = watchpoints
        if watchpoints:
            self._never_unmarked = bytes(map(max, self._never_unmarked, watchpoints.written))
        # Which bank a write goes to is known only when it is made.
        is_by_bank = self._has_paging and guards.writable is not None
        self._always_watched = PAGED.start if is_by_bank else MEMORY_SIZE
        """From here up."""
        self._stack_bank = 0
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
        if self._has_paging and self._engine.ports.paging & BANK_BITS != self._stack_bank:
            self._stack_bank, self._placed_for = self._engine.ports.paging & BANK_BITS, None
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
        self._mark_guarded()

    def follows_stack(self, sp: int) -> bool:
        return self._deepest - _REACH <= (sp or MEMORY_SIZE) <= self._top

    def follow_stack(self, top: int) -> None:
        """A whole program has moved to another stack."""
        self._stack_bank = self._engine.ports.paging & BANK_BITS
        is_call, self._watches_every_push = self._is_call, True
        # It may have put the system variables to other uses.
        self._place(top % MEMORY_SIZE, 0, 0)
        self._placed_for, self._is_call, self.has_moved_stack = None, is_call, True

    def forget_depth(self) -> None:
        self.stack_depth, self._placed_for = 0, None

    def is_notable(self, address: int, pc: int, sp: int, paging: int) -> bool:
        if self._watchpoints and self._watchpoints.forbids("w", address, paging):
            return True
        return self._finding(address, pc, sp, paging) is not None

    def note(self, address: int, pc: int, sp: int, paging: int) -> None:
        if self._watchpoints:
            self._watchpoints.check_write(address, paging)
        finding = self._finding(address, pc, sp, paging)
        if finding is _DEEPER:
            self._deepen(address)
        elif finding is _UNSURE:
            self._watches_every_push = True
            raise UnwatchedPushesError
        elif finding and address < ROM_SIZE and self.lets_rom_writes_pass:
            self.rom_write = finding, self._location(pc, paging)
        elif finding:
            raise GuardError(finding)

    def _finding(self, address: int, pc: int, sp: int, paging: int) -> str | None:
        """_DEEPER, _UNSURE, a fault, or None for a write of no interest."""
        is_push = (sp - 1 - address) % MEMORY_SIZE < 2
        if address < ROM_SIZE:
            return self._rom_finding(address, pc, is_push)
        if self._readonly and self._readonly[location := self._location(address, paging)]:
            return f"a write to {format_location(location)}, {self._readonly_name(location)}"
        is_in_stack = self._unwatched <= address < self._top
        if is_in_stack and address >= self._always_watched:
            is_in_stack = paging & BANK_BITS == self._stack_bank
        if is_in_stack:
            return None
        is_listed = self._listed is not None and self._listed[self._location(address, paging)]
        if is_push and address < self._unwatched:
            # A push well below the last, in a range that the user listed, is to a stack of its own.
            if address >= self._deepest - (2 if is_listed else _REACH):
                if address >= self._floor:
                    return _DEEPER
                room = self._top - self._floor
                return f"the stack overflows its {room:,} bytes at {address:#06x}"
            if self._unwatched < self._deepest and address >= self._unwatched - _REACH:
                return _UNSURE
        is_stack_unknown = is_push and not self._top
        if self._listed is None or is_listed or is_stack_unknown or self._is_roms_own(address, pc):
            return None
        place = format_location(self._location(address, paging))
        return f"a write to {place}, outside the writable ranges"

    def _rom_finding(self, address: int, pc: int, is_push: bool) -> str | None:
        is_roms_own = not self._is_call or (address in _CALCULATOR_SCRAP and not is_push)
        is_listed = any(address in listed for listed in self._guards.writable_rom)
        is_noted = self.lets_rom_writes_pass and self.rom_write
        if (pc < ROM_SIZE and is_roms_own) or is_listed or is_noted:
            return None
        return f"{'the stack runs into' if is_push else 'a write to'} the ROM at {address:#06x}"

    def _readonly_name(self, location: int) -> str:
        named = self._guards.readonly.items()
        places = location, address_of(location)
        found = (name for place in places for where, name in named if place in where)
        return next(found, "which is read-only")

    def _location(self, address: int, paging: int) -> int:
        return location_in(paging, address) if self._has_paging else address

    def _is_roms_own(self, address: int, pc: int) -> bool:
        if not self._is_call:
            return not is_own_code(self._engine, pc)
        if self._has_paging:
            return address in SYSTEM_VARIABLES_128 and (pc < ROM_SIZE or pc in PAGING_ROUTINES)
        return address in SYSTEM_VARIABLES and pc < ROM_SIZE

    def _code_ends(self) -> list[int]:
        """A snapshot's segments are all of its RAM, so only its source tells where code lies."""
        view = self._image.in_bank(self._stack_bank)
        if view.snapshot:
            return [span.address + span.size for span in view.spans if span.is_code]
        return [segment.end for segment in view.segments]

    def _unmark(self, start: int, stop: int) -> None:
        stop = min(stop, self._always_watched)
        for free in _NOT_FLAGGED.finditer(self._never_unmarked, start, stop):
            self._engine.mark_writes(range(*free.span()), False)

    def _mark_guarded(self) -> None:
        """Have the engine show the writes that the user's ranges are about."""
        self._engine.mark_writes(range(ROM_SIZE, MEMORY_SIZE), True)
        writable = self._guards.writable
        for addresses in [range(ROM_SIZE, MEMORY_SIZE)] if writable is None else writable:
            self._unmark(addresses.start, addresses.stop)

    def _place(self, sp: int, stacked: int, basic_end: int) -> None:
        guards = self._guards
        self._placed_for, self._is_call = (sp, stacked, basic_end), True
        self.has_moved_stack = False
        self._top = self._unwatched = top = (sp or MEMORY_SIZE) + stacked
        self._floor = max(end for end in (0, ROM_SIZE, basic_end, *self._code_ends()) if end < top)
        if guards.stack is not None:
            self._floor = max(self._floor, top - guards.stack)
        self._mark_guarded()
        self._deepen(top - stacked - _RETURN_ADDRESS)

    def _deepen(self, address: int) -> None:
        self._unmark(address, self._unwatched)
        self._engine.mark_writes(range(max(address - _REACH, ROM_SIZE), address), True)
        self._deepest = self._unwatched = address
        self.stack_depth = max(self.stack_depth, self._top - address)
