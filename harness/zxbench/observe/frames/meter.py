"""An observer that cuts a run into passes, and keeps a few states from which to replay them."""

from collections.abc import Callable
from typing import NamedTuple

from zxbench.machine import Spectrum
from zxbench.machine.engine import Engine, GuardError
from zxbench.machine.key_script import is_own_code
from zxbench.machine.spectrum import SavedState
from zxbench.observe.frames.scenario import MOST_PASSES
from zxbench.observe.frames.waits import HALTED, IDLE, SHORT_POLL, WORK, Checkpoint, Waits

PATIENCE_SECONDS = 60
"""How long a pass may last or take to begin, and how long the keys may wait for a label."""

_LONGEST_START_UP = 250
"""With no loop label, the interrupts before the first wait are start-up, if they are this few."""
_PASSES_AFTER_THE_KEYS = 50
_MOST_CHECKPOINTS = 32
_REAL_WAIT = 250
"""An idle routine takes fewer T-states than this to see that the interrupt has come."""


class Pass(NamedTuple):
    start: int
    work: int
    halted: int
    idle: int
    wait_end: int | None
    """When its last wait ended."""
    early_work: int
    """The work before `wait_end`."""
    slack: int
    """The shortest of its waits for an interrupt, or else all its waiting."""
    is_in_time: bool
    """Whether it had time to wait."""
    sp: int
    """The stack pointer at its end."""

    @property
    def end(self) -> int:
        return self.start + self.work + self.halted + self.idle


class Meter(Waits):
    def __init__(
        self,
        spectrum: Spectrum,
        loop: int | None,
        idle: frozenset[int],
        count: int,
        *,
        plays_all_keys: bool = False,
        has_loader: bool = False,
    ) -> None:
        """`has_loader` says that BASIC runs first, only to start the machine code."""
        super().__init__(spectrum, loop, idle)
        self.passes: list[Pass] = []
        self.count = count
        """How many passes it is to play. With `plays_all_keys` that grows while they last."""
        self.checkpoints: list[Checkpoint] = []
        """The starts of the first pass and of others, evenly spread."""
        self.is_overdue = False
        self.is_loading = has_loader and loop is None
        self.at_pass: Callable[[int], None] = lambda _index: None
        """A function that is called at the start of each pass."""
        self._plays_all_keys, self._loading_left = plays_all_keys, _LONGEST_START_UP
        self._start_up_left = _LONGEST_START_UP if loop is None else 0
        self._start: int | None = None
        self._slack: int | None = None
        self._waited_before, self._spacing = 0, 1
        self._patience = spectrum.clock.tstates(PATIENCE_SECONDS)
        self._last_pass = self._last_key = spectrum.engine.now
        self._steps_left, self._was_waiting = 0, False

    @property
    def has_begun(self) -> bool:
        return self._start is not None

    def for_one_more_pass(self) -> "Meter":
        """A meter for the pass that starts at the loop label at which this one has stopped."""
        meter = Meter(self._spectrum, self._loop, self._idle, 1)
        meter._fixed_stops = self._fixed_stops
        meter.go_back(self.checkpoint(self._spectrum.save(), self._spectrum.engine.now))
        return meter

    def ring(self, engine: Engine) -> None:
        self._end_if_complete()
        script = self._spectrum.script
        awaits_label = bool(script and script[0].label)
        if len(script) != self._steps_left or (script and script[0].place is None):
            self._last_key, self._steps_left = engine.now, len(script)
        last_progress = self._last_key if awaits_label else max(self._last_key, self._last_pass)
        if engine.now - last_progress > self._patience:
            self.is_overdue = True
            raise GuardError

    def _arrive(self, engine: Engine, aliases: tuple[int, ...]) -> None:
        self._was_waiting = self.kind != WORK
        super()._arrive(engine, aliases)
        if self._loop in aliases:
            self._next_pass(self._checkpoint_if_due(None, engine.now), engine.now, engine.sp, True)
            self._end_if_complete()

    def _take_interrupt(self, engine: Engine) -> None:
        now, was_waiting = self._resumed_at, self.kind != WORK
        start = self._checkpoint_if_due(self._resumed, now) if self._loop is None else None
        super()._take_interrupt(engine)
        waited, is_polling = self._waited - self._waited_before, False
        if self.wait_end is not None:
            is_polling = now - self.wait_end < SHORT_POLL and waited > _REAL_WAIT
        if was_waiting or is_polling:
            self._slack = waited if self._slack is None else min(self._slack, waited)
        self._waited_before = self._waited
        if self._loop is not None:
            return
        if self.is_loading:
            self.is_loading = self._is_still_loading(engine)
            if self.is_loading:
                self._open_account()
                return
        if self._start_up_left > 0 and (was_waiting or self.spent[IDLE]):
            self.passes, self.checkpoints, self._start = [], [], None
            self._start_up_left, self._spacing = 0, 1
        self._next_pass(start, now, engine.sp, was_waiting or self._waited > _REAL_WAIT)
        self._start_up_left -= 1

    @property
    def _waited(self) -> int:
        return self.spent[HALTED] + self.spent[IDLE]

    def _checkpoint_if_due(self, state: SavedState | None, now: int) -> Checkpoint | None:
        index = len(self.passes) + self.has_begun
        if index % self._spacing and self._start_up_left <= 0:
            return None
        return self.checkpoint(state or self._spectrum.save(), now)

    def _is_still_loading(self, engine: Engine) -> bool:
        """A loader may run machine code between blocks, and a game may leave blocks for later."""
        if not is_own_code(engine, engine.pc) and not is_own_code(engine, self._resumed_pc):
            return True
        self._loading_left -= 1
        return self._spectrum.has_tape_left and self._loading_left > 0

    def _next_pass(self, start: Checkpoint | None, now: int, sp: int, is_in_time: bool) -> None:
        if self._plays_all_keys and self._spectrum.has_keys_to_play:
            wanted = len(self.passes) + _PASSES_AFTER_THE_KEYS
            self.count = min(max(self.count, wanted), MOST_PASSES)
        if self._start is not None and len(self.passes) < self.count:
            if self._was_waiting:  # The label is in the midst of a wait.
                self.end_wait(now)
            wait_end = self.wait_end if self._waited else None
            slack = self._waited if self._slack is None else self._slack
            times = self.spent[WORK], self.spent[HALTED], self.spent[IDLE], wait_end
            self.passes.append(Pass(self._start, *times, self.early_work, slack, is_in_time, sp))
        if start and len(self.passes) % self._spacing == 0:
            self.checkpoints.append(start)
            if len(self.checkpoints) > _MOST_CHECKPOINTS:
                self.checkpoints, self._spacing = self.checkpoints[::2], 2 * self._spacing
        self._start = self._last_pass = now
        self._open_account()
        self.at_pass(len(self.passes))

    def _open_account(self) -> None:
        self.spent, self._slack, self._waited_before = [0, 0, 0], None, 0

    def _end_if_complete(self) -> None:
        if len(self.passes) == self.count and self._start_up_left <= 0:
            raise GuardError
