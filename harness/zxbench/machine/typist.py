"""Presses keys one after another while a program runs."""

import re
from collections import deque
from collections.abc import Callable, Iterator

from zxbench.machine import rom
from zxbench.machine.engine import ROM_SIZE, Engine
from zxbench.machine.keyboard import NO_KEYS, PAUSE, Chord, chord, port_values

Execute = Callable[[int, frozenset[int]], bool]
"""Does what `Engine.run` does."""
Frame = Chord | None
"""The keys that are down for a frame, or None for one of waiting for the program to listen."""
Typing = tuple[Chord, tuple[Frame, ...]]
"""The keys that are down, and the frames to come."""
IDLE: Typing = (NO_KEYS, ())

_STROKE = re.compile(r"\{([^{}]+)\}|(.)", re.DOTALL)
_LISTENERS = frozenset([rom.KEY_WAIT, rom.INKEY])
_HELD_FRAMES = 4
_RELEASED_FRAMES = 5
"""The ROM takes the same key again only after four."""
_PAUSE_FRAMES = 50
_PATIENCE_FRAMES = 500


class Typist:
    def __init__(self, engine: Engine) -> None:
        self.script: deque[Frame] = deque()
        self._engine, self._down = engine, NO_KEYS

    def state(self) -> Typing:
        return self._down, tuple(self.script)

    def restore(self, state: Typing) -> None:
        self.press(state[0])
        self.script = deque(state[1])

    def add(self, text: str) -> None:
        self.script.extend(list(_frames(text)))  # A bad key name must add nothing.

    def press(self, keys: Chord) -> None:
        self._down = keys
        self._engine.set_ports(port_values(keys))

    def run(self, execute: Execute, until: int, stops: frozenset[int]) -> bool:
        """Run for at most a frame. BASIC drops keys while it is busy, so each waits its turn."""
        engine, script = self._engine, self.script
        stops -= {rom.KEY_WAIT}
        next_frame = engine.now - engine.now % engine.frame + engine.frame
        listeners = _LISTENERS if script[0] is None else frozenset()
        at_stop = execute(min(until, next_frame), stops | listeners)
        is_pausing = engine.halted and engine.pc != rom.REPORT
        if engine.pc in listeners or engine.pc >= ROM_SIZE or is_pausing:
            while script[0] is None:
                script.popleft()
        if engine.now >= next_frame:
            self.press(script.popleft() or NO_KEYS)
        return at_stop and engine.pc in stops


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
