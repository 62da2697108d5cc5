"""Numbers as people type them."""

import re
from numbers import Real

from zxbench.errors import InputError

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?:(?:0x|[$#&])(?P<prefixed>[0-9a-f]{1,32})|(?P<suffixed>[0-9][0-9a-f]{0,32})h"
    r"|(?:0b|%)(?P<binary>[01]{1,64})|(?P<decimal>[0-9]{1,32}))"
)
_SEPARATOR = re.compile("(?<=[^_])_+")
"""An underscore between digits. With one in front, as in `_1`, the text is a label."""
_BASES = {"prefixed": 16, "suffixed": 16, "binary": 2, "decimal": 10}


def whole_number(text: str) -> int | None:
    """The value of `255`, `0xFF`, `$FF`, `#FF`, `0FFh`, `%1111` or `1_000`; otherwise None."""
    found = _NUMBER.fullmatch(_SEPARATOR.sub("", text.strip().lower()))
    if found is None or found.lastgroup is None:
        return None
    return int(found["sign"] + found[found.lastgroup], _BASES[found.lastgroup])


def checked_whole(what: str, number: object, least: int | None = None) -> int:
    """An argument from Python. 1e6 will do, but not 2.5."""
    if type(number) is not int:
        if not isinstance(number, Real) or number % 1 != 0:
            raise InputError(f"{what} must be a whole number, not {number!r:.40}")
        number = int(float(number))
    if least is not None and number < least:
        raise InputError(f"{what} must be {least} or more, not {number}")
    return number
