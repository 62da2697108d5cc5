"""Presses keys one after another while a program runs."""

import re
from collections import deque
from collections.abc import Iterator

from zxbench.machine import rom
from zxbench.machine.engine import ROM_SIZE, Engine
from zxbench.machine.keyboard import NO_KEYS, PAUSE, Chord, chord, port_values
from zxbench.machine.observers import Observer

Frame = Chord | None
"""The keys that are down for a frame, or None for one of waiting for the program to listen."""

_STROKE = re.compile(r"\{([^{}]+)\}|(.)", re.DOTALL)
_LISTENERS = frozenset([rom.KEY_WAIT, rom.INKEY])
_HELD_FRAMES = 4
_RELEASED_FRAMES = 5
"""The ROM takes the same key again only after four."""
_PAUSE_FRAMES = 50
_PATIENCE_FRAMES = 500


class Typist(Observer):
    """BASIC drops keys while it is busy, so each one waits until the program is listening."""

    def __init__(self) -> None:
        self.script: deque[Frame] = deque()

    def add(self, text: str) -> None:
        self.script.extend(list(_frames(text)))  # A bad key name must add nothing.

    def resume(self, engine: Engine) -> None:
        self.addresses = _LISTENERS if self.script[0] is None else frozenset()

    def reached(self, engine: Engine, address: int) -> None:
        self._stop_waiting()

    def alarm(self, engine: Engine) -> int:
        return engine.now - engine.now % engine.frame + engine.frame

    def ring(self, engine: Engine) -> None:
        is_pausing = engine.halted and engine.pc != rom.REPORT
        if engine.pc in _LISTENERS or engine.pc >= ROM_SIZE or is_pausing:
            self._stop_waiting()
        engine.ports.keys = port_values(self.script.popleft() or NO_KEYS)

    def _stop_waiting(self) -> None:
        self.addresses = frozenset()
        while self.script[0] is None:
            self.script.popleft()


def _frames(text: str) -> Iterator[Frame]:
    for name, character in _STROKE.findall(text):
        if name.lower() == PAUSE:
            yield from [NO_KEYS] * _PAUSE_FRAMES
            continue
        keys = chord(name or character)
        if keys != chord("break"):
            yield from [None] * _PATIENCE_FRAMES
        yield from [keys] * _HELD_FRAMES
        yield from [NO_KEYS] * _RELEASED_FRAMES
