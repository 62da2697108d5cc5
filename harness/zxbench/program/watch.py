"""Calls a test's functions as a routine passes the labels that they watch."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from zxbench.errors import InputError
from zxbench.machine import Registers, Spectrum
from zxbench.machine.engine import Engine
from zxbench.machine.observers import Observer
from zxbench.machine.spectrum import Place, Places


class WatchHit(Registers):
    """The registers just before a watched instruction."""

    tstates: int
    """The time since the call began."""
    label: Place
    """Which of the watched labels this is, as it was given."""


_Function = Callable[[WatchHit], object]
Watch = tuple[Places, _Function] | Sequence[tuple[Places, _Function]]
"""Places, and what to call each time that an instruction there is about to run. Or several."""


class Watcher(Observer):
    def __init__(self, spectrum: Spectrum, watch: Watch, phase: int) -> None:
        self._phase = phase
        self._watches: dict[int, list[tuple[Place, _Function]]] = {}
        for places, function in _pairs(watch):
            is_one = isinstance(places, str) or not isinstance(places, Iterable)
            for place in [places] if is_one else places:
                (location,) = spectrum.locations([place])
                self._watches.setdefault(location, []).append((place, function))
        self.addresses = frozenset(self._watches)

    def before(self, engine: Engine, address: int) -> None:
        for place, function in self._watches[address]:
            hit = tuple.__new__(WatchHit, engine.registers())
            hit.tstates, hit.label = engine.now - self._phase, place
            function(hit)


def _pairs(watch: Any) -> Sequence[Any]:
    pairs = [watch] if _is_pair(watch) else watch
    if not isinstance(pairs, tuple | list) or not all(map(_is_pair, pairs)):
        raise InputError(f"watch takes a (label, function) pair, or a list of them, not {watch!r}")
    return pairs


def _is_pair(watch: Any) -> bool:
    return isinstance(watch, tuple | list) and len(watch) == 2 and callable(watch[1])
