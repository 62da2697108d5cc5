"""Follows the calls and jumps that led to a crash, and finds where the program left its code."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zxbench.formats.image import Image
from zxbench.formats.locations import BANK_SIZE
from zxbench.machine import opcodes
from zxbench.machine.engine import MEMORY_SIZE, Engine, Steps
from zxbench.machine.observers import Observer
from zxbench.machine.paging import page_offsets
from zxbench.machine.system import word
from zxbench.program.places import is_programs_code

_KEPT_JUMPS = 256
_DEEPEST_NESTING = 8
"""Handlers that never return would otherwise pile up for ever."""
_Numbers = NDArray[np.int64]


class Jump(NamedTuple):
    """A jump, a call or a return."""

    site: int
    target: int


class Departure(NamedTuple):
    """The step from the program's own code after which it has not come back."""

    jump: Jump
    time: int
    """When that step began."""


class _Interrupted(NamedTuple):
    """Where a handler will return to, and what was known until it broke in."""

    pc: int
    sp: int
    jumps: tuple[Jump, ...]
    departure: Departure | None


class Trail(Observer):
    """An interrupt that has returned is forgotten, since a lost program still takes them."""

    follows_steps = True

    def __init__(self, image: Image) -> None:
        self.jumps: tuple[Jump, ...] = ()
        """The latest jumps that the program's own code has made."""
        self._departure: Departure | None = None
        self._is_own = cache(partial(is_programs_code, image))
        self._interrupts: list[_Interrupted] = []
        self._paging = 0
        self._sizes = np.full(256, -1)
        self._sizes[list(opcodes.BRANCH_SIZES)] = list(opcodes.BRANCH_SIZES.values())

    @property
    def departure(self) -> Departure | None:
        return self._departure_and_jumps()[0]

    @property
    def jumps_before_departure(self) -> tuple[Jump, ...]:
        return self._departure_and_jumps()[1]

    def resume(self, engine: Engine) -> None:
        self._paging = engine.ports.paging

    def interrupted(self, engine: Engine, address: int, tstates: int) -> None:
        returns_to = word(engine.memory, engine.sp), (engine.sp + 2) % MEMORY_SIZE
        self._interrupts[:-_DEEPEST_NESTING] = []
        self._interrupts.append(_Interrupted(*returns_to, self.jumps, self._departure))
        self._departure = None

    def stepped(self, engine: Engine, steps: Steps, was_halted: bool) -> None:
        addresses, sps, times = (np.array(column, np.int64) for column in steps)
        first = 0
        while self._interrupts:
            pc, sp, jumps, departure = self._interrupts[-1]
            if not len(back := np.flatnonzero((addresses == pc) & (sps == sp))):
                break
            first, self.jumps, self._departure = int(back[0]), jumps, departure
            self._interrupts.pop()
        self._follow(engine, addresses[first:], times[first:] - times[-1] + engine.now)
        self._paging = engine.ports.paging

    def _follow(self, engine: Engine, addresses: _Numbers, times: _Numbers) -> None:
        pcs = addresses
        if engine.has_paging:
            pcs = addresses + np.take(page_offsets(self._paging), addresses // BANK_SIZE)
            pcs[-1] = engine.location
        visited, order = np.unique(pcs, return_inverse=True)
        is_own = np.fromiter(map(self._is_own, visited.tolist()), bool)[order]
        sizes = self._sizes[np.frombuffer(engine.memory, np.uint8)[addresses[:-1]]]
        taken = np.flatnonzero(is_own[:-1] & (sizes >= 0) & (np.diff(addresses) != sizes))
        jumps = (Jump(int(pcs[step]), int(pcs[step + 1])) for step in taken[-_KEPT_JUMPS:])
        self.jumps = (*self.jumps, *jumps)[-_KEPT_JUMPS:]
        if is_own[-1]:
            self._departure = None
        elif len(own_steps := np.flatnonzero(is_own)):
            last = own_steps[-1]
            self._departure = Departure(Jump(int(pcs[last]), int(pcs[last + 1])), int(times[last]))

    def _departure_and_jumps(self) -> tuple[Departure | None, tuple[Jump, ...]]:
        """The run may end in a handler, which is then no sign of the program having come back."""
        known = [(one.departure, one.jumps) for one in self._interrupts[-1:] if one.departure]
        return known[0] if known and not self._departure else (self._departure, self.jumps)
