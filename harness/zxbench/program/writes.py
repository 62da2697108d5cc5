"""Watches where a routine writes: how deep its stack goes, and what it must leave alone.

A push belongs to the call's stack if it lies within reach of the deepest push of that same
call. So a call's verdict never depends on the calls before it. They only make it quicker: the top
of the stack, as far as they have used it, is left unwatched, since a push there is always sound.
"""

import re

from zxbench.formats.image import Image
from zxbench.formats.locations import PAGED, format_location
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE, Engine, GuardError
from zxbench.machine.key_script import is_own_code
from zxbench.machine.paging import BANK_BITS
from zxbench.machine.rom import PAGING_ROUTINES
from zxbench.machine.system import STKEND, SYSTEM_VARIABLES, SYSTEM_VARIABLES_128
from zxbench.program.guards import Guards
from zxbench.program.location_set import LocationSet, union
from zxbench.program.places import is_instruction, location_of
from zxbench.program.watchpoints import Watchpoints

_REACH = 256
"""In bytes, beyond the largest stack frame that the program makes."""
_MAKES_ROOM = re.compile(rb"([\xdd\xfd]?)\x21(.[\x80-\xff])\1\x39\1\xf9", re.DOTALL)
"""LD HL,-n; ADD HL,SP; LD SP,HL, or the same with IX or IY, as C makes room for its locals."""
_RETURN_ADDRESS = 2
_CALCULATOR_SCRAP = range(5)
"""The addresses in the ROM that its own calculator writes to."""
_NOT_FLAGGED = re.compile(b"\0+")
_DEEPER, _UNSURE = "deeper", "unsure"


class UnwatchedPushesError(GuardError):
    """The verdict on a push depends on pushes that were not watched: make the call again."""


class WriteGuard:
    def __init__(
        self, engine: Engine, image: Image, guards: Guards, watchpoints: Watchpoints | None
    ) -> None:
        self.stack_depth = 0
        """The most bytes of stack in any call since `forget_depth`."""
        self.rom_write: tuple[str, int] | None = None
        """The first write to the ROM that was let pass, and the location after its instruction."""
        self.is_whole_program = False
        """Such a program goes on after a write to the ROM, as it does on a real Spectrum."""
        self.has_moved_stack = False
        """Whether the latest run went on to a stack of its own."""
        self._engine, self._guards = engine, guards
        self._basic_end = engine.memory[STKEND : STKEND + 2].cast("H")
        if image.snapshot:  # Its program may have put the system variables to other uses.
            self._basic_end = memoryview(bytes(2)).cast("H")
        self._image, self._has_paging = image, engine.has_paging
        self._listed = None if guards.writable is None else LocationSet(engine, guards.writable)
        self._readonly = LocationSet(engine, guards.readonly) if guards.readonly else None
        self._watchpoints = watchpoints
        forbidden = filter(None, [self._readonly, watchpoints.unwritable if watchpoints else None])
        self._never_unmarked = union(bytes(MEMORY_SIZE), *(one.addresses for one in forbidden))
        # Which bank a write goes to is known only when it is made.
        is_by_bank = self._has_paging and guards.writable is not None
        self._always_watched = PAGED.start if is_by_bank else MEMORY_SIZE
        """Every write from this address up is watched."""
        self._stack_bank, self._reach = 0, _REACH + _largest_stack_frame(image)
        # Other writes to the stack are sound only as far as this very call has pushed.
        self._watches_every_push = guards.writable is not None
        self._placed_for: tuple[int, int, int] | None = None
        self._top = self._floor = 0
        self._deepest = 0
        """The lowest address that this call is known to have pushed to."""
        self._unwatched = 0
        """The stack is left unwatched from this address to its top."""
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
            deepest -= self._reach
        if self._unwatched < deepest:
            self._engine.mark_writes(range(self._unwatched, deepest), True)
            self._unwatched = deepest

    def begin_basic(self) -> None:
        """BASIC moves its stack and writes to the ROM, so only machine code's writes count."""
        self._placed_for, self._is_call = None, False
        self._top = self._deepest = self._unwatched = 0
        self._mark_guarded()

    def follows_stack(self, sp: int) -> bool:
        return self._deepest - self._reach <= (sp or MEMORY_SIZE) <= self._top

    def follow_stack(self, top: int) -> None:
        """A whole program has moved to another stack."""
        self._stack_bank = self._engine.ports.paging & BANK_BITS
        is_call, self._watches_every_push = self._is_call, True
        # It may have put the system variables to other uses.
        self._place(top % MEMORY_SIZE, 0, 0)
        self._placed_for, self._is_call, self.has_moved_stack = None, is_call, True

    def forget_depth(self) -> None:
        self.stack_depth, self._placed_for = 0, None

    def is_relevant(self, address: int, pc: int, sp: int, paging: int) -> bool:
        if self._watchpoints and self._watchpoints.forbid_write(address, paging):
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
        elif finding and address < ROM_SIZE and self.is_whole_program:
            self.rom_write = finding, location_of(self._engine, pc, paging)
        elif finding:
            raise GuardError(finding)

    def _finding(self, address: int, pc: int, sp: int, paging: int) -> str | None:
        """_DEEPER, _UNSURE, a fault, or None for a write of no interest."""
        is_push = (sp - 1 - address) % MEMORY_SIZE < 2
        if address < ROM_SIZE:
            return self._rom_finding(address, pc, is_push)
        if self._readonly and self._readonly.holds(address, paging):
            name = self._readonly.name_at(address, paging)
            return f"{self._a_write_to(address, paging)}, in {name}, which is read-only"
        is_in_stack = self._unwatched <= address < self._top
        if is_in_stack and address >= self._always_watched:
            is_in_stack = paging & BANK_BITS == self._stack_bank
        if is_in_stack:
            return None
        is_listed = self._listed is not None and self._listed.holds(address, paging)
        # C moves SP down to make room for its local variables, and then writes just above it.
        if (is_push or 0 <= address - sp < self._reach) and address < self._unwatched:
            # A push well below the last, in a range that the user listed, is to a stack of its own.
            if address >= self._deepest - (2 if is_listed else self._reach):
                if address >= self._floor:
                    return _DEEPER
                room = self._top - self._floor
                return f"the stack overflows its {room:,} bytes at {address:#06x}"
            if self._unwatched < self._deepest and address >= self._unwatched - self._reach:
                return _UNSURE
        is_stack_unknown = is_push and not self._top
        if self._listed is None or is_listed or is_stack_unknown or self._is_roms_own(address, pc):
            return None
        return f"{self._a_write_to(address, paging)}, outside the writable ranges"

    def _rom_finding(self, address: int, pc: int, is_push: bool) -> str | None:
        is_roms_own = not self._is_call or (address in _CALCULATOR_SCRAP and not is_push)
        is_listed = any(address in listed for listed in self._guards.writable_rom)
        is_noted = self.is_whole_program and self.rom_write
        if (pc < ROM_SIZE and is_roms_own) or is_listed or is_noted:
            return None
        return f"{'the stack runs into' if is_push else 'a write to'} the ROM at {address:#06x}"

    def _a_write_to(self, address: int, paging: int) -> str:
        return f"a write to {format_location(location_of(self._engine, address, paging))}"

    def _is_roms_own(self, address: int, pc: int) -> bool:
        if not self._is_call:
            return not is_own_code(self._engine, pc)
        if self._has_paging:
            return address in SYSTEM_VARIABLES_128 and (pc < ROM_SIZE or pc in PAGING_ROUTINES)
        return address in SYSTEM_VARIABLES and pc < ROM_SIZE

    def _code_ends(self, top: int) -> list[int]:
        """Where a stack must stop. If it is within the program, only the source can tell."""
        view = self._image.in_bank(self._stack_bank)
        is_within = view.segment_at(top - 1) and not is_instruction(view, top - 1)
        ends = [] if view.snapshot else [segment.end for segment in view.segments]
        if view.snapshot or is_within:
            ends += [one.address + one.size for one in view.code_spans]
        return ends

    def _unmark(self, start: int, stop: int) -> None:
        stop = min(stop, self._always_watched)
        for free in _NOT_FLAGGED.finditer(self._never_unmarked, start, stop):
            self._engine.mark_writes(range(*free.span()), False)

    def _mark_guarded(self) -> None:
        """Have the engine show the writes that the user's ranges are about."""
        self._engine.mark_writes(range(ROM_SIZE, MEMORY_SIZE), True)
        writable = self._guards.writable
        for addresses in [range(ROM_SIZE, MEMORY_SIZE)] if writable is None else writable:
            self._unmark(max(addresses.start, ROM_SIZE), addresses.stop)

    def _place(self, sp: int, stacked: int, basic_end: int) -> None:
        guards = self._guards
        self._placed_for, self._is_call = (sp, stacked, basic_end), True
        self.has_moved_stack = False
        self._top = self._unwatched = top = (sp or MEMORY_SIZE) + stacked
        self._floor = max(
            end for end in (0, ROM_SIZE, basic_end, *self._code_ends(top)) if end < top
        )
        if guards.stack is not None:
            self._floor = max(self._floor, top - guards.stack)
        self._mark_guarded()
        self._deepen(top - stacked - _RETURN_ADDRESS)

    def _deepen(self, address: int) -> None:
        self._unmark(address, self._unwatched)
        self._engine.mark_writes(range(max(address - self._reach, ROM_SIZE), address), True)
        self._deepest = self._unwatched = address
        self.stack_depth = max(self.stack_depth, self._top - address)


def _largest_stack_frame(image: Image) -> int:
    found = (match for one in image.segments for match in _MAKES_ROOM.finditer(one.data))
    return max((-int.from_bytes(match[2], "little", signed=True) for match in found), default=0)
