"""The forty keys and the joystick: their names, and what the ports read while they are down."""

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
_ALL_UP = 0xBF
JOYSTICK = ("joy-right", "joy-left", "joy-down", "joy-up", "fire")
"""From bit 0 outward."""
_SYMBOLS = dict(zip("!@#$%&'()_<>;\"↑^-+=:£?/*,.", "1234567890rtophhjklzxcvbnm", strict=True))
_WITH_CAPS = {"delete": "0", "edit": "1", "left": "5", "down": "6", "up": "7", "right": "8"}
_CHORDS: dict[str, Chord] = {
    **{key: frozenset([key]) for row in _HALF_ROWS for key in row},
    **{key.upper(): frozenset([CAPS, key]) for key in "abcdefghijklmnopqrstuvwxyz"},
    **{symbol: frozenset([SYMBOL, key]) for symbol, key in _SYMBOLS.items()},
    **{name: frozenset([CAPS, key]) for name, key in _WITH_CAPS.items()},
    **{name: frozenset([name]) for name in JOYSTICK},
    "enter": frozenset([ENTER]),
    "space": frozenset([" "]),
    "break": frozenset([CAPS, " "]),
    "extend": frozenset([CAPS, SYMBOL]),
}
PAUSE = "pause"


def chord(name: str) -> Chord:
    """The keys for a character, a key's name, or several joined by `+`: `A`, `symbol+e`."""
    if name in _CHORDS:
        return _CHORDS[name]
    parts = name.lower().removeprefix("{").removesuffix("}").split("+")
    if not all(part in _CHORDS for part in parts):
        names = ", ".join(f"{{{key}}}" for key in _CHORDS if len(key) > 1)
        raise InputError(
            f"no key types {name!r}; the named keys are {names} and {{{PAUSE}}}, "
            "and a script may also use {hold KEY}, {release KEY}, {wait FRAMES}, {passes N} "
            "and {until LABEL}"
        )
    return frozenset().union(*(_CHORDS[part] for part in parts))


@lru_cache(maxsize=128)
def joystick_value(pressed: Chord) -> int:
    return sum(1 << bit for bit, name in enumerate(JOYSTICK) if name in pressed)


@lru_cache(maxsize=128)
def port_values(pressed: Chord) -> bytes:
    """What each of the ULA's ports reads while these keys are down."""
    rows = [sum(1 << bit for bit, key in enumerate(row) if key in pressed) for row in _HALF_ROWS]
    pages = []
    for lines in range(256):
        value = _ALL_UP
        for line, row in enumerate(rows):
            if not lines >> line & 1:
                value &= ~row
        pages.append(bytes([value]) * 256)
    return b"".join(pages)
