"""The default engine, with no contention. All that relies on the `z80` package is here."""

import ctypes
import operator
import struct
import weakref
from array import array
from collections.abc import Callable, Sequence
from itertools import takewhile

import z80

from zxbench.machine.engine import ROM_SIZE, Engine
from zxbench.machine.registers import PC, Registers

# The package's state is 44 bytes of CPU and then the memory. Its properties are slow and
# incomplete, so we use the bytes. Writing the padding clears the HALT, EI and prefix flags.
_READ_STATE = struct.Struct("<6H12x7HB3xBx")
_WRITE_STATE = struct.Struct("<6H12x7HBB2xBx")
_STATE_SIZE = _READ_STATE.size
_PC_WORD, _SP_WORD = 4, 5
_TICKS_TO_STOP, _TICKS = 4, 5
_TRACED = slice(8, 24)
"""From PC and SP to the tick counter."""
_HALTED, _PREFIX = 41, 43

_BREAKPOINT_EVENT = 1
# Its tick counter wraps at 100,000.
_LONGEST_BURST = 99_000
_LONGEST_STEP = 23


class Z80Engine(Engine):
    def __init__(self, frame: int) -> None:
        super().__init__(frame)
        self._cpu = z80.Z80Machine()
        self._bytes = self._cpu.get_state_view()
        self._words = self._bytes[:_STATE_SIZE].cast("H")
        self._longs = self._bytes[:_STATE_SIZE].cast("I")
        self._stops: frozenset[int] = frozenset()
        # A view does not keep the package's machine alive, but one of this buffer does.
        self.memory = _view_that_keeps(self._cpu, self._bytes[_STATE_SIZE:])
        self.watch_writes(None)
        # The package never frees a machine whose callback leads back to it.
        self._cpu.set_output_callback(_border_latch(weakref.ref(self)))

    @property
    def pc(self) -> int:
        return self._words[_PC_WORD] - self._bytes[_HALTED] & 0xFFFF

    @property
    def sp(self) -> int:
        return self._words[_SP_WORD]

    @property
    def halted(self) -> bool:
        return self._bytes[_HALTED] != 0

    def registers(self) -> Registers:
        state = _READ_STATE.unpack_from(self._bytes)
        if self._bytes[_HALTED]:
            state = (*state[:PC], self.pc, *state[PC + 1 :])
        return tuple.__new__(Registers, state)

    def set_registers(self, state: Sequence[int]) -> None:
        _WRITE_STATE.pack_into(self._bytes, 0, *state[:-1], state[-2], state[-1])

    def set_ports(self, values: bytes) -> None:
        self._cpu.set_input_callback(values.__getitem__)

    def watch_writes(self, on_write: Callable[[int, int], None] | None) -> None:
        """Hand writes to the ROM and to marked addresses to `on_write`, which does any storing."""
        self._cpu.unmark_addrs(ROM_SIZE, len(self.memory) - ROM_SIZE, self._cpu.WRITE_MARK)
        self.mark_writes(range(ROM_SIZE), True)
        # BASIC writes to the ROM all the time: drop that with a function written in C.
        self._cpu.set_write_callback(on_write or operator.is_)  # type: ignore[arg-type]

    def mark_writes(self, addresses: range, marked: bool) -> None:
        change = self._cpu.mark_addrs if marked else self._cpu.unmark_addrs
        change(addresses.start, len(addresses), self._cpu.WRITE_MARK)

    def trace_undisturbed(
        self, until: int, stops: frozenset[int]
    ) -> "tuple[array[int], array[int]]":
        """Run towards `until`, short of any interrupt or stop, a step at a time.

        Gives PC + 65536 * SP after each step, and the T-states since the call.
        A prefix is a step of its own. A HALT is one step, however long it lasts.
        """
        # Steps are twice as quick if they ignore stops, so a rehearsal finds where to end.
        before, start = bytes(self._bytes), self.now
        self._run_undisturbed(min(until, self.next_interrupt), stops)
        self._bytes[:] = before
        longs, step, state = self._longs, self._cpu.step_over_breakpoint, self._bytes[_TRACED]
        longs[_TICKS] = longs[_TICKS_TO_STOP] = 0
        trace = bytearray()
        while (left := self.now - start - longs[_TICKS]) > 0:
            for _ in range(left // _LONGEST_STEP or 1):
                step()
                trace += state
        rows = array("I", trace)
        places, times = rows[::4], rows[3::4]
        if places and self.halted:
            waits = len(list(takewhile(places[-1].__eq__, reversed(places))))
            del places[-waits:], times[-waits:-1]
            places.append(self.pc | self.sp << 16)
        return places, times

    def _run_undisturbed(self, until: int, stops: frozenset[int]) -> bool:
        if stops is not self._stops:
            self._set_stops(stops)
        longs = self._longs
        longs[_TICKS] = 0
        left = until - self.now
        longs[_TICKS_TO_STOP] = left if left < _LONGEST_BURST else _LONGEST_BURST
        try:
            event = self._cpu.run()
        finally:  # A write callback may raise.
            self.now += longs[_TICKS]
        if self._bytes[_PREFIX]:
            self._run_instruction()
        elif event & _BREAKPOINT_EVENT:
            if not self._bytes[_HALTED]:
                return True
            # The stop is the instruction after a HALT, which has not been reached yet.
            if self.now < until:
                self._run_undisturbed(until, frozenset())
        return False

    def _run_instruction(self) -> None:
        longs = self._longs
        longs[_TICKS] = 0
        self._cpu.step_over_breakpoint()
        while self._bytes[_PREFIX]:
            self._cpu.step_over_breakpoint()
        self.now += longs[_TICKS]

    def _take_interrupt(self) -> bool:
        self._longs[_TICKS] = 0
        self._cpu.on_handle_active_int()
        self.now += self._longs[_TICKS]
        return self._longs[_TICKS] > 0

    def _set_stops(self, stops: frozenset[int]) -> None:
        for address in self._stops - stops:
            self._cpu.clear_breakpoint(address)
        for address in stops - self._stops:
            self._cpu.set_breakpoint(address)
        self._stops = stops


def disassemble(code: bytes) -> str:
    """The instruction that `code` starts with."""
    text, _size = z80.Z80Machine._disasm(code)
    # Capitals in its output only mark the kinds of operand.
    return "".join(letter for letter in text if not letter.isupper())


def _view_that_keeps(owner: object, view: memoryview) -> memoryview:
    buffer = (ctypes.c_ubyte * len(view)).from_buffer(view)
    vars(buffer)["owner"] = owner
    return memoryview(buffer).cast("B")


def _border_latch(engine: "weakref.ref[Z80Engine]") -> Callable[[int, int], None]:
    def write_port(port: int, value: int) -> None:
        if port % 2 == 0 and (alive := engine()):
            alive.border = value & 7

    return write_port
