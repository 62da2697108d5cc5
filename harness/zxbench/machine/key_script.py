"""Presses, holds and releases keys while a program runs."""

import re
from collections import deque
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.machine import rom
from zxbench.machine.engine import ROM_SIZE, Engine
from zxbench.machine.keyboard import NO_KEYS, PAUSE, Chord, chord, port_values
from zxbench.machine.observers import Observer

_STROKE = re.compile(r"\{([^{}]+)\}|(.)", re.DOTALL)
_LISTENERS = rom.KEY_WAITS | {rom.INKEY}
_HELD_FRAMES = 4
_RELEASED_FRAMES = 5
"""The ROM takes the same key again only after four."""
_PAUSE_FRAMES = 50
_PATIENCE_FRAMES = 500
_WAIT = re.compile(r"[0-9]{1,7}")


class Step(NamedTuple):
    """Some frames during which the same keys are down."""

    keys: Chord
    frames: int
    awaits_listener: bool = False
    """The step ends early once the program is listening."""


class Typist(Observer):
    """BASIC drops keys while it is busy, so each typed key waits until the program is listening."""

    def __init__(self) -> None:
        self.script: deque[Step] = deque()

    def add(self, text: str) -> None:
        self.script.extend(key_script(text))

    def resume(self, engine: Engine) -> None:
        self.addresses = _LISTENERS if self.script[0].awaits_listener else frozenset()

    def reached(self, engine: Engine, address: int) -> None:
        self._stop_waiting()

    def alarm(self, engine: Engine) -> int:
        return engine.now - engine.now % engine.frame + engine.frame

    def ring(self, engine: Engine) -> None:
        is_pausing = engine.halted and engine.location not in rom.REPORT_HALTS
        if engine.location in _LISTENERS or is_own_code(engine, engine.pc) or is_pausing:
            self._stop_waiting()
        keys, frames, awaits_listener = self.script.popleft()
        if frames > 1:
            self.script.appendleft(Step(keys, frames - 1, awaits_listener))
        engine.ports.keys = port_values(keys)

    def _stop_waiting(self) -> None:
        self.addresses = frozenset()
        if self.script[0].awaits_listener:
            self.script.popleft()


def is_own_code(engine: Engine, address: int) -> bool:
    """As opposed to the ROM's, of which a 128K keeps a little in RAM."""
    return address >= ROM_SIZE and not (engine.has_paging and address in rom.PAGING_ROUTINES)


def key_script(text: str) -> list[Step]:
    """The steps for a text such as `1{wait 50}{hold p}{wait 20}{release p}`."""
    hands = _Hands()
    for name, character in _STROKE.findall(text):
        match name.lower().split():
            case ["hold", *names]:
                hands.hold(_chords(name, names))
            case ["release"]:
                hands.release(list(hands.held))
            case ["release", *names]:
                hands.release(_chords(name, names))
            case ["wait", *frames]:
                hands.wait(_frames(name, " ".join(frames)))
            case _ if name.lower() == PAUSE:
                hands.wait(_PAUSE_FRAMES)
            case _:
                hands.type(chord(name or character))
    return hands.finish()


class _Hands:
    """Writes the steps, and remembers what is being held."""

    def __init__(self) -> None:
        self.held: set[Chord] = set()
        """By chord, since two of them may share a shift key."""
        self._steps: list[Step] = []
        self._is_changed = False

    def hold(self, chords: list[Chord]) -> None:
        self.held.update(chords)
        self._is_changed = True

    def release(self, chords: list[Chord]) -> None:
        last = self._steps[-1].keys if self._steps else NO_KEYS
        if any(keys in self.held and not keys <= last for keys in chords):
            self.wait(1)  # Or else the key would never have been down.
        for keys in chords:
            is_whole_chord = keys in self.held
            self.held = self.held - {keys} if is_whole_chord else {one - keys for one in self.held}
        self._is_changed = True

    def wait(self, frames: int) -> None:
        if frames:
            self._steps.append(Step(NO_KEYS.union(*self.held), frames))
            self._is_changed = False

    def type(self, keys: Chord) -> None:
        held = NO_KEYS.union(*self.held)
        if keys != chord("break"):
            self._steps.append(Step(held, _PATIENCE_FRAMES, awaits_listener=True))
        self._steps.append(Step(held | keys, _HELD_FRAMES))
        self.wait(_RELEASED_FRAMES)

    def finish(self) -> list[Step]:
        """The keys of the last step stay down after it."""
        if self._is_changed:
            self.wait(1)
        return self._steps


def _chords(stroke: str, names: list[str]) -> list[Chord]:
    if not names:
        raise InputError(f"{{{stroke}}} names no key; write it like {{hold p}} or {{hold space}}")
    return list(map(chord, names))


def _frames(stroke: str, number: str) -> int:
    if not _WAIT.fullmatch(number):
        raise InputError(
            f"{{{stroke:.40}}} needs a number of frames below ten million, as in {{wait 50}}"
        )
    return int(number)
