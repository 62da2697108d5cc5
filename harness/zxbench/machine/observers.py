"""The one loop that lets any mix of observers watch a run, without changing it or its count."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from zxbench.machine.engine import Engine, Steps

NEVER = sys.maxsize

_TICK = 20_000_000


class Observer:
    """Each kind fills in what it needs, and pays only for that."""

    addresses: frozenset[int] = frozenset()
    """The locations where it wants `reached` and `before`. It may give another set at any time."""
    follows_steps = False
    """Whether it wants `stepped` and `interrupted`, which makes the host many times slower."""
    is_conditional = False
    """Whether it has `may_pass`, which spares an engine that scouts ahead from stopping."""

    def may_pass(self, engine: Engine, address: int) -> bool:
        """Whether `reached` and `before` would do nothing. The engine may be a scout."""
        return False

    def resume(self, engine: Engine) -> None:
        """The Z80 is about to run. Since `pause`, the bench may have changed anything."""

    def pause(self, engine: Engine) -> None: ...

    def reached(self, engine: Engine, address: int) -> None:
        """PC is at one of its addresses. If an interrupt comes first, it will get there again."""

    def before(self, engine: Engine, address: int) -> None:
        """The instruction at one of its addresses is certain to run next."""

    def alarm(self, engine: Engine) -> int:
        """The time at which it next wants `ring`."""
        return NEVER

    def ring(self, engine: Engine) -> None: ...

    def stepped(self, engine: Engine, steps: Steps, was_halted: bool) -> None:
        """These instructions have just run."""

    def interrupted(self, engine: Engine, address: int, tstates: int) -> None:
        """An interrupt was taken at this plain address, and PC is at its handler."""


class ObservedRun:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._parts: list[frozenset[int]] = []
        self._union: frozenset[int] = frozenset()

    def run(self, observers: Sequence[Observer], until: int, stops: frozenset[int]) -> bool:
        """Do what `Engine.run` does, but come back early once an alarm has rung."""
        engine = self._engine
        followers = [one for one in observers if one.follows_steps]
        driver = _Stepper(engine, followers) if followers else engine
        alarms = [one.alarm(engine) for one in observers]
        end = min(until, *alarms)
        for one in observers:
            one.resume(engine)
        if any(one.is_conditional for one in observers):
            engine.may_pass = partial(_may_pass, observers, stops)
        try:
            self._run_to(end, stops, observers, driver)
            if engine.is_stuck and end <= engine.now < until:
                driver.run(until, stops)  # The engine gives up at its own time, alarm or not.
        finally:
            engine.may_pass = None
            for one in observers:
                one.pause(engine)
        for one, alarm in zip(observers, alarms, strict=True):
            if engine.now >= alarm:
                one.ring(engine)
        return engine.is_at(stops)

    def _run_to(
        self,
        end: int,
        stops: frozenset[int],
        observers: Sequence[Observer],
        driver: "Engine | _Stepper",
    ) -> None:
        engine = self._engine
        advance = driver.run
        while advance(end, self._all_stops(stops, observers)):
            aliases = engine.aliases
            if not stops.isdisjoint(aliases) or engine.now >= end:
                return
            interested = [(one, at) for one in observers for at in aliases if at in one.addresses]
            for one, address in interested:
                one.reached(engine, address)
            advance = driver.run
            if not driver.take_due_interrupt():
                for one, address in interested:
                    one.before(engine, address)
                advance = driver.run_past_stop

    def _all_stops(self, stops: frozenset[int], observers: Sequence[Observer]) -> frozenset[int]:
        """The same object for as long as it can be, since an engine takes long over a new one."""
        parts = [stops, *[one.addresses for one in observers]]
        if parts != self._parts:
            self._parts = parts
            self._union = stops.union(*parts) if any(parts[1:]) else stops
        return self._union


def _may_pass(observers: Sequence[Observer], stops: frozenset[int], engine: Engine) -> bool:
    for location in engine.aliases:
        if location in stops:
            return False
        for one in observers:
            if location in one.addresses and not one.may_pass(engine, location):
                return False
    return True


class _Stepper:
    """Drives an engine a step at a time, and tells the followers of every T-state."""

    def __init__(self, engine: Engine, followers: Sequence[Observer]) -> None:
        self._engine, self._followers = engine, followers

    def run(self, until: int, stops: frozenset[int]) -> bool:
        engine = self._engine
        while engine.now < until and not engine.is_at(stops):
            if engine.now < engine.next_interrupt:
                was_halted = engine.halted
                self._tell(engine.trace(until, stops), was_halted)
            elif engine.is_stuck:
                self._take_one_step(partial(engine.run, until, stops))
                break
            elif not self.take_due_interrupt():
                self._take_one_step(engine.run_instruction)
        return engine.is_at(stops)

    def take_due_interrupt(self) -> bool:
        engine = self._engine
        address, start = engine.pc, engine.now
        is_taken = engine.take_due_interrupt()
        for one in self._followers if is_taken else ():
            one.interrupted(engine, address, engine.now - start)
        return is_taken

    def run_past_stop(self, until: int, stops: frozenset[int]) -> bool:
        self._take_one_step(self._engine.run_instruction)
        return self.run(until, stops)

    def _take_one_step(self, step: Callable[[], object]) -> None:
        engine = self._engine
        pc, sp, start, was_halted = engine.pc, engine.sp, engine.now, engine.halted
        step()
        self._tell(Steps((pc, engine.pc), (sp, engine.sp), (start, engine.now)), was_halted)

    def _tell(self, steps: Steps, was_halted: bool) -> None:
        for one in self._followers:
            one.stepped(self._engine, steps, was_halted)


class Ticker(Observer):
    """Reports the time now and then, for a progress bar."""

    def __init__(self, tick: Callable[[int], None]) -> None:
        self._tick = tick

    def alarm(self, engine: Engine) -> int:
        return (engine.now // _TICK + 1) * _TICK

    def ring(self, engine: Engine) -> None:
        self._tick(engine.now)


class HitCounter(Observer):
    """Counts how often the instructions at some addresses are executed."""

    def __init__(self, addresses: Iterable[int]) -> None:
        self.addresses = frozenset(addresses)
        self.hits: Counter[int] = Counter()
        self.tstates: Counter[int] = Counter()
        """For each address, the time from each of its hits to the next hit of any."""
        self._latest: tuple[int, int] | None = None

    def before(self, engine: Engine, address: int) -> None:
        self.hits[address] += 1
        if self._latest and self._latest[1] <= engine.now:
            self.tstates[self._latest[0]] += engine.now - self._latest[1]
        self._latest = address, engine.now
