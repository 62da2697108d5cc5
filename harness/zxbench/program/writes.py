"""Watches where a routine writes: how deep its stack goes, and what it must leave alone."""

import weakref
from collections.abc import Sequence

from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.system import STKEND, SYSTEM_VARIABLES, word
from zxbench.machine.z80_engine import Z80Engine

_LOOKAHEAD = 256
"""Only this much below the deepest push is watched, so a known depth costs nothing."""


class BadWriteError(Exception):
    """Ends a run at the write that it describes."""


class WriteGuard:
    def __init__(
        self, engine: Z80Engine, code_end: int, stack: int | None, writable: Sequence[range] | None
    ) -> None:
        """A stack of no given size may reach the code or BASIC. With no `writable`, all RAM is."""
        self.is_armed = False
        self.stack_depth = 0
        self.top = self._deepest = self._floor = 0
        self._engine, self._code_end, self._stack = engine, code_end, stack
        self._writable = [range(MEMORY_SIZE)] if writable is None else writable
        self._listed = None if writable is None else _as_flags(writable)
        # The machine may outlive this guard, and must then store its writes by itself.
        weakref.finalize(self, engine.watch_writes, None)
        # The package never frees a machine whose callback leads back to it.
        guard = weakref.ref(self)
        engine.watch_writes(lambda address, value: _write(guard(), address, value))
        self.place_stack(engine.sp)

    def place_stack(self, sp: int) -> None:
        """Follow a stack that starts at `sp`."""
        engine = self._engine
        self.top = self._deepest = top = sp % MEMORY_SIZE or MEMORY_SIZE
        in_use = (0, ROM_SIZE, word(engine.memory, STKEND), self._code_end)
        self._floor = max(end for end in in_use if end < top)
        if self._stack is not None:
            self._floor = max(self._floor, top - self._stack)
        engine.mark_writes(range(ROM_SIZE, MEMORY_SIZE), True)
        for addresses in self._writable:
            engine.mark_writes(range(max(addresses.start, ROM_SIZE), addresses.stop), False)
        self._deepen(max(top - 2, ROM_SIZE))

    def write(self, address: int, value: int) -> None:
        if self.is_armed:
            self._check(address)
        if address >= ROM_SIZE:
            self._engine.memory[address] = value

    def _check(self, address: int) -> None:
        # SP moves only once a push has written both its bytes.
        is_push = (self._engine.sp - 1 - address) % MEMORY_SIZE < 2
        is_listed = self._listed is not None and self._listed[address]
        # A push well below the last, in a range that the user listed, is to a stack of its own.
        reach = 2 if is_listed else _LOOKAHEAD
        if is_push and max(self._deepest - reach, ROM_SIZE) <= address < self._deepest:
            if address < self._floor:
                room = self.top - self._floor
                raise BadWriteError(f"the stack overflows its {room:,} bytes at {address:#06x}")
            self._deepen(address)
        elif address < ROM_SIZE:
            # The ROM's own calculator writes to its first five bytes.
            if is_push or self._engine.pc >= ROM_SIZE or address > 4:
                writer = "the stack runs into" if is_push else "a write to"
                raise BadWriteError(f"{writer} the ROM at {address:#06x}")
        elif self._listed and not is_listed and not self._is_rom_housekeeping(address):
            raise BadWriteError(f"a write to {address:#06x}, outside the writable ranges")

    def _is_rom_housekeeping(self, address: int) -> bool:
        return address in SYSTEM_VARIABLES and self._engine.pc < ROM_SIZE

    def _deepen(self, address: int) -> None:
        self._engine.mark_writes(range(address, self._deepest), False)
        self._engine.mark_writes(range(max(address - _LOOKAHEAD, ROM_SIZE), address), True)
        self._deepest = address
        self.stack_depth = max(self.stack_depth, self.top - address)


def _as_flags(ranges: Sequence[range]) -> bytearray:
    flags = bytearray(MEMORY_SIZE)
    for addresses in ranges:
        flags[addresses.start : addresses.stop] = b"\1" * len(addresses)
    return flags


def _write(guard: WriteGuard | None, address: int, value: int) -> None:
    if guard:
        guard.write(address, value)
