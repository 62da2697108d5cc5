"""The engine with no contention. All that relies on the `z80` package is here."""

import ctypes
import operator
import struct
from array import array
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

import z80

from zxbench.formats.instructions import LONGEST_ENCODING
from zxbench.machine import ula
from zxbench.machine.engine import (
    LONGEST_INSTRUCTION,
    MEMORY_SIZE,
    ROM_SIZE,
    Engine,
    ReadCheck,
    Steps,
    weakly,
)
from zxbench.machine.hardware import Hardware
from zxbench.machine.registers import PC, Registers

# The package's state is 44 bytes of CPU and then the memory. Its properties are slow and
# incomplete, so we use the bytes. Writing the padding clears the HALT, EI and prefix flags.
_STATE = struct.Struct("<6H12x7HB3xBx")
_STATE_SIZE = _STATE.size
_PC_WORD, _SP_WORD = 4, 5
_TICKS_TO_STOP, _TICKS = 4, 5
_TRACED = slice(8, 24)
"""From PC and SP to the tick counter."""
_I, _IFF2, _HALTED, _PREFIX = 37, 39, 41, 43

_CONTENDED = range(ROM_SIZE, 2 * ROM_SIZE)
_OUT_SIZE = 2
_BREAKPOINT_EVENT = 1
# Its tick counter wraps at 100,000.
_LONGEST_BURST = 99_000


class Z80Engine(Engine):
    def __init__(self, hardware: Hardware) -> None:
        super().__init__(hardware)
        self._cpu = z80.Z80Machine()
        self._bytes = self._cpu.get_state_view()
        self._words = self._bytes[:_STATE_SIZE].cast("H")
        self._longs = self._bytes[:_STATE_SIZE].cast("I")
        self._stops: frozenset[int] = frozenset()
        # A view does not keep the package's machine alive, but one of this buffer does.
        self.memory = _view_that_keeps(self._cpu, self._bytes[_STATE_SIZE:])
        self._cpu.set_input_callback(weakly(self._read_port))
        self._cpu.set_output_callback(weakly(self._write_port))
        self._cpu.mark_addrs(0, ROM_SIZE, self._cpu.WRITE_MARK)
        # BASIC writes to the ROM all the time: drop that with a function written in C.
        self._cpu.set_write_callback(operator.is_)  # type: ignore[arg-type]
        self.read_check: ReadCheck | None = None
        self._has_marks = self._is_listening = False
        self._watched = bytearray(MEMORY_SIZE)
        """The marks that the watcher has asked for."""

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

    def set_iff2(self) -> None:
        self._bytes[_IFF2] = 1

    def mark_writes(self, addresses: range, marked: bool) -> None:
        self._watched[addresses.start : addresses.stop] = bytes([marked]) * len(addresses)
        self._mark_writes(addresses, marked)
        if self._is_listening and addresses.start < _CONTENDED.stop:
            self._mark_writes(_CONTENDED, True)

    def listen_for_contention(self) -> None:
        if not self._is_listening and not self.read_check:  # That has the marks on reads.
            self._is_listening = True
            self._cpu.set_read_callback(weakly(self._read_contended))
            self._cpu.mark_addrs(_CONTENDED.start, len(_CONTENDED), self._cpu.READ_MARK)
            self._mark_writes(_CONTENDED, True)

    @property
    def may_have_met_contention(self) -> bool:
        # The Z80 puts I on the bus while it works inside.
        return not self._is_listening or self._bytes[_I] << 8 in _CONTENDED

    def _stop_listening(self) -> None:
        """One contended access is enough, and each marked one costs a call to Python."""
        self._is_listening = False
        self._cpu.unmark_addrs(_CONTENDED.start, len(_CONTENDED), self._cpu.READ_MARK)
        start = _CONTENDED.start
        while (start := self._watched.find(0, start, _CONTENDED.stop)) >= 0:
            stop = self._watched.find(1, start, _CONTENDED.stop)
            stop = _CONTENDED.stop if stop < 0 else stop
            self._mark_writes(range(start, stop), False)
            start = stop

    def _read_contended(self, address: int) -> int:
        self._stop_listening()
        return self.memory[address]

    def _mark_writes(self, addresses: range, marked: bool) -> None:
        if not self._has_marks:
            self._cpu.set_write_callback(weakly(self._write_memory))
            self._has_marks = True
        change = self._cpu.mark_addrs if marked else self._cpu.unmark_addrs
        change(addresses.start, len(addresses), self._cpu.WRITE_MARK)

    def mark_reads(self, addresses: range, check: ReadCheck) -> None:
        if self._is_listening:
            self._stop_listening()
        if self.read_check is None:
            self._cpu.unmark_addrs(0, MEMORY_SIZE, self._cpu.READ_MARK)
            self._cpu.set_read_callback(weakly(self._read_memory))
        self.read_check = check
        self._cpu.mark_addrs(addresses.start, len(addresses), self._cpu.READ_MARK)

    def trace(self, until: int, stops: frozenset[int]) -> Steps:
        # Steps are twice as quick if they ignore stops, so a first run finds where to end.
        before, ports, start = bytes(self._bytes), self.ports.save(), self.now
        self._run_undisturbed(min(until, self.next_interrupt), stops)
        end, self.now, self._bytes[:] = self.now, start, before
        self.ports.restore(ports)
        longs, step, state = self._longs, self._cpu.step_over_breakpoint, self._bytes[_TRACED]
        longs[_TICKS] = longs[_TICKS_TO_STOP] = 0
        first_pc, trace = self.pc, bytearray(state)
        port_log, self._port_log = self._port_log, None  # It has heard the first run.
        while (left := end - start - longs[_TICKS]) > 0:
            for _ in range(left // LONGEST_INSTRUCTION or 1):
                step()
                trace += state
        self._port_log, self.now = port_log, end
        words = array("H", trace)
        pcs, sps, times = words[::8], words[1::8], array("I", trace)[3::4]
        pcs[0] = first_pc
        if len(pcs) > 1 and self.halted:
            waits = len(list(takewhile(pcs[-1].__eq__, reversed(pcs[1:]))))
            del pcs[-waits:-1], sps[-waits:-1], times[-waits:-1]
            pcs[-1] = self.pc
        return Steps(pcs, sps, times)

    @property
    def _time(self) -> int:
        """In the middle of an instruction. A port is reached in its cycle's last T-state."""
        return self.now + self._longs[_TICKS]

    def _read_port(self, port: int) -> int:
        if self._is_listening:
            self._stop_listening()
        value = self.ports.read(port)
        return self._floating_bus(port) if value is None else value

    def _floating_bus(self, port: int) -> int:
        beam = self._time * self.model.frame // self.frame
        return ula.floating_bus(self.model, beam, self.displayed_screen())

    def _write_port(self, port: int, value: int) -> None:
        if self._is_listening:
            self._stop_listening()
        if self._port_log is not None:
            address = (self.pc - _OUT_SIZE) % MEMORY_SIZE  # PC is past the instruction.
            self._port_log.append((self._time + 1, address, port, value))
        self.ports.write(port, value)

    def _read_memory(self, address: int) -> int:
        """Only marked addresses come here. A halted Z80 fetches a byte that it does not use."""
        if self.watcher and self.read_check and not self._bytes[_HALTED]:
            self.read_check(address, self.ports.paging)
        return self.memory[address]

    def _write_memory(self, address: int, value: int) -> None:
        """Only marked addresses come here."""
        if self._is_listening and address in _CONTENDED:
            self._stop_listening()
        if self.watcher:
            self._show_write(address)
        if address >= ROM_SIZE:
            self.memory[address] = value

    def _show_write(self, address: int) -> None:
        assert self.watcher
        self.watcher.note(address, self._words[_PC_WORD], self.sp, self.ports.paging)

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
