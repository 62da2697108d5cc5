"""Numbers as people type them."""

import re

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?:(?:0x|[$#&])(?P<prefixed>[0-9a-f]{1,32})|(?P<suffixed>[0-9][0-9a-f]{0,32})h"
    r"|(?:0b|%)(?P<binary>[01]{1,64})|(?P<decimal>[0-9]{1,32}))"
)
_BASES = {"prefixed": 16, "suffixed": 16, "binary": 2, "decimal": 10}


def whole_number(text: str) -> int | None:
    """The value of `255`, `0xFF`, `$FF`, `#FF`, `0FFh`, `%1111` or `1_000`; otherwise None."""
    found = _NUMBER.fullmatch(text.strip().lower().replace("_", ""))
    if found is None or found.lastgroup is None:
        return None
    return int(found["sign"] + found[found.lastgroup], _BASES[found.lastgroup])
