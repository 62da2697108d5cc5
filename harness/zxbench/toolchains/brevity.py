"""Keeps a build's messages few and short enough to read."""

from collections.abc import Sequence

MAX_WARNINGS = 50
MAX_LENGTH = 400


def shortened(text: str) -> str:
    """A long message without its middle, since it starts with the cause and ends with advice."""
    kept = (MAX_LENGTH - len(" ... ")) // 2
    return text if len(text) <= MAX_LENGTH else f"{text[:kept]} ... {text[-kept:]}"


def first_warnings(warnings: Sequence[str], source: str) -> tuple[str, ...]:
    if len(warnings) <= MAX_WARNINGS:
        return tuple(warnings)
    rest = f"{source}: only the first {MAX_WARNINGS} of {len(warnings):,} warnings are shown"
    return (*warnings[:MAX_WARNINGS], rest)
