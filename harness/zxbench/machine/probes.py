"""Ways to watch a run without changing it or its count."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Protocol

from zxbench.machine.engine import Engine

_TICK = 20_000_000


class Probe(Protocol):
    def run(self, engine: Engine, until: int, stops: frozenset[int]) -> bool:
        """Do what `engine.run` does, taking notes."""


class Ticker:
    """Reports the time now and then, for a progress bar."""

    def __init__(self, tick: Callable[[int], None]) -> None:
        self._tick = tick

    def run(self, engine: Engine, until: int, stops: frozenset[int]) -> bool:
        while not engine.run(min(until, engine.now + _TICK), stops):
            self._tick(engine.now)
            if engine.now >= until or engine.is_stuck:
                return False
        return True


class PassCounter:
    """Counts how often the instructions at some addresses are executed."""

    def __init__(self, addresses: Iterable[int]) -> None:
        self.passes: Counter[int] = Counter()
        self.tstates: Counter[int] = Counter()
        """For each address, the time from its passes to the next pass through any."""
        self._addresses = frozenset(addresses)
        self._latest: tuple[int, int] | None = None

    def run(self, engine: Engine, until: int, stops: frozenset[int]) -> bool:
        all_stops = stops | self._addresses
        while engine.run(until, all_stops):
            address, now = engine.pc, engine.now
            if address in stops:
                return True
            if now >= until:
                break
            if engine.step():
                self.passes[address] += 1
                if self._latest and self._latest[1] <= now:
                    self.tstates[self._latest[0]] += now - self._latest[1]
                self._latest = address, now
        return False
