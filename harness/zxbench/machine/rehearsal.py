"""Shows writes to a watcher for an engine that has no hook on them.

A second Z80, which has one, starts from the engine's state and runs ahead as far as the next
interrupt. Between interrupts both take the same path, and contention can only hold the engine
back. So the engine may run freely for as long as the rehearsal found nothing of note.
"""

import sys
from contextlib import suppress

from zxbench.machine.engine import LONGEST_INSTRUCTION, Engine, WriteWatcher
from zxbench.machine.paging import BANK_BITS, FIXED_BANKS, Ports128
from zxbench.machine.timing import Clock
from zxbench.machine.z80_engine import Z80Engine


class _NotableWriteError(Exception):
    """Ends a rehearsal."""


class _PagedError(Exception):
    """Ends a rehearsal, since the second Z80 cannot page."""


class _Lookout:
    """A watcher that only asks another, since the engine may never get as far as this write."""

    def __init__(self, watcher: WriteWatcher) -> None:
        self.is_notable = watcher.is_notable

    def note(self, address: int, pc: int, sp: int) -> None:
        if self.is_notable(address, pc, sp):
            raise _NotableWriteError


class Rehearsal:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._understudies: dict[int | None, Z80Engine] = {}
        """By the address of the bank that is also at 0xC000, if one is."""
        self.mark_writes = self._understudy(None).mark_writes

    def clear_until(
        self, engine: Engine, watcher: WriteWatcher, until: int, stops: frozenset[int]
    ) -> int:
        """No instruction that starts before this time writes anything of note.

        That holds until the engine takes an interrupt, pages or comes to a stop.
        """
        understudy = self._stand_in(engine, _Lookout(watcher))
        try:
            is_at_stop = understudy.run(until, stops)
        except _NotableWriteError:
            return understudy.now - LONGEST_INSTRUCTION
        except _PagedError:
            return sys.maxsize
        return sys.maxsize if is_at_stop and understudy.now > engine.now else understudy.now

    def show_instruction(self, engine: Engine, watcher: WriteWatcher) -> None:
        """Show the watcher what the engine's next instruction is going to write."""
        with suppress(_PagedError):
            self._stand_in(engine, watcher).run_instruction()

    def _understudy(self, mirrored: int | None) -> Z80Engine:
        if mirrored not in self._understudies:
            self._understudies[mirrored] = understudy = Z80Engine(self._clock)
            if mirrored:
                understudy.mirror(mirrored)
            if isinstance(understudy.ports, Ports128):
                understudy.ports.on_paging = _end_at_paging
        return self._understudies[mirrored]

    def _stand_in(self, engine: Engine, watcher: WriteWatcher) -> Z80Engine:
        understudy = self._understudy(FIXED_BANKS.get(engine.ports.paging & BANK_BITS))
        understudy.memory[:] = engine.memory
        understudy.ports.restore(engine.ports.save())
        understudy.begin(engine.registers(), engine.now)
        understudy.next_interrupt, understudy.watcher = sys.maxsize, watcher
        return understudy


def _end_at_paging() -> None:
    raise _PagedError
