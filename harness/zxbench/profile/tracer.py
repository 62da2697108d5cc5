"""A probe that follows machine code through every instruction."""

from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from zxbench.machine.engine import MEMORY_SIZE, Engine
from zxbench.machine.z80_engine import Z80Engine
from zxbench.profile import opcodes
from zxbench.profile.layout import Layout
from zxbench.profile.stack import CallStack

Numbers = NDArray[np.int64]


def _table(members: Iterable[int]) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(members))


_IS_CALL = _table(opcodes.CALLS | opcodes.RESTARTS)
_MOVES_STACK = _table(opcodes.STACK_MOVERS)
_IS_PREFIX = _table(opcodes.INDEX_PREFIXES)


class Tracer:
    """Steps are recorded a frame at a time, and only the turns among them cost Python time."""

    def __init__(self, layout: Layout) -> None:
        self.stack = CallStack()
        self.total = 0
        self.tstates: Numbers = np.zeros(MEMORY_SIZE, np.int64)
        """By address."""
        self.passes: Numbers = np.zeros(MEMORY_SIZE, np.int64)
        self._regions = layout.regions
        self._region_table = np.array(layout.regions)
        self._left_at: tuple[int, int] | None = None

    def run(self, engine: Engine, until: int, stops: frozenset[int]) -> bool:
        self._catch_up(engine)
        while engine.now < until and not engine.is_at(stops):
            pc, sp, start, was_halted = engine.pc, engine.sp, engine.now, engine.halted
            if start < engine.next_interrupt:
                places, times = _trace(engine, until, stops)
            elif engine.step():
                places, times = array("I", [_place(engine)]), array("I", [engine.now - start])
            else:
                self._interrupt(pc, engine, engine.now - start)
                continue
            self._digest(engine, np.array(array("I", [pc | sp << 16]) + places), times)
            self.passes[pc] -= was_halted
            if engine.is_stuck and engine.now >= engine.next_interrupt:
                self._idle(engine, until, stops)
                break
        self._left_at = engine.now, engine.pc
        return engine.is_at(stops)

    def _catch_up(self, engine: Engine) -> None:
        """Between runs the bench may have made a new call, or stood in for a ROM routine."""
        pc = engine.pc
        if self._left_at is None or self._left_at[0] != engine.now:
            self.stack.start(self._routine_at(pc), self.total)
        elif self._left_at[1] != pc:
            self._turn(self._left_at[1], pc, engine.sp, self.total)

    def _interrupt(self, interrupted: int, engine: Engine, tstates: int) -> None:
        self.stack.call(interrupted, self._routine_at(engine.pc), engine.sp, self.total)
        self._charge(engine.pc, tstates)

    def _idle(self, engine: Engine, until: int, stops: frozenset[int]) -> None:
        """The engine knows when to give up on a HALT that cannot end."""
        start = engine.now
        engine.run(until, stops)
        self._charge(engine.pc, engine.now - start)

    def _charge(self, address: int, tstates: int) -> None:
        self.tstates[address] += tstates
        self.total += tstates

    def _digest(self, engine: Engine, places: Numbers, times: "array[int]") -> None:
        """`places` holds PC + 65536 * SP before the first step, and after each."""
        sps, pcs = np.divmod(places.astype(np.int64), MEMORY_SIZE)
        ends = np.array(times, np.int64)
        sites = pcs[:-1]
        np.add.at(self.tstates, sites, np.diff(ends, prepend=0))
        np.add.at(self.passes, sites, 1)

        memory = np.frombuffer(engine.memory, np.uint8)
        first_bytes = memory[sites]
        codes = memory[(sites + _IS_PREFIX[first_bytes]) % MEMORY_SIZE]
        rises, regions = np.diff(sps), self._region_table[pcs]
        calls = _IS_CALL[codes] & (rises == -2)
        leaps = (_MOVES_STACK[codes] & (rises != 0)) | (codes == opcodes.JUMP_TO_HL)
        at = np.flatnonzero(calls | leaps | (regions[1:] != regions[:-1]))
        columns = calls[at], sites[at], pcs[at + 1], sps[at + 1], ends[at] + self.total
        call, turn = self._call, self._turn
        for is_call, site, pc, sp, now in zip(*(c.tolist() for c in columns), strict=True):
            (call if is_call else turn)(site, pc, sp, now)
        self.total += times[-1]

    def _call(self, site: int, pc: int, sp: int, now: int) -> None:
        region = self._regions[pc]
        self.stack.call(site, pc if region < 0 else region, sp, now)

    def _turn(self, site: int, pc: int, sp: int, now: int) -> None:
        """A return, a jump out of a routine or a new stack pointer."""
        stack, regions = self.stack, self._regions
        has_returned = stack.unwind(sp, now)
        region = regions[pc]
        if region != regions[stack.running]:
            is_entry = pc == region or (region < 0 and not has_returned)
            site = stack.running if has_returned else site
            stack.jump(site, self._routine_at(pc), now, is_entry=is_entry)

    def _routine_at(self, pc: int) -> int:
        return pc if self._regions[pc] < 0 else self._regions[pc]


def _place(engine: Engine) -> int:
    return engine.pc | engine.sp << 16


def _trace(engine: Engine, until: int, stops: frozenset[int]) -> "tuple[array[int], array[int]]":
    if isinstance(engine, Z80Engine):
        return engine.trace_undisturbed(until, stops)
    start, places, times = engine.now, array("I"), array("I")
    end = min(until, engine.next_interrupt)
    while engine.now < end and not engine.is_at(stops):
        if engine.halted and places:
            engine.run(end, stops)
            times[-1] = engine.now - start
        else:
            engine.step()
            places.append(_place(engine))
            times.append(engine.now - start)
    return places, times
