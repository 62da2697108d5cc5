"""Keeps the guard on the stack that a whole program has moved to.

A game sets SP as it starts, and may also point it at the screen to draw. Its stack is the one on
which it makes calls and takes interrupts.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from zxbench.machine import Spectrum, opcodes
from zxbench.machine.engine import MEMORY_SIZE, Engine, GuardError, Steps
from zxbench.machine.key_script import is_own_code
from zxbench.machine.observers import Observer
from zxbench.machine.spectrum import SavedState
from zxbench.program.writes import WriteGuard

_RETURN_ADDRESS = 2
_NEAR = 256


class StackFollower:
    """Looks at SP now and then, and only if it is somewhere new is the run gone over again."""

    def __init__(self, spectrum: Spectrum, writes: WriteGuard) -> None:
        self._spectrum, self._writes = spectrum, writes
        self._sightings, self._next_look = 0, 1

    @contextmanager
    def after(self, start: SavedState) -> Iterator[None]:
        """The block runs the machine on from this state."""
        try:
            yield
        except GuardError as error:
            if not str(error) and type(error) is GuardError:  # An observer has seen enough.
                self._look(start)
            raise
        self._look(start)

    def _look(self, start: SavedState) -> None:
        spectrum, engine, writes = self._spectrum, self._spectrum.engine, self._writes
        if writes.follows_stack(engine.sp) or not is_own_code(engine, engine.pc):
            return
        # A program that draws with SP is often off its stack, so each look waits twice as long.
        self._sightings += 1
        if self._sightings < self._next_look:
            return
        self._next_look *= 2
        end, present, finder = engine.now, spectrum.save(), _StackFinder()
        with spectrum.off_the_record():
            spectrum.restore(start)
            with spectrum.observing(finder):
                spectrum.run(limit=end - engine.now)
            stack = finder.latest_stack()
            if stack and not writes.follows_stack(max(stack) - _RETURN_ADDRESS):
                spectrum.restore(start)
                engine.watcher, arrival = None, min(stack.values())
                if arrival > engine.now:
                    spectrum.run(limit=arrival - engine.now)
                writes.follow_stack(max(stack))
                engine.watcher = writes  # It now sees the pushes that it missed.
                spectrum.run(limit=end - engine.now)
        spectrum.restore(present)


class _StackFinder(Observer):
    follows_steps = True

    def __init__(self) -> None:
        self._first_seen: dict[int, int] = {}
        self._latest_call: int | None = None

    def latest_stack(self) -> dict[int, int]:
        """Each SP that its own code has had on the latest stack, and when it first did."""
        call = self._latest_call or -_NEAR
        return {sp: time for sp, time in self._first_seen.items() if 0 <= sp - call < _NEAR}

    def stepped(self, engine: Engine, steps: Steps, was_halted: bool) -> None:
        pcs, sps, times = steps
        for pc, sp, time in zip(pcs, sps, times, strict=True):
            if (sp or MEMORY_SIZE) not in self._first_seen and is_own_code(engine, pc):
                self._first_seen[sp or MEMORY_SIZE] = time - times[-1] + engine.now
        for step in reversed(range(len(pcs) - 1)):
            is_push = (sps[step] - sps[step + 1]) % MEMORY_SIZE == _RETURN_ADDRESS
            if is_push and engine.memory[pcs[step]] in opcodes.CALLS_AND_RESTARTS:
                self._latest_call = sps[step + 1]
                break

    def interrupted(self, engine: Engine, address: int, tstates: int) -> None:
        self._latest_call = engine.sp
