"""Words that several reports share."""

import re

# What XML forbids, and what would drive a terminal.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


def plural(count: int, noun: str) -> str:
    ending = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{'' if count == 1 else ending}"


def contention(is_modelled: bool | None) -> str:
    return f"contention {'' if is_modelled else 'not '}modelled"
