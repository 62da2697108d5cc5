"""Chains: tiles combined strictly left to right, under loose arithmetic.

Loose arithmetic allows zero and negative results, and its division truncates toward zero.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compte.rules import OPERATORS, Game

__all__ = ["Chain", "all_chains"]


class Chain(NamedTuple):
    """An expression, and whether each of its steps also keeps the real rules."""

    text: str
    keeps_rules: bool


class _Level(NamedTuple):
    """The chains of one length: a row for each order of tiles, a column for each of operators."""

    orders: list[tuple[int, ...]]
    values: NDArray[np.int64]
    keeps_rules: NDArray[np.bool_]


def all_chains(game: Game) -> list[Chain]:
    """Every distinct chain that ends exactly on the target, those with the fewest tiles first."""
    chains: list[Chain] = []
    for level in _levels(game.tiles):
        rows, columns = np.nonzero(level.values == game.target)
        keeps_rules = level.keeps_rules[rows, columns].tolist()
        templates = _templates(len(level.orders[0]) - 1)
        chains += [
            Chain(templates[column] % level.orders[row], keeps)
            for row, column, keeps in zip(rows.tolist(), columns.tolist(), keeps_rules, strict=True)
        ]
    return chains


def _levels(tiles: tuple[int, ...]) -> Iterator[_Level]:
    orders = _orders(tiles, 1)
    level = _Level(orders, np.array(orders, dtype=np.int64), np.ones((len(orders), 1), dtype=bool))
    yield level
    for length in range(2, len(tiles) + 1):
        level = _extend(level, _orders(tiles, length))
        yield level


def _orders(tiles: tuple[int, ...], length: int) -> list[tuple[int, ...]]:
    return sorted(set(permutations(tiles, length)))


def _extend(level: _Level, orders: list[tuple[int, ...]]) -> _Level:
    """Apply each operator, in the order of OPERATORS, with the last tile of each longer order."""
    row_of = {order: row for row, order in enumerate(level.orders)}
    rows = [row_of[order[:-1]] for order in orders]
    a, kept = level.values[rows], level.keeps_rules[rows]
    b = np.array([order[-1:] for order in orders], dtype=np.int64)
    quotient = np.sign(a) * (abs(a) // b)
    values = np.stack([a + b, a - b, a * b, quotient], axis=-1)
    keeps_rules = np.stack([kept, kept & (a > b), kept, kept & (quotient * b == a)], axis=-1)
    return _Level(orders, values.reshape(len(orders), -1), keeps_rules.reshape(len(orders), -1))


@cache
def _templates(steps: int) -> list[str]:
    """The text of each column, with a %d for each tile."""
    return [_template(operators) for operators in product(OPERATORS, repeat=steps)]


def _template(operators: tuple[str, ...]) -> str:
    text, is_sum = "%d", False
    for operator in operators:
        if is_sum and operator in "*/":
            text = f"({text})"
        text, is_sum = f"{text} {operator} %d", operator in "+-"
    return text
