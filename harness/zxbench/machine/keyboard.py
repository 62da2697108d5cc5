"""The forty keys, and a typist who presses them one after another."""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache

from zxbench.errors import InputError

Chord = frozenset[str]
NO_KEYS: Chord = frozenset()

CAPS, SYMBOL, ENTER = "caps", "symbol", "\n"
# One half-row for each of the port's high address lines, from bit 0 outward.
_HALF_ROWS = (
    (CAPS, *"zxcv"),
    tuple("asdfg"),
    tuple("qwert"),
    tuple("12345"),
    tuple("09876"),
    tuple("poiuy"),
    (ENTER, *"lkjh"),
    (" ", SYMBOL, *"mnb"),
)
_ALL_UP, _FLOATING = 0xBF, 0xFF
_SYMBOLS = dict(zip("!@#$%&'()_<>;\"↑^-+=:£?/*,.", "1234567890rtophhjklzxcvbnm", strict=True))
_WITH_CAPS = {"delete": "0", "edit": "1", "left": "5", "down": "6", "up": "7", "right": "8"}
_CHORDS: dict[str, Chord] = {
    **{key: frozenset([key]) for row in _HALF_ROWS for key in row},
    **{key.upper(): frozenset([CAPS, key]) for key in "abcdefghijklmnopqrstuvwxyz"},
    **{symbol: frozenset([SYMBOL, key]) for symbol, key in _SYMBOLS.items()},
    **{name: frozenset([CAPS, key]) for name, key in _WITH_CAPS.items()},
    "enter": frozenset([ENTER]),
    "space": frozenset([" "]),
    "break": frozenset([CAPS, " "]),
    "extend": frozenset([CAPS, SYMBOL]),
}
_PAUSE = "pause"
_STROKE = re.compile(r"\{([^{}]+)\}|(.)", re.DOTALL)

_HELD_FRAMES = 4
_RELEASED_FRAMES = 5
"""The ROM takes the same key again only after four."""
_PAUSE_FRAMES = 50
_PATIENCE_FRAMES = 500


def chord(name: str) -> Chord:
    """The keys for a character, a key's name, or several joined by `+`: `A`, `symbol+e`."""
    if name in _CHORDS:
        return _CHORDS[name]
    parts = name.lower().split("+")
    if not all(part in _CHORDS for part in parts):
        names = ", ".join(f"{{{key}}}" for key in _CHORDS if len(key) > 1)
        raise InputError(f"no key types {name!r}; the named keys are {names} and {{{_PAUSE}}}")
    return frozenset().union(*(_CHORDS[part] for part in parts))


@lru_cache(maxsize=128)
def port_values(pressed: Chord) -> bytes:
    """What each port reads while these keys are down."""
    rows = [sum(1 << bit for bit, key in enumerate(row) if key in pressed) for row in _HALF_ROWS]
    pages = []
    for lines in range(256):
        value = _ALL_UP
        for line, row in enumerate(rows):
            if not lines >> line & 1:
                value &= ~row
        pages.append(bytes([value, _FLOATING]) * 128)
    return b"".join(pages)


class Typist:
    """Says which keys are down in each frame, until all that it was given is typed."""

    def __init__(self) -> None:
        self.script: deque[Chord | None] = deque()
        """One entry a frame. None is a frame of waiting for the program to listen."""

    def add(self, text: str) -> None:
        self.script.extend(list(_frames(text)))

    @property
    def is_waiting(self) -> bool:
        return self.script[0] is None

    def stop_waiting(self) -> None:
        while self.is_waiting:
            self.script.popleft()

    def next_frame(self) -> Chord:
        return self.script.popleft() or NO_KEYS


def _frames(text: str) -> Iterator[Chord | None]:
    for name, character in _STROKE.findall(text):
        if name.lower() == _PAUSE:
            yield from [NO_KEYS] * _PAUSE_FRAMES
            continue
        keys = chord(name or character)
        if keys != _CHORDS["break"]:
            yield from [None] * _PATIENCE_FRAMES
        yield from [keys] * _HELD_FRAMES
        yield from [NO_KEYS] * _RELEASED_FRAMES
