"""What a game, a step and an answer are."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

__all__ = ["TARGETS", "TILE_VALUES", "Answer", "Game", "InvalidGameError", "Step", "combine"]

TILE_COUNTS = range(2, 7)
TILE_VALUES = range(1, 101)
TARGETS = range(1, 1001)
OPERATORS = ("+", "-", "*", "/")


class InvalidGameError(ValueError):
    """Tiles or a target that no solver accepts."""


class Step(NamedTuple):
    """`a operator b = result`."""

    a: int
    operator: str
    b: int
    result: int

    def __str__(self) -> str:
        return f"{self.a} {self.operator} {self.b} = {self.result}"


class Answer(NamedTuple):
    """The value reached and the way there. A bare tile has no steps."""

    value: int
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True, init=False)
class Game:
    """Two to six tiles of 1 to 100, and a target of 1 to 1000."""

    tiles: tuple[int, ...]
    target: int

    def __init__(self, tiles: Iterable[int], target: int) -> None:
        object.__setattr__(self, "tiles", checked_tiles(tiles))
        object.__setattr__(self, "target", _checked("target", target, TARGETS))

    def gap(self, value: int) -> int:
        return abs(value - self.target)

    def __str__(self) -> str:
        return f"{self.target} from {' '.join(map(str, self.tiles))}"


def checked_tiles(tiles: Iterable[int]) -> tuple[int, ...]:
    """The tiles as plain integers, or InvalidGameError."""
    tiles = tuple(tiles)
    if len(tiles) not in TILE_COUNTS:
        raise InvalidGameError(
            f"a game has {TILE_COUNTS[0]} to {TILE_COUNTS[-1]} tiles, not {len(tiles)}"
        )
    return tuple(_checked("tile", tile, TILE_VALUES) for tile in tiles)


def combine(a: int, operator: str, b: int) -> int | None:
    """`a operator b`, or None unless that is a positive whole number."""
    match operator:
        case "+":
            return a + b
        case "*":
            return a * b
        case "-":
            return a - b if a > b else None
        case "/":
            return a // b if a % b == 0 else None
    raise ValueError(f"{operator!r} is not one of {' '.join(OPERATORS)}")


def _checked(what: str, number: int, allowed: range) -> int:
    if type(number) is int and number in allowed:  # A sweep makes millions of games.
        return number
    if not isinstance(number, int | Integral):
        raise InvalidGameError(f"{what} {number!r} is not a whole number")
    if not allowed[0] <= number <= allowed[-1]:
        raise InvalidGameError(f"{what} {number} is outside {allowed[0]} to {allowed[-1]}")
    return int(number)
