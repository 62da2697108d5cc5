"""An observer that divides every T-state into work, time halted and time in idle routines.

It stops only where the kind of time can change: at the idle labels and their exits, at each HALT,
and while an interrupt may be taken. In between, the engine runs at full speed. A loop that keeps
calling a short idle routine would need too many stops, so it spins unwatched and is timed later.
"""

from collections import Counter
from typing import NamedTuple

from zxbench.machine import Spectrum
from zxbench.machine.engine import HALT, MEMORY_SIZE, Engine, EngineState
from zxbench.machine.observers import Observer
from zxbench.machine.spectrum import SavedState
from zxbench.observe.frames.idle import Visit, handler_visit, idle_visit, in_any_bank
from zxbench.observe.frames.polling import run_equal_polls

WORK, HALTED, IDLE = range(3)

_DEEPEST_NESTING = 8
"""Handlers that never return would otherwise pile up for ever."""
SHORT_POLL, _POLLS_OF_A_SPIN = 1_000, 3
"""A loop spins once it has come back to its idle routine this soon, in T-states, this often."""


class Checkpoint(NamedTuple):
    """All that is needed to go on from some point of a run."""

    time: int
    machine: SavedState
    visits: tuple[Visit, ...]
    is_halted: bool


class Waits(Observer):
    def __init__(self, spectrum: Spectrum, loop: int | None, idle: frozenset[int]) -> None:
        self.kind = WORK
        """The kind of time that is passing now."""
        self.spent = [0, 0, 0]
        """The T-states of each kind, up to the latest change."""
        self.wait_end: int | None = None
        self.early_work = 0
        """The work in `spent` that came before `wait_end`."""
        self.entries: Counter[int] = Counter()
        """How often each idle routine was entered."""
        self.abandoned: set[int] = set()
        """The idle routines that were seen to leave without returning to their caller."""
        self._spectrum, self._loop, self._idle = spectrum, loop, idle
        self._fixed_stops = frozenset([] if loop is None else [loop])
        """The places at which it always stops: the loop label, and each HALT that has been met."""
        self._visits: tuple[Visit, ...] = ()
        self._is_halted = False
        self._arrived_at: int | None = None
        self._since = self._resumed_at = self._resumed_pc = self._interrupts = 0
        self._spin: EngineState | None = None
        """Where the loop that is now spinning began to."""
        self._entered_at = self._short_polls = 0
        self._resumed = spectrum.save()
        self._change(0)

    def for_replay(self) -> "Waits":
        """A fresh observer that knows each HALT already, and so sees it coming."""
        waits = Waits(self._spectrum, self._loop, self._idle)
        waits._fixed_stops = self._fixed_stops
        return waits

    def go_back(self, checkpoint: Checkpoint) -> None:
        self._spectrum.restore(checkpoint.machine)
        self._visits, self._is_halted = checkpoint.visits, checkpoint.is_halted
        self._since = now = self._spectrum.engine.now
        self._arrived_at = None
        self._change(now)

    def checkpoint(self, machine: SavedState, time: int) -> Checkpoint:
        return Checkpoint(time, machine, self._visits, self._is_halted)

    def end_wait(self, now: int) -> None:
        self.wait_end, self.early_work = now, self.spent[WORK]

    def work_until(self, now: int) -> int:
        return self.spent[WORK] + (now - self._since if self.kind == WORK else 0)

    def alarm(self, engine: Engine) -> int:
        """While an interrupt may come, each step is a run of its own, which dates it exactly."""
        return max(engine.next_interrupt, engine.now + 1)

    def resume(self, engine: Engine) -> None:
        self._resumed, self._resumed_at = self._spectrum.save(), engine.now
        self._resumed_pc, self._interrupts = engine.pc, engine.interrupts
        if not self._is_halted and engine.halted:  # A snapshot may start that way.
            self._is_halted = True
            self._change(engine.now)

    def before(self, engine: Engine, address: int) -> None:
        if engine.now != self._arrived_at:  # A paged address may be watched under two names.
            self._arrived_at = engine.now
            self._catch_up(engine)
            was_working = self.kind == WORK
            self._arrive(engine, engine.aliases)
            if was_working and self.kind == IDLE:
                self._notice_spin(engine)

    def pause(self, engine: Engine) -> None:
        self._catch_up(engine)
        if engine.interrupts != self._interrupts:
            self._take_interrupt(engine)
        elif not self._is_halted and engine.halted:
            self._find_halt(engine)

    def _arrive(self, engine: Engine, aliases: tuple[int, ...]) -> None:
        visits, pc, sp = self._visits, engine.pc, engine.sp
        while visits and visits[-1].ends_at(pc, sp):
            visits = visits[:-1]
        if self._loop in aliases and visits and visits[-1].is_idle:
            if visits[-1].is_abandoned(sp):
                self.abandoned.add(visits[-1].start)
            visits = visits[:-1]
        for label in self._idle.intersection(aliases):
            self.entries[label] += 1
            if not (visits and visits[-1].is_idle):
                visits = (*visits[-_DEEPEST_NESTING:], idle_visit(engine, label))
        self._visits, self._is_halted = visits, engine.memory[pc] == HALT
        self._change(engine.now)

    def _take_interrupt(self, engine: Engine) -> None:
        """It began at `_resumed_at`."""
        if self._visits and self._visits[-1].is_idle:
            self._visits = (*self._visits, handler_visit(engine))
        self._is_halted = False
        self._change(self._resumed_at)

    def _find_halt(self, engine: Engine) -> None:
        """Run the last stretch again, to learn when a HALT that is new to us was reached."""
        # Just before the interrupt, PC may have left the HALT.
        nearby = in_any_bank([engine.pc, (engine.pc - 1) % MEMORY_SIZE])
        until, (resumed, *_) = engine.now, self._resumed
        with engine.looking_back(resumed):
            while engine.run(until, nearby) and engine.memory[engine.pc] != HALT:
                engine.run_instruction()
            self._fixed_stops, self._is_halted = self._fixed_stops | {engine.location}, True
            self._change(engine.now)

    def _notice_spin(self, engine: Engine) -> None:
        """An idle routine has just been entered."""
        is_short = 0 < engine.now - self._entered_at < SHORT_POLL
        self._entered_at, self._short_polls = engine.now, self._short_polls + 1 if is_short else 0
        # A profiler needs the run to stop wherever the kind of time changes.
        is_profiled = any(one.follows_steps for one in self._spectrum.observers)
        # The keys may change at a label that the script waits for.
        script = self._spectrum.script
        is_undisturbed = engine.now < engine.next_interrupt and not (script and script[0].label)
        if self._short_polls >= _POLLS_OF_A_SPIN and is_undisturbed and not is_profiled:
            self._spin, self.addresses = engine.save(), self._fixed_stops

    def _catch_up(self, engine: Engine) -> None:
        """Run a spin again, and account for it up to the present. No interrupt lies in between."""
        if self._spin is None:
            return
        start, self._spin, self._short_polls = self._spin, None, 0
        visit, labels = self._visits[-1], {label % MEMORY_SIZE for label in self._idle}
        until = engine.now
        with engine.looking_back(start):
            for polls in run_equal_polls(engine, visit, labels, until):
                self.entries[visit.start] += polls.number
                self.spent[IDLE] += polls.idle_tstates
                self.spent[WORK] += polls.tstates - polls.idle_tstates
                self._since = engine.now
            self._change(engine.now)
            engine.run_instruction()
            while engine.run(until, self.addresses) and engine.now < until:
                self._arrive(engine, engine.aliases)
                engine.run_instruction()

    def _change(self, now: int) -> None:
        """Close the account up to this time, and go on as `_visits` and `_is_halted` say."""
        self.spent[self.kind] += now - self._since
        self._since = now
        visit = self._visits[-1] if self._visits else None
        is_idle = visit is not None and visit.is_idle
        kind = HALTED if self._is_halted else IDLE if is_idle else WORK
        if kind == WORK != self.kind:
            self.end_wait(now)
        self.kind = kind
        # A waiting loop may pass its own label thousands of times in a frame.
        addresses = self._fixed_stops if is_idle else self._fixed_stops | self._idle
        self.addresses = addresses | visit.exits if visit else addresses
