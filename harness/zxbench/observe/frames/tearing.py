"""Finds the passes whose drawing the beam caught half done.

Each stretch of the run that crosses the picture is gone over again, a line at a time.
"""

from typing import NamedTuple

import numpy as np

from zxbench.machine import Spectrum, ula
from zxbench.machine.beam import OFFSETS, Bytes, Raster, colours
from zxbench.machine.engine import Engine
from zxbench.machine.observers import Observer


class _Boundary(NamedTuple):
    """The start of a pass."""

    time: int
    picture: Bytes


class TearFinder(Observer):
    def __init__(self, spectrum: Spectrum) -> None:
        self.torn: dict[int, int] = {}
        """For each pass that tears, the time at the top of its first torn frame."""
        self._spectrum, self._engine = spectrum, spectrum.engine
        self._boundaries: dict[int, _Boundary] = {}
        self._raster: Raster | None = None
        self._unjudged: list[tuple[int, Bytes]] = []
        self._state, self._since = self._engine.save(), self._engine.now

    def resume(self, engine: Engine) -> None:
        # The keys may change there, which a stretch must not hide.
        self.addresses = frozenset(step.place for step in self._spectrum.script if step.place)
        self._state, self._since = engine.save(), engine.now

    def before(self, engine: Engine, address: int) -> None:
        self._catch_up()

    def pause(self, engine: Engine) -> None:
        self._catch_up()

    def begin_pass(self, index: int) -> None:
        self._catch_up()
        if index == 0:  # All before it was start-up.
            self.torn, self._boundaries, self._unjudged, self._raster = {}, {}, [], None
        self._boundaries[index] = _Boundary(self._engine.now, screen_picture(self._engine))
        for top, shown in self._unjudged:
            self._judge(top, shown)
        self._unjudged = []
        oldest = self._engine.now - self._engine.frame
        for earlier in list(self._boundaries)[:-1]:
            if self._boundaries[earlier + 1].time < oldest:
                del self._boundaries[earlier]

    def _catch_up(self) -> None:
        engine, now, picture = self._engine, self._engine.now, ula.picture_times(self._engine.model)
        top = self._since - self._since % engine.frame
        if self._boundaries and now > top + picture.start - engine.model.line:
            if self._since < top + picture.start and not self._raster:
                self._raster = Raster(engine, top)
            if raster := self._raster:
                keys = engine.ports.pressed
                with engine.looking_back(self._state):
                    engine.ports.pressed = keys
                    raster.draw(now)
                if raster.is_complete:
                    self._unjudged.append((raster.top, raster.shown()))
                    self._raster = None
        self._state, self._since = engine.save(), now

    def _judge(self, top: int, shown: Bytes) -> None:
        """A frame may be drawn during several passes, and is whole if it shows the start of any."""
        line, first = self._engine.model.line, top + self._engine.model.first_pixel
        suspects = []
        for index, (start, before) in list(self._boundaries.items())[:-1]:
            end, after = self._boundaries[index + 1]
            lines = slice(max((start - first) // line, 0), max(-((first - end) // line), 0))
            if not len(shown[lines]):
                continue
            if _look_alike(shown, before) or _look_alike(shown, after):
                return
            is_caught = not any(_look_alike(shown[lines], one[lines]) for one in (before, after))
            suspects.append((not is_caught, _look_alike(before, after), index))
        if suspects:
            self.torn.setdefault(min(suspects)[-1], top)


def screen_picture(engine: Engine) -> Bytes:
    """What the beam would show if nothing changed."""
    picture: Bytes = np.frombuffer(engine.displayed_screen(), np.uint8)[OFFSETS]
    return picture


def _look_alike(one: Bytes, other: Bytes) -> bool:
    return np.array_equal(one, other) or np.array_equal(colours(one), colours(other))
