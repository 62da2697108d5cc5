"""The default engine, with no contention. All that relies on the `z80` package is here."""

import ctypes
import operator
import struct
import weakref
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any

import z80

from zxbench.formats.image import BANK_SIZE
from zxbench.machine.engine import LONGEST_INSTRUCTION, MEMORY_SIZE, ROM_SIZE, Engine, TimedWrite
from zxbench.machine.registers import PC, Registers
from zxbench.machine.timing import Clock

# The package's state is 44 bytes of CPU and then the memory. Its properties are slow and
# incomplete, so we use the bytes. Writing the padding clears the HALT, EI and prefix flags.
_STATE = struct.Struct("<6H12x7HB3xBx")
_STATE_SIZE = _STATE.size
_PC_WORD, _SP_WORD = 4, 5
_TICKS_TO_STOP, _TICKS = 4, 5
_TRACED = slice(8, 24)
"""From PC and SP to the tick counter."""
_IFF2, _HALTED, _PREFIX = 39, 41, 43

LONGEST_ENCODING = 4
_OUT_SIZE = 2
_BREAKPOINT_EVENT = 1
# Its tick counter wraps at 100,000.
_LONGEST_BURST = 99_000


class Z80Engine(Engine):
    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        self._cpu = z80.Z80Machine()
        self._bytes = self._cpu.get_state_view()
        self._words = self._bytes[:_STATE_SIZE].cast("H")
        self._longs = self._bytes[:_STATE_SIZE].cast("I")
        self._stops: frozenset[int] = frozenset()
        # A view does not keep the package's machine alive, but one of this buffer does.
        self.memory = _view_that_keeps(self._cpu, self._bytes[_STATE_SIZE:])
        self._cpu.set_input_callback(self.ports.read)
        self._cpu.set_output_callback(self.ports.write)
        self._cpu.mark_addrs(0, ROM_SIZE, self._cpu.WRITE_MARK)
        # BASIC writes to the ROM all the time: drop that with a function written in C.
        self._cpu.set_write_callback(operator.is_)  # type: ignore[arg-type]
        self._has_marks = False
        self._port_log: list[TimedWrite] | None = None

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
        state = _STATE.unpack_from(self._bytes)
        if self._bytes[_HALTED]:
            state = (*state[:PC], self.pc, *state[PC + 1 :])
        return tuple.__new__(Registers, state)

    def set_registers(self, state: Sequence[int]) -> None:
        _STATE.pack_into(self._bytes, 0, *state)
        self._bytes[_IFF2] = state[-2]

    def mark_writes(self, addresses: range, marked: bool) -> None:
        if not self._has_marks:
            # The package never frees a machine whose callback leads back to it.
            self._cpu.set_write_callback(_marked_write(weakref.ref(self)))
            self._has_marks = True
        change = self._cpu.mark_addrs if marked else self._cpu.unmark_addrs
        change(addresses.start, len(addresses), self._cpu.WRITE_MARK)

    def start_port_log(self) -> list[TimedWrite]:
        if self._port_log is None:
            self._port_log = []
            self._cpu.set_output_callback(self._logged_write)
        return self._port_log

    def end_port_log(self) -> None:
        self._port_log = None
        self._cpu.set_output_callback(self.ports.write)

    def mirror(self, low: int) -> None:
        """From now on, repeat each write to the top 16 KB at `low`, and the other way round."""
        self.mark_writes(range(ROM_SIZE, MEMORY_SIZE), True)
        self._cpu.set_write_callback(_mirrored_write(weakref.ref(self), low))

    def trace(self, until: int, stops: frozenset[int]) -> "tuple[array[int], array[int]]":
        # Steps are twice as quick if they ignore stops, so a rehearsal finds where to end.
        before, ports, start = bytes(self._bytes), self.ports.save(), self.now
        self._run_undisturbed(min(until, self.next_interrupt), stops)
        self._bytes[:] = before
        self.ports.restore(ports)
        longs, step, state = self._longs, self._cpu.step_over_breakpoint, self._bytes[_TRACED]
        longs[_TICKS] = longs[_TICKS_TO_STOP] = 0
        trace = bytearray()
        port_log, self._port_log = self._port_log, None  # It has heard the rehearsal.
        while (left := self.now - start - longs[_TICKS]) > 0:
            for _ in range(left // LONGEST_INSTRUCTION or 1):
                step()
                trace += state
        self._port_log = port_log
        rows = array("I", trace)
        positions, times = rows[::4], rows[3::4]
        if positions and self.halted:
            waits = len(list(takewhile(positions[-1].__eq__, reversed(positions))))
            del positions[-waits:], times[-waits:-1]
            positions.append(self.position)
        return positions, times

    def _logged_write(self, port: int, value: int) -> None:
        if self._port_log is not None:
            # The package calls this with PC past the instruction, in the cycle's last T-state.
            address = (self._words[_PC_WORD] - _OUT_SIZE) % MEMORY_SIZE
            self._port_log.append((self.now + self._longs[_TICKS] + 1, address, port, value))
        self.ports.write(port, value)

    def _save_cpu(self) -> Any:
        return bytes(self._bytes)

    def _restore_cpu(self, state: Any) -> None:
        self._bytes[:] = state

    def _run_undisturbed(self, until: int, stops: frozenset[int]) -> bool:
        if stops is not self._stops:
            self._set_stops(stops)
        longs = self._longs
        longs[_TICKS] = 0
        left = until - self.now
        longs[_TICKS_TO_STOP] = left if left < _LONGEST_BURST else _LONGEST_BURST
        try:
            event = self._cpu.run()
        finally:  # A watcher may raise.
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
        try:
            self._cpu.step_over_breakpoint()
            while self._bytes[_PREFIX]:
                self._cpu.step_over_breakpoint()
        finally:
            self.now += longs[_TICKS]

    def _take_interrupt(self) -> bool:
        self._longs[_TICKS] = 0
        self._cpu.on_handle_active_int()
        self.now += self._longs[_TICKS]
        return self._longs[_TICKS] > 0

    def _set_stops(self, stops: frozenset[int]) -> None:
        # Locations in a 128K's banks and ROMs are never reached here.
        for address in self._stops - stops:
            if address < MEMORY_SIZE:
                self._cpu.clear_breakpoint(address)
        for address in stops - self._stops:
            if address < MEMORY_SIZE:
                self._cpu.set_breakpoint(address)
        self._stops = stops


def disassemble(code: bytes) -> str:
    """The instruction that `code` starts with."""
    text, _size = z80.Z80Machine._disasm(code)
    # Capitals in its output only mark the kinds of operand.
    return "".join(letter for letter in text if not letter.isupper())


def instructions(code: bytes) -> Iterator[tuple[int, bytes]]:
    """Each instruction, with its offset."""
    offset = 0
    while offset < len(code):
        _text, size = z80.Z80Machine._disasm(code[offset : offset + LONGEST_ENCODING])
        yield offset, code[offset : offset + size]
        offset += size


def _view_that_keeps(owner: object, view: memoryview) -> memoryview:
    buffer = (ctypes.c_ubyte * len(view)).from_buffer(view)
    vars(buffer)["owner"] = owner
    return memoryview(buffer).cast("B")


def _marked_write(reference: "weakref.ref[Z80Engine]") -> Callable[[int, int], None]:
    def write(address: int, value: int) -> None:
        if engine := reference():
            if engine.watcher:
                engine.watcher.note(address, engine._words[_PC_WORD], engine._words[_SP_WORD])
            if address >= ROM_SIZE:
                engine.memory[address] = value

    return write


def _mirrored_write(reference: "weakref.ref[Z80Engine]", low: int) -> Callable[[int, int], None]:
    plain_write, high = _marked_write(reference), MEMORY_SIZE - BANK_SIZE

    def write(address: int, value: int) -> None:
        plain_write(address, value)
        if (engine := reference()) and address - address % BANK_SIZE in (low, high):
            engine.memory[address ^ low ^ high] = value

    return write
