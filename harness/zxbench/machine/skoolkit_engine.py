"""The contended engine. Only it and its 128K subclass rely on SkoolKit's undocumented simulator."""

import sys
from array import array
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import skoolkit
from skoolkit import simutils

from zxbench.errors import MissingToolError
from zxbench.machine.engine import (
    HALT,
    LONGEST_INSTRUCTION,
    MEMORY_SIZE,
    ROM_SIZE,
    Engine,
    ParkingStops,
    TimedWrite,
)
from zxbench.machine.paging import location_in
from zxbench.machine.ports import Ports
from zxbench.machine.registers import Registers
from zxbench.machine.rehearsal import Rehearsal
from zxbench.machine.timing import Clock

_PC, _SP, _T, _IFF, _HALTED = simutils.PC, simutils.SP, simutils.T, simutils.IFF, simutils.HALT
# Where each field of Registers is kept: its high byte and its low byte, or all in the second,
# with the first in a spare slot that is always 0.
_SLOTS = (
    (simutils.B, simutils.C),
    (simutils.D, simutils.E),
    (simutils.H, simutils.L),
    (simutils.A, simutils.F),
    (simutils.SP2, _PC),
    (simutils.SP2, _SP),
    (simutils.IXh, simutils.IXl),
    (simutils.IYh, simutils.IYl),
    (simutils.xB, simutils.xC),
    (simutils.xD, simutils.xE),
    (simutils.xH, simutils.xL),
    (simutils.xA, simutils.xF),
    (simutils.I, simutils.R),
    (simutils.SP2, _IFF),
    (simutils.SP2, simutils.IM),
)
_NOWHERE = -1
_SHORTEST_STRETCH, _GROWTH = 200, 3
_OUT_C_A = b"\xed\x79"
_NO_STOPS: frozenset[int] = frozenset()
_DEFERS_INTERRUPT = frozenset([0xFB, 0xDD, 0xFD, HALT])
"""After EI, an idle prefix or HALT, the interrupt depends on which instruction ran last."""


class _Tracer:
    """The ports, as the simulator wants them."""

    border = 0
    """It insists on one, for drawing, which it is never asked to do."""

    def __init__(self, ports: Ports, has_paging: bool) -> None:
        self._ports, self._has_paging = ports, has_paging
        self.has_rom_written = False
        self.log: list[TimedWrite] | None = None
        self.skew = 0
        """How far the simulator's clock is ahead of the engine's."""

    def read_port(self, _state: object, port: int) -> int:
        return self._ports.read(port)

    def write_port(self, state: Sequence[int], port: int, value: int, offset: int) -> None:
        """The state is as the instruction began. `offset` leads one T-state past the cycle."""
        pc = state[_PC]
        self.has_rom_written |= pc < ROM_SIZE
        if self.log is not None:
            location = location_in(self._ports.paging, pc) if self._has_paging else pc
            self.log.append((state[_T] - self.skew + offset - 1, location, port, value))
        self._ports.write(port, value)


class ContendedEngine(Engine):
    def __init__(self, clock: Clock) -> None:
        super().__init__(clock)
        if skoolkit.CCMIOSimulator is None:
            raise MissingToolError(
                "contended timing needs SkoolKit's compiled simulator; "
                "install a C compiler, then reinstall skoolkit"
            )
        self._clock = clock
        self._tracer = _Tracer(self.ports, self.has_paging)
        self._switch_on()
        self._previous_pc, self._is_waking = 0, False
        self._latest_stop, self._is_in_rom, self._halts_each_frame = _NOWHERE, False, False
        self._stopped_at = -sys.maxsize
        """Guesses at what comes next, which change the host's time and nothing else."""
        self._goal: tuple[int, frozenset[int]] = 0, _NO_STOPS
        self._clear_until = 0
        """Until then, a rehearsal has shown that there is nothing for the watcher to see."""

    @property
    def pc(self) -> int:
        return self._state[_PC]  # type: ignore[no-any-return]

    @property
    def sp(self) -> int:
        return self._state[_SP]  # type: ignore[no-any-return]

    @property
    def halted(self) -> bool:
        # The simulator leaves a HALT just before it takes the interrupt that ends it.
        return self._state[_HALTED] != 0 or self._is_waking

    def registers(self) -> Registers:
        state = self._state.tolist()
        return tuple.__new__(Registers, [state[high] << 8 | state[low] for high, low in _SLOTS])

    def set_registers(self, state: Sequence[int]) -> None:
        slots = self._state
        for (high, low), value in zip(_SLOTS, state, strict=True):
            slots[high], slots[low] = (0, value) if high == simutils.SP2 else divmod(value, 256)
        slots[_HALTED] = slots[simutils.MEMPTR] = 0
        self._previous_pc, self._is_waking = 0, False

    def mark_writes(self, addresses: range, marked: bool) -> None:
        self._rehearsal.mark_writes(addresses, marked)

    def start_port_log(self) -> list[TimedWrite]:
        if self._tracer.log is None:
            self._tracer.log = []
        return self._tracer.log

    def end_port_log(self) -> None:
        self._tracer.log = None

    # Memory may have been changed since the last call, so each of these three rehearses anew.

    def run(self, until: int, stops: frozenset[int]) -> bool:
        self._goal, self._clear_until = (until, stops), 0
        return super().run(until, stops)

    def run_instruction(self) -> None:
        self._goal, self._clear_until = (self.now + 1, _NO_STOPS), 0
        self._run_instruction()

    def trace(self, until: int, stops: frozenset[int]) -> "tuple[array[int], array[int]]":
        start, positions, times = self.now, array("I"), array("I")
        end = min(until, self.next_interrupt)
        self._goal, self._clear_until = (end, stops), 0
        ports, paging = self.ports, self.ports.paging
        while self.now < end and not self.is_at(stops) and ports.paging == paging:
            if self.halted and positions:
                self.run(end, stops)
                times[-1] = self.now - start
            else:
                self._run_instruction()
                positions.append(self.position)
                times.append(self.now - start)
        return positions, times

    def _switch_on(self) -> None:
        self._make_cpu(bytearray(MEMORY_SIZE))
        self.memory = memoryview(self._cpu.memory)

    def _make_cpu(self, memory: object) -> None:
        self._cpu = simutils.from_memory(skoolkit.CCMIOSimulator, memory)
        self._state = memoryview(self._cpu.registers)
        self._state_bytes = self._state.cast("B")
        self._cpu.set_tracer(self._tracer)

    def _put_clock_forward(self, tstates: int) -> None:
        """From within an instruction."""
        self._state[_T] += tstates

    def _execute_out(self, port: int, value: int) -> None:
        """It destroys the registers and the first bytes of the ROM."""
        state = self._state
        self.memory[: len(_OUT_C_A)] = _OUT_C_A
        state[simutils.B], state[simutils.C] = divmod(port, 256)
        state[simutils.A] = value
        log, self._tracer.log = self._tracer.log, None
        self._cpu.run(0)
        self._tracer.log = log

    def _in_view(self, stops: frozenset[int]) -> frozenset[int]:
        """The addresses that the stops have now."""
        return stops

    @cached_property
    def _rehearsal(self) -> Rehearsal:
        return Rehearsal(self._clock)

    def _save_cpu(self) -> Any:
        return bytes(self._state), bytes(self.memory), self._previous_pc, self._is_waking

    def _restore_cpu(self, state: Any) -> None:
        self._state_bytes[:], self.memory[:], self._previous_pc, self._is_waking = state

    def _run_undisturbed(self, until: int, stops: frozenset[int]) -> bool:
        if self.is_at(stops):
            return True
        if self.watcher and not self.halted:
            until = min(until, self._cleared())
        # Stepping is slow, so it is kept for the edges of the frame: see _run_instruction.
        if self.now < self._interrupt_length or until - self.now <= LONGEST_INSTRUCTION:
            self._run_instruction()
        elif self.halted:
            self._simulate(_NOWHERE, 0, min(until, self.next_interrupt - LONGEST_INSTRUCTION))
        elif isinstance(stops, ParkingStops):
            self._run_stretch(until, stops)
        else:
            self._run_stretch(min(until, self._horizon()), stops)
            self._stopped_at = self.now if self.is_at(stops) else self._stopped_at
        return self.is_at(stops)

    def _horizon(self) -> int:
        """A stretch that overshoots a stop is wasted, and stops tend to come close together.

        So stretches start short after a stop, and after the interrupt that follows it, and grow.
        """
        since_stop = abs(self.now - self._stopped_at)
        if since_stop > 2 * self.frame:
            return sys.maxsize
        return self.now + _SHORTEST_STRETCH + _GROWTH * min(since_stop, self.now % self.frame)

    def _run_stretch(self, until: int, stops: frozenset[int]) -> None:
        """Run at full speed, and know at the end whether the last instruction matters."""
        before, near_edge = self.save(), self.next_interrupt - LONGEST_INSTRUCTION
        stops = self._in_view(stops)
        if self._halts_each_frame:
            until = min(until, near_edge)
        self._run_to_first_stop(until, stops, before)
        self._previous_pc = 0
        is_at_edge = self.now >= self.next_interrupt
        if is_at_edge and (self.halted or self.memory[self.pc - 1] in _DEFERS_INTERRUPT):
            self._rewind(before)
            self._run_to_first_stop(near_edge, stops, before)

    def _run_to_first_stop(self, until: int, stops: frozenset[int], before: Any) -> None:
        """The simulator takes one stop. It can list where it has been, at a third of its speed."""
        if isinstance(stops, ParkingStops) and not self._is_in_rom:
            self._tracer.has_rom_written = False
            self._simulate(stops.exit, 0, until)
            if (self.pc >= ROM_SIZE or self.pc == stops.exit) and not self._tracer.has_rom_written:
                return
            self._rewind(before)
        stop = self._latest_stop if self._latest_stop in stops else _NOWHERE
        while True:
            visited: set[int] = set()
            self._tracer.has_rom_written = False
            self._simulate(stop, 0, until, visited)
            if not (missed := visited & stops):
                break
            # Each attempt is shorter than the last, and so ends at an earlier stop.
            stop = self._latest_stop = missed.pop()
            self._rewind(before)
        is_in_rom = self.pc < ROM_SIZE or self._tracer.has_rom_written
        self._is_in_rom = is_in_rom and self.pc not in stops

    def _rewind(self, before: Any) -> None:
        """Take back a stretch that went too far, with the OUTs that it logged."""
        self.restore(before)
        log = self._tracer.log
        while log and log[-1][0] > self.now:
            log.pop()

    def _cleared(self) -> int:
        """The time until which the watcher has nothing to see."""
        if self.watcher and self._clear_until <= self.now:
            until, stops = self._goal
            until = min(until, self.next_interrupt + self._interrupt_length)
            stops = self._in_view(stops)
            self._clear_until = self._rehearsal.clear_until(self, self.watcher, until, stops)
        return self._clear_until

    def _run_instruction(self) -> None:
        try:
            if self.watcher and not self.halted and self._cleared() <= self.now:
                self._rehearsal.show_instruction(self, self.watcher)
        finally:
            self._previous_pc = pc = self._state[_PC]
            is_halt = self.memory[pc] == HALT
            # At the top of the first frame the simulator's HALT would end for an interrupt that
            # is over for us. Nothing is contended there, so let it believe that it is later.
            skew = self._interrupt_length if self.now < self._interrupt_length else 0
            self.now += skew
            self._tracer.skew = skew
            self._simulate(_NOWHERE, 1, 0)
            self.now -= skew
            self._tracer.skew = 0
            self._is_waking = is_halt and not self._state[_HALTED]

    def _take_interrupt(self) -> bool:
        state, cpu = self._state, self._cpu
        pc, sp, start = state[_PC], state[_SP], self.now
        state[_T] = start
        if state[_IFF]:
            cpu.accept_interrupt(cpu.registers, cpu.memory, self._previous_pc)
        self.now, self._halts_each_frame, self._is_waking = state[_T], self._is_waking, False
        if self.now == start:
            return False
        if self.watcher:
            self._clear_until = 0
            for pushed in (1, 2):
                self.watcher.note((sp - pushed) % MEMORY_SIZE, pc, sp)
        return True

    def _simulate(
        self, stop: int, most_instructions: int, until: int, visited: set[int] | None = None
    ) -> None:
        state = self._state
        state[_T] = self.now
        self._cpu.trace(
            None, stop, most_instructions, until, False, None, visited, None, None, None
        )
        self.now = state[_T]
