"""An observer that follows machine code through every instruction."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from zxbench.formats.locations import BANK_SIZE
from zxbench.machine import opcodes
from zxbench.machine.engine import Engine, Steps
from zxbench.machine.observers import Observer
from zxbench.machine.paging import location_in, page_offsets
from zxbench.observe.profile.layout import Layout
from zxbench.observe.profile.stack import CallStack

Numbers = NDArray[np.int64]


def _table(members: Iterable[int]) -> NDArray[np.bool_]:
    return np.isin(np.arange(256), list(members))


_MAY_TRANSFER = (
    opcodes.CALLS_AND_RESTARTS
    | opcodes.STACK_MOVERS
    | opcodes.INDEX_PREFIXES
    | {opcodes.JUMP_TO_HL}
)
_MAY_TRANSFER_TABLE = _table(_MAY_TRANSFER)
_IS_CALL = _table(opcodes.CALLS_AND_RESTARTS)
_MOVES_STACK = _table(opcodes.STACK_MOVERS)
_IS_PREFIX = _table(opcodes.INDEX_PREFIXES)


class Tracer(Observer):
    """Steps are recorded a frame at a time, and only transfers of control cost Python time."""

    follows_steps = True

    def __init__(self, layout: Layout, stack: CallStack) -> None:
        self.stack = stack
        self.total = 0
        self.tstates: Numbers = np.zeros(len(layout.regions), np.int64)
        """The time spent at each location."""
        self.hits: Numbers = np.zeros(len(layout.regions), np.int64)
        self._layout, self._regions = layout, layout.regions
        self._region_table = np.array(layout.regions)
        self._overlays = layout.overlays
        if self._overlays:  # A batch of steps then ends before an overlay is entered.
            self.addresses = self._overlays.entries
        self._left_at: tuple[int, int] | None = None
        self._paging: int | None = None
        """On a 128K, port 0x7FFD as it is before the coming steps."""

    def stepped(self, engine: Engine, steps: Steps, was_halted: bool) -> None:
        pc = address = steps.pcs[0]
        if self._overlays:
            self.hits[self._location(address)] -= was_halted
            self._charge_batch(engine, steps)
            return
        times = steps.times
        has_paged = False
        if self._paging is not None:
            pc, has_paged = self._location(address), self._paging != engine.ports.paging
        # Single steps, such as those around an interrupt, mostly are not worth calling numpy for.
        is_plain = len(times) == 2 and not has_paged and engine.memory[address] not in _MAY_TRANSFER
        if not is_plain or self._has_left(pc, self._location(engine.pc)):
            self._charge_batch(engine, steps)
        else:
            self._charge(pc, times[1] - times[0])
            self.hits[pc] += 1
        self.hits[pc] -= was_halted

    def interrupted(self, engine: Engine, address: int, tstates: int) -> None:
        handler = self._location(engine.pc)
        self._call(self._location(address), handler, engine.sp, self.total)
        self._charge(handler, tstates)

    def pause(self, engine: Engine) -> None:
        self._left_at = engine.now, self._location(engine.pc)

    def resume(self, engine: Engine) -> None:
        """Between runs the bench may have made a new call, or stood in for a ROM routine."""
        if engine.has_paging:
            if self._paging is None:
                self._add_banks()
            self._paging = engine.ports.paging
        if self._overlays:
            self._overlays.look_at(engine.memory)
        pc = self._location(engine.pc)
        if self._left_at is None or self._left_at[0] != engine.now:
            self.stack.start(self._routine_at(pc), self.total)
        elif self._left_at[1] != pc:
            self._transfer(self._left_at[1], pc, engine.sp, self.total)

    def _add_banks(self) -> None:
        self._layout.add_banks()
        self._region_table = np.array(self._regions)
        self.tstates, self.hits = np.zeros((2, len(self._regions)), np.int64)

    def _location(self, address: int) -> int:
        if self._overlays and (offset := self._overlays.offsets[address]):
            return address + int(offset)
        return address if self._paging is None else location_in(self._paging, address)

    def _locate(self, engine: Engine, addresses: Numbers) -> tuple[Numbers, memoryview]:
        """The steps' locations, and the memory that they ran in. Only the last can have paged."""
        if self._paging is None:
            return addresses, engine.memory
        before, self._paging = self._paging, engine.ports.paging
        locations = addresses + np.take(page_offsets(before), addresses // BANK_SIZE)
        locations[-1] = self._location(int(addresses[-1]))
        return locations, engine.memory if before == self._paging else engine.view(before)

    def _has_left(self, pc: int, next_pc: int) -> bool:
        return self._regions[pc] != self._regions[next_pc]

    def _charge(self, address: int, tstates: int) -> None:
        self.tstates[address] += tstates
        self.total += tstates

    def _charge_batch(self, engine: Engine, steps: Steps) -> None:
        addresses, sps, times = (np.array(column, np.int64) for column in steps)
        pcs, seen = self._locate(engine, addresses)
        if overlays := self._overlays:
            pcs, seen = pcs.copy(), overlays.as_last_seen(seen)
            overlays.locate(addresses, pcs)
            overlays.look_at(engine.memory)
            pcs[-1] = self._location(int(addresses[-1]))
        sites, costs, ends = pcs[:-1], np.diff(times), times[1:] - times[0]
        np.add.at(self.tstates, sites, costs)
        np.add.at(self.hits, sites, 1)

        memory = np.frombuffer(seen, np.uint8)
        regions = self._region_table.take(pcs)
        crossings = regions[1:] != regions[:-1]
        at = np.flatnonzero(crossings | _MAY_TRANSFER_TABLE.take(memory.take(addresses[:-1])))
        sites, addresses = sites[at], addresses[at]
        codes = memory.take(addresses + _IS_PREFIX[memory[addresses]], mode="wrap")
        rises = sps[at + 1] - sps[at]
        calls = _IS_CALL[codes] & (rises == -2)
        returns_or_jumps = (_MOVES_STACK[codes] & (rises != 0)) | (codes == opcodes.JUMP_TO_HL)
        transfers = calls | returns_or_jumps | crossings[at]
        at = at[transfers]
        columns = (
            calls[transfers],
            sites[transfers],
            pcs[at + 1],
            sps[at + 1],
            ends[at] + self.total,
        )
        call, transfer = self._call, self._transfer
        for is_call, site, pc, sp, now in zip(*(c.tolist() for c in columns), strict=True):
            (call if is_call else transfer)(site, pc, sp, now)
        self.total += steps.times[-1] - steps.times[0]

    def _call(self, site: int, pc: int, sp: int, now: int) -> None:
        # With no source to say otherwise, a call into the midst of a routine is of another one.
        region = self._regions[pc]
        is_known = region == pc or region == pc & 0xFFFF or self._layout.span_at(pc)
        self.stack.call(site, region if is_known else pc, sp, now)

    def _transfer(self, site: int, pc: int, sp: int, now: int) -> None:
        """A return, a jump out of a routine or a new stack pointer."""
        stack, regions = self.stack, self._regions
        has_returned = stack.unwind(sp, now)
        region = regions[pc]
        if region != regions[stack.running]:
            is_entry = region in (pc, pc & 0xFFFF) or (region < 0 and not has_returned)
            site = stack.running if has_returned else site
            stack.jump(site, self._routine_at(pc), now, is_entry=is_entry)

    def _routine_at(self, pc: int) -> int:
        return pc if self._regions[pc] < 0 else self._regions[pc]
