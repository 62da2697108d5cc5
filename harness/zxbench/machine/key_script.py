"""Presses, holds and releases keys while a program runs."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from zxbench.errors import InputError
from zxbench.machine import rom
from zxbench.machine.engine import ROM_SIZE, Engine
from zxbench.machine.keyboard import NO_KEYS, PAUSE, Chord, chord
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
    """Some time during which the same keys are down."""

    keys: Chord
    length: int
    """In frames. With a `place`, the arrivals there to let pass before the one that ends it."""
    awaits_listener: bool = False
    """The step ends early once the program is listening."""
    place: int | None = None
    label: str | None = None
    """What `{until}` called the place."""
    has_begun: bool = False


class Typist(Observer):
    """BASIC drops keys while it is busy, so each typed key waits until the program is listening.

    Keys change at the top of a frame, or else at the arrival that a step was waiting for.
    """

    def __init__(self) -> None:
        self.script: deque[Step] = deque()

    def add(self, steps: Sequence[Step], engine: Engine) -> None:
        is_first = not self.script
        self.script.extend(steps)
        if is_first and steps and steps[0].place is not None:
            self._begin(engine)

    def resume(self, engine: Engine) -> None:
        step = self.script[0]
        if step.place is not None and step.has_begun:
            self.addresses = frozenset([step.place])
        else:
            self.addresses = _LISTENERS if step.awaits_listener else frozenset()

    def reached(self, engine: Engine, address: int) -> None:
        self._stop_waiting()

    def before(self, engine: Engine, address: int) -> None:
        script = self.script
        if script[0].place != address:
            return
        while script[0].length == 0:
            script.popleft()
            self._begin(engine)
            # This arrival begins a pass, but a second {until} waits for another.
            if script[0].place not in engine.aliases or script[0].label:
                return
        script[0] = script[0]._replace(length=script[0].length - 1)

    def alarm(self, engine: Engine) -> int:
        return engine.now - engine.now % engine.frame + engine.frame

    def ring(self, engine: Engine) -> None:
        is_pausing = engine.halted and engine.location not in rom.REPORT_HALTS
        if engine.location in _LISTENERS or is_own_code(engine, engine.pc) or is_pausing:
            self._stop_waiting()
        self._begin(engine)
        step = self.script[0]
        if step.place is None:
            self.script[0] = step._replace(length=step.length - 1)
            if step.length == 1:
                self.script.popleft()

    def _begin(self, engine: Engine) -> None:
        self.script[0] = self.script[0]._replace(has_begun=True)
        engine.ports.pressed = self.script[0].keys
        if not self.script[0].awaits_listener:
            self.resume(engine)

    def _stop_waiting(self) -> None:
        if self.script[0].awaits_listener:
            self.addresses = frozenset()
            self.script.popleft()


def is_own_code(engine: Engine, address: int) -> bool:
    """As opposed to the ROM's, of which a 128K keeps a little in RAM."""
    return address >= ROM_SIZE and not (engine.has_paging and address in rom.PAGING_ROUTINES)


def key_script(
    text: str, locate: Callable[[str], int] = lambda _label: 0, loop: int | None = 0
) -> list[Step]:
    """The steps for a text such as `1{wait 50}{hold p}{passes 20}{release p}`.

    With the defaults it only checks how the text is written.
    """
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
                hands.wait(_number(name, frames, "frames", "{wait 50}"))
            case ["passes", *passes]:
                if loop is None:
                    raise InputError(
                        "{passes} counts those of `frames` with a loop label; name one"
                    )
                hands.wait_for(loop, _number(name, passes, "passes", "{passes 20}"))
            case ["until", _]:
                label = name.split()[1]
                hands.wait_for(locate(label), 0, label)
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

    def wait_for(self, place: int, passes: int, label: str | None = None) -> None:
        self._steps.append(Step(NO_KEYS.union(*self.held), passes, place=place, label=label))
        self._is_changed = True  # A step that ends at an arrival needs another to follow it.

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


def _number(stroke: str, words: list[str], unit: str, example: str) -> int:
    if not _WAIT.fullmatch(number := " ".join(words)):
        raise InputError(
            f"{{{stroke:.40}}} needs a number of {unit} below ten million, as in {example}"
        )
    return int(number)
