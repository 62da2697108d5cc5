"""Turns a value that was found, and its links, into steps.

The Z80's twins are publish.asm and explain.asm. The lists hold values only, so the steps that
make a value are searched for again.
"""

from collections.abc import Iterator

from compte.fast._sets import Sets, subsets, tiles_of
from compte.fast._undo import Links
from compte.rules import Answer, Step, combine

# An operator that goes back from a value, then the one that leads to the value: if it is
# not below the operand, and if it is.
INVERSES = (("-", "+", "-"), ("+", "-", "-"), ("/", "*", "/"), ("*", "/", "/"))


def publish(sets: Sets, maker: int, value: int, links: Links) -> Answer:
    """The maker's own steps, and then those of each link, from the innermost out."""
    steps = _explain(sets, maker, value)
    for operation, operand, part in links:
        step = _step(value, operation.operator, operand)
        assert step
        steps += [*_explain(sets, part, operand), step]
        value = step.result
    return Answer(value, tuple(steps))


def _explain(sets: Sets, tile_set: int, value: int) -> list[Step]:
    """The steps by which a tile, a pair, a triple or two pairs make one of their values."""
    if tile_set.bit_count() == 1:
        return []
    return next(
        [*_explain(sets, tile_set ^ part, other), *_explain(sets, part, operand), step]
        for part in (subsets(tile_set, 2) if tile_set.bit_count() == 4 else tiles_of(tile_set))
        for operand in sets.values(part)
        for other, step in _ways_back(value, operand)
        if other in sets.values(tile_set ^ part)
    )


def _ways_back(value: int, operand: int) -> Iterator[tuple[int, Step]]:
    """Each number that makes the value with the operand, and the step that does it."""
    for inverse, from_above, from_below in INVERSES:
        if back := _step(value, inverse, operand):
            other, operator = back.result, from_above if value >= operand else from_below
            yield other, Step(max(other, operand), operator, min(other, operand), value)


def _step(one: int, operator: str, other: int) -> Step | None:
    """The step with the larger number first, if it is legal."""
    a, b = max(one, other), min(one, other)
    result = combine(a, operator, b)
    return Step(a, operator, b, result) if result else None
