"""An observer that cuts a run into passes, and keeps the start of the slowest for a replay."""

import heapq

from zxbench.machine import Spectrum
from zxbench.machine.engine import Engine
from zxbench.machine.key_script import is_own_code
from zxbench.observe.frames.waits import HALTED, IDLE, WORK, Checkpoint, Waits

SLOWEST_KEPT = 5
PATIENCE_SECONDS = 60
"""How long a pass may last, or take to begin, once all the keys have been typed."""

_LONGEST_START_UP = 250
"""With no loop label, the interrupts before the first wait are start-up, if they are this few."""


class PlayOverError(Exception):
    """Ends the run, since there are enough passes or the next is overdue."""


class Meter(Waits):
    def __init__(
        self,
        spectrum: Spectrum,
        loop: int | None,
        idle: frozenset[int],
        count: int,
        *,
        has_loader: bool,
    ) -> None:
        """`has_loader` says that BASIC runs first, only to start the machine code."""
        super().__init__(spectrum, loop, idle)
        self.passes: tuple[list[int], ...] = [], [], []
        """For each kind of time, the T-states of every pass."""
        self.has_begun = False
        self.is_loading = has_loader and loop is None
        self._count, self._loading_left = count, _LONGEST_START_UP
        self._start_up_left = _LONGEST_START_UP if loop is None else 0
        self._start: Checkpoint | None = None
        self._first: Checkpoint | None = None
        self._slowest: list[tuple[int, int, Checkpoint]] = []
        """A heap of work, negated index and start. Of equal passes, the earliest stays."""
        self._patience = spectrum.clock.tstates(PATIENCE_SECONDS)
        self._last_progress = 0

    @property
    def starts(self) -> dict[int, Checkpoint]:
        """Where the first pass and the slowest began, by their index."""
        first = {0: self._first} if self._first else {}
        return first | {-index: start for _, index, start in self._slowest}

    def ring(self, engine: Engine) -> None:
        self._end_if_complete()
        if self._spectrum.is_typing:
            self._last_progress = engine.now
        elif engine.now - self._last_progress > self._patience:
            raise PlayOverError

    def _arrive(self, engine: Engine, aliases: tuple[int, ...]) -> None:
        super()._arrive(engine, aliases)
        if self._loop in aliases:
            self._next_pass(self.checkpoint(self._spectrum.save()), engine.now)
            self._end_if_complete()

    def _take_interrupt(self, engine: Engine) -> None:
        start, has_waited = self.checkpoint(self._resumed), self.kind != WORK
        super()._take_interrupt(engine)
        if self._loop is not None:
            return
        if self.is_loading:
            self.is_loading = self._is_still_loading(engine)
            if self.is_loading:
                self.spent = [0, 0, 0]
                return
        if self._start_up_left > 0 and (has_waited or self.spent[IDLE]):
            self._forget_passes()
        self._next_pass(start, self._resumed_at)
        self._start_up_left -= 1

    def _is_still_loading(self, engine: Engine) -> bool:
        """A loader may run machine code between blocks, and a game may leave blocks for later."""
        if not is_own_code(engine, engine.pc) and not is_own_code(engine, self._resumed_pc):
            return True
        self._loading_left -= 1
        return self._spectrum.has_tape_left and self._loading_left > 0

    def _forget_passes(self) -> None:
        self.passes, self._slowest = ([], [], []), []
        self._start = self._first = None
        self._start_up_left = 0

    def _next_pass(self, start: Checkpoint, now: int) -> None:
        index = len(self.passes[WORK])
        if self._start is None:
            self._first, self.has_begun = start, True
        elif index < self._count:
            for kind in (WORK, HALTED, IDLE):
                self.passes[kind].append(self.spent[kind])
            keep = heapq.heappush if len(self._slowest) < SLOWEST_KEPT else heapq.heappushpop
            keep(self._slowest, (self.spent[WORK], -index, self._start))
        self._start, self._last_progress, self.spent = start, now, [0, 0, 0]

    def _end_if_complete(self) -> None:
        if len(self.passes[WORK]) == self._count and self._start_up_left <= 0:
            raise PlayOverError
