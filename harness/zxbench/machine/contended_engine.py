"""The exact engine. Only it relies on the undocumented parts of SkoolKit's simulator.

The simulator can stop at one address, and has no hook on writes. So a `Scout` runs ahead, and says
how far the simulator can go before anything needs attention.
"""

import re
import struct
from array import array
from collections.abc import Sequence
from copy import copy
from functools import partial
from io import BytesIO
from itertools import repeat
from types import SimpleNamespace
from typing import Any

import skoolkit
from skoolkit import simutils as slot

from zxbench.errors import MissingToolError
from zxbench.machine import ula
from zxbench.machine.engine import (
    HALT,
    LONGEST_INSTRUCTION,
    MEMORY_SIZE,
    Engine,
    ReadCheck,
    Steps,
    weakly,
)
from zxbench.machine.hardware import Hardware
from zxbench.machine.paging import location_in
from zxbench.machine.registers import Registers
from zxbench.machine.scout import NOWHERE, Scout

PC, _SP, _T, _IFF, HALTED = map(int, (slot.PC, slot.SP, slot.T, slot.IFF, slot.HALT))
_SLOTS, _SLOT_SIZE = slot.MEMPTR + 1, 8


def _pair(high: int, low: int) -> tuple[int, int]:
    return low * _SLOT_SIZE, high * _SLOT_SIZE


def _word(index: int) -> tuple[int, int]:
    return index * _SLOT_SIZE, index * _SLOT_SIZE + 1


# The simulator keeps each register in a slot of 8 bytes. These are the offsets of the bytes of
# Registers, so that a short call can move them all at once.
_OFFSETS = (
    *(*_pair(slot.B, slot.C), *_pair(slot.D, slot.E), *_pair(slot.H, slot.L)),
    *(*_pair(slot.A, slot.F), *_word(PC), *_word(_SP)),
    *(*_pair(slot.IXh, slot.IXl), *_pair(slot.IYh, slot.IYl)),
    *(*_pair(slot.xB, slot.xC), *_pair(slot.xD, slot.xE), *_pair(slot.xH, slot.xL)),
    *(*_pair(slot.xA, slot.xF), *_pair(slot.I, slot.R), *_word(_IFF), *_word(slot.IM)),
)
_WORDS = struct.Struct(f"<{len(Registers._fields)}H")
_STATE_SIZE = _SLOTS * _SLOT_SIZE
# To translate a list of indexes by a table is the quickest way to gather its bytes.
_FROM_SLOTS = bytes(_OFFSETS)
_INTO_SLOTS = bytes(_FROM_SLOTS.find(at) % 256 for at in range(_STATE_SIZE))
_PADDED_WORDS = struct.Struct(f"{_WORDS.format}{256 - _WORDS.size}x")
_SLOTS_PADDING = bytes(256 - _STATE_SIZE)
_RECORDED = range(_SP, _T + 1)

_IN_A_N, _IN_R_C, _IN_R_C_BITS = 0xDB, 0x40, 0xC7
_LOAD_A_FROM_I_OR_R = (0xED, 0x57), (0xED, 0x5F)
_SETS_IFF1 = re.compile(rb"[\xf3\xfb]|\xed[\x45\x4d\x55\x5d\x65\x6d\x75\x7d]")
"""DI, EI, RETN and RETI."""
_PARITY = 0x04
_VECTOR = 0xFF, 0x100
"""Where in the page of I an interrupt in mode 2 reads its address."""
_TRIAL_TSTATES = 4_000
_NOT_RECORDING = None, None


class ContendedEngine(Engine):
    _state: memoryview
    """The simulator's registers."""

    def __init__(self, hardware: Hardware) -> None:
        super().__init__(hardware)
        if skoolkit.CCMIOSimulator is None:
            raise MissingToolError(
                "contended timing needs SkoolKit's compiled simulator; "
                "install a C compiler, then reinstall skoolkit"
            )
        self._state_bytes = memoryview(bytes(_STATE_SIZE))
        self._scout = self._switch_on(hardware)
        self._previous_pc = 0
        """Of the last instruction, if an interrupt may follow it. EI puts that off."""
        self._is_in_nmi = False
        """The simulator has one IFF. Meanwhile that stands for IFF2, and IFF1 is reset."""
        self._goal = 0
        """The time at which the present run ends."""
        self._clear_until, self._stop = 0, NOWHERE
        """The scout's forecast: nothing needs attention before this time or this location."""
        self._bus_values: list[int] | None = None
        """During a trial, what the floating bus has given."""
        self._recording = BytesIO()
        self._recorder: tuple[Any, Any] = _NOT_RECORDING

    @property
    def pc(self) -> int:
        return self._state[PC]

    @property
    def sp(self) -> int:
        return self._state[_SP]

    @property
    def halted(self) -> bool:
        return self._state[HALTED] != 0

    def is_at(self, stops: frozenset[int]) -> bool:
        return self._state[PC] in stops and not self._state[HALTED]

    def registers(self) -> Registers:
        words = _FROM_SLOTS.translate(self._state_bytes.tobytes() + _SLOTS_PADDING)
        state = tuple.__new__(Registers, _WORDS.unpack(words))
        return state._replace(iff=0) if self._is_in_nmi else state

    def set_registers(self, state: Sequence[int]) -> None:
        self._state_bytes[:] = _INTO_SLOTS.translate(_PADDED_WORDS.pack(*state))
        self._previous_pc, self._is_in_nmi = 0, False

    def set_iff2(self) -> None:
        self._state[_IFF], self._is_in_nmi = 1, True

    def mark_writes(self, addresses: range, marked: bool) -> None:
        self._scout.mark_writes(addresses, marked)

    def mark_reads(self, addresses: range, check: ReadCheck) -> None:
        self._scout.mark_reads(addresses, check)

    def listen_for_contention(self) -> None:
        if not self.has_paging:
            self._scout.listen_for_contention()

    @property
    def may_have_met_contention(self) -> bool:
        return self._scout.may_have_met_contention

    # Python may have changed the machine since the last call, so each of these scouts anew.

    def run(self, until: int, stops: frozenset[int]) -> bool:
        self._goal, self._clear_until = until, 0
        return Engine.run(self, until, stops)

    def run_instruction(self) -> None:
        self._clear_until = 0
        self._run_instruction()

    def run_past_stop(self, until: int, stops: frozenset[int]) -> bool:
        """One forecast serves for both, which matters where stops are close together."""
        end = min(until, self.next_interrupt - LONGEST_INSTRUCTION)
        if self.now < end and not self._is_in_nmi and self.memory[self._state[PC]] != HALT:
            self._goal = until
            self._look_ahead(stops, is_leaving=True)
            if self.now < (end := min(end, self._clear_until)):
                self._simulate(end, self._stop)
                return Engine.run(self, until, stops)
        return Engine.run_past_stop(self, until, stops)

    def run_unwatched(self, until: int) -> None:
        if self.now < until and self._state[HALTED]:
            self._stay_halted(until)
        elif self.now < until:
            self._simulate(until, NOWHERE)

    def trace(self, until: int, stops: frozenset[int]) -> Steps:
        self._goal, self._clear_until = min(until, self.next_interrupt), 0
        paging, recording = self.ports.paging, self._recording
        recording.seek(0)
        if self.halted:
            self._record_state()
        self._scout.ends_at_paging, self._recorder = True, self._new_recorder()
        try:
            while self.now < self._goal and self.ports.paging == paging:
                if self._run_undisturbed(self._goal, stops):
                    break
        finally:
            self._scout.ends_at_paging, self._recorder = False, _NOT_RECORDING
        self._record_state()
        with recording.getbuffer() as buffer, buffer[: recording.tell()].cast("Q") as rows:
            columns = (rows[index - _SP :: len(_RECORDED)].tobytes() for index in (PC, _SP, _T))
            return Steps(*(array("Q", column) for column in columns))

    def _new_recorder(self) -> tuple[Any, Any]:
        """What the simulator calls before and after each instruction. Python would be too slow."""
        return partial(next, map(self._recording.write, repeat(self._recorded))), slice

    def _record_state(self) -> None:
        self._state[_T] = self.now
        self._recording.write(self._recorded)

    def _switch_on(self, hardware: Hardware) -> Scout:
        self._start_simulator(bytearray(MEMORY_SIZE))
        self.memory = memoryview(self._cpu.memory)
        return Scout(hardware)

    def _start_simulator(self, memory: object) -> None:
        """Its registers are those of the last one."""
        # It is told of no interrupt, since `Engine.run` decides when one is taken.
        config = {"frame_duration": self.frame, "int_active": 0}
        self._cpu, registers = (
            skoolkit.CCMIOSimulator(memory, None, None, config),
            self._state_bytes,
        )
        self._state = memoryview(self._cpu.registers)
        self._state_bytes = self._state.cast("B")
        self._state_bytes[:] = registers
        self._recorded = self._state[_RECORDED.start : _RECORDED.stop]
        read, write = weakly(self._read_port), weakly(self._write_port)
        self._cpu.set_tracer(SimpleNamespace(border=0, read_port=read, write_port=write))

    def _save_cpu(self) -> Any:
        return bytes(self._state), bytes(self.memory), self._previous_pc, self._is_in_nmi

    def _restore_cpu(self, state: Any) -> None:
        self._state_bytes[:], self.memory[:], self._previous_pc, self._is_in_nmi = state

    def _run_undisturbed(self, until: int, stops: frozenset[int]) -> bool:
        if self.is_at(stops):
            return True
        if self._state[HALTED]:
            self._stay_halted(until)
            return False
        if self._is_in_nmi:
            self._run_instruction()
            return self.is_at(stops)
        if self.now >= self._clear_until:
            self._look_ahead(stops)
        # The interrupt depends on which instruction ran last, so the end of a frame is stepped.
        end = self.next_interrupt - LONGEST_INSTRUCTION
        end = until if until < end else end
        end = self._clear_until if self._clear_until < end else end
        if self.now < end:
            self._simulate(end, self._stop)
        else:
            self._run_instruction()
        return self.is_at(stops)

    def _look_ahead(self, stops: frozenset[int], is_leaving: bool = False) -> None:
        scout = self._scout
        forecast = scout.forecast(self, self._goal, stops, is_leaving)
        if scout.needs_floating_bus:
            forecast = scout.forecast(self, self._goal, stops, is_leaving, self._trial())
        self._clear_until, self._stop = forecast

    def _trial(self) -> list[int]:
        """What the floating bus is about to give, which the scout cannot work out."""
        before, usual = self.save(), (self.ports, self._port_log, self._recorder)
        self.ports, self._port_log, self._recorder = copy(self.ports), None, _NOT_RECORDING
        values: list[int] = []
        self._bus_values = values
        try:
            self._simulate(self.now + _TRIAL_TSTATES, NOWHERE)
        finally:
            self._bus_values = None
            self.ports, self._port_log, self._recorder = usual
            self.restore(before)
        return values

    def _stay_halted(self, until: int) -> None:
        state = self._state
        if ula.is_contended((state[PC] + 1) % MEMORY_SIZE, self.ports.paging):
            recorder, self._recorder = self._recorder, _NOT_RECORDING
            self._simulate(until, NOWHERE)
            self._recorder = recorder
        else:
            fetches = -((self.now - until) // 4)
            self.now += 4 * fetches
            state[slot.R] = state[slot.R] & 0x80 | (state[slot.R] + fetches) & 0x7F

    def _run_instruction(self) -> None:
        self._previous_pc = pc = self._state[PC]
        if self._is_in_nmi:
            self._is_in_nmi = not _SETS_IFF1.match(self.memory[pc : pc + 2])
        try:
            if self.watcher and self.now >= self._clear_until and self.memory[pc] != HALT:
                self._scout.show_writes(self)
        finally:
            self._simulate(self.now + 1, self._stop)

    def _take_interrupt(self) -> bool:
        state, cpu = self._state, self._cpu
        if not state[_IFF] or self._is_in_nmi:
            return False
        previous, sp = 0 if state[HALTED] else self._previous_pc, state[_SP]
        state[PC] = pc = (state[PC] + state[HALTED]) % MEMORY_SIZE
        state[_T] = self.now
        if not cpu.accept_interrupt(cpu.registers, cpu.memory, previous):
            return False
        if tuple(self.memory[previous : previous + 2]) in _LOAD_A_FROM_I_OR_R:
            state[slot.F] &= ~_PARITY  # A fault of the real Z80.
        self.now, self._clear_until = state[_T], 0
        if self.watcher:
            for pushed in (1, 2):
                self.watcher.note((sp - pushed) % MEMORY_SIZE, pc, sp, self.ports.paging)
            if state[slot.IM] == 2 and (check := self._scout.read_check):
                for offset in _VECTOR:
                    check(((state[slot.I] << 8) + offset) % MEMORY_SIZE, self.ports.paging)
        return True

    def _simulate(self, until: int, stop: int) -> None:
        """Run at least one instruction, and on to the time or to the address of the location."""
        state, address = self._state, None if stop == NOWHERE else stop % MEMORY_SIZE
        state[_T] = self.now
        self._cpu.trace(None, address, 0, until, False, None, None, None, *self._recorder)
        self.now = state[_T]
        if state[PC] == address and (stop == address or self.location == stop):
            self._clear_until = 0

    def _read_port(self, _state: object, port: int) -> int:
        value = self.ports.read(port)
        if value is None:
            value = ula.floating_bus(
                self.model, self._end_of_input(port) - 1, self.displayed_screen()
            )
            if self._bus_values is not None:
                self._bus_values.append(value)
        return value

    def _end_of_input(self, port: int) -> int:
        """When the running instruction ends its cycle at an odd port. The clock is at its start."""
        state = self._state
        pc, operand = state[PC], (state[PC] + 1) % MEMORY_SIZE
        cycles = [(pc, 4), (operand, 3 if self._peek(pc) == _IN_A_N else 4)]
        if self._peek(pc) != _IN_A_N and self._peek(operand) & _IN_R_C_BITS != _IN_R_C:
            cycles.append((state[slot.I] << 8, 1))  # INI and its kind.
        return ula.after_cycles(self.model, state[_T], self.ports.paging, cycles + [(port, 1)] * 4)

    def _write_port(self, state: Sequence[int], port: int, value: int, offset: int) -> None:
        """The state is as the instruction began. `offset` leads one T-state past the cycle."""
        if self._port_log is not None:
            pc = state[PC]
            location = location_in(self.ports.paging, pc) if self.has_paging else pc
            self._port_log.append((state[_T] + offset - 1, location, port, value))
        self.ports.write(port, value)

    def _peek(self, address: int) -> int:
        """A byte as the simulator sees it, in the middle of a run."""
        return self.memory[address]
