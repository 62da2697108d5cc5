"""Watches where a routine writes: how deep its stack goes, and what it must leave alone."""

import weakref
from collections.abc import Iterable

from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.system import SYSTEM_VARIABLES
from zxbench.machine.z80_engine import Z80Engine

_LOOKAHEAD = 256
"""Only this much below the deepest push is watched, so a known depth costs nothing."""


class BadWriteError(Exception):
    """Ends a run at the write that it describes."""


class WriteGuard:
    def __init__(
        self, engine: Z80Engine, top: int, floor: int, writable: Iterable[range] | None
    ) -> None:
        """The stack may use `floor` up to `top`. With no `writable`, all RAM is."""
        self.is_armed = False
        self._engine, self._top, self._floor = engine, top, floor
        self._deepest = top
        self._allowed = bytearray(MEMORY_SIZE)
        # The machine may outlive this guard, and must then store its writes by itself.
        weakref.finalize(self, engine.watch_writes, None)
        # The package never frees a machine whose callback leads back to it.
        guard = weakref.ref(self)
        engine.watch_writes(lambda address, value: _write(guard(), address, value))
        engine.mark_writes(range(ROM_SIZE, MEMORY_SIZE), True)
        for addresses in [range(MEMORY_SIZE)] if writable is None else writable:
            ram = range(max(addresses.start, ROM_SIZE), min(addresses.stop, MEMORY_SIZE))
            self._allowed[ram.start : ram.stop] = b"\1" * len(ram)
            engine.mark_writes(ram, False)
        self._deepen(top - 2)

    @property
    def stack_depth(self) -> int:
        return self._top - self._deepest

    def write(self, address: int, value: int) -> None:
        if self.is_armed:
            self._check(address)
        if address >= ROM_SIZE:
            self._engine.memory[address] = value

    def _check(self, address: int) -> None:
        # SP moves only once a push has written both its bytes.
        is_push = (self._engine.sp - 1 - address) % MEMORY_SIZE < 2
        if is_push and self._deepest - _LOOKAHEAD <= address < self._deepest:
            if address < self._floor:
                room = self._top - self._floor
                raise BadWriteError(f"the stack overflows its {room:,} bytes at {address:#06x}")
            self._deepen(address)
        elif address < ROM_SIZE:
            # The ROM's own calculator writes to its first five bytes.
            if is_push or self._engine.pc >= ROM_SIZE or address > 4:
                writer = "the stack runs into" if is_push else "a write to"
                raise BadWriteError(f"{writer} the ROM at {address:#06x}")
        elif not self._allowed[address] and not self._is_rom_housekeeping(address):
            raise BadWriteError(f"a write to {address:#06x}, outside the writable ranges")

    def _is_rom_housekeeping(self, address: int) -> bool:
        return address in SYSTEM_VARIABLES and self._engine.pc < ROM_SIZE

    def _deepen(self, address: int) -> None:
        self._engine.mark_writes(range(address, self._deepest), False)
        self._engine.mark_writes(range(max(address - _LOOKAHEAD, 0), address), True)
        self._deepest = address


def _write(guard: WriteGuard | None, address: int, value: int) -> None:
    if guard:
        guard.write(address, value)
