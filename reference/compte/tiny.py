"""A model of the `tiny` solver: the same questions in the same order as the Z80 and BASIC."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from math import prod
from typing import NamedTuple

from compte.model import Search, Settings, settle, switch
from compte.rules import TARGETS, Answer, Game, Step, combine

OPTIONS = (
    switch("reach", "ask the rest only for values within the bounds that its tiles set"),
    switch("twins", "of equal tiles, try only the first"),
    switch("ones", "a part of 1 neither multiplies nor divides"),
    switch("halves", "of two halves, the rest has the largest tile"),
    switch("kinds", "a sum is not a term, and a product is not a factor"),
    switch("runs", "undo a run of like steps in one order"),
)

LARGEST = 2**24 - 1
"""The Z80's numbers have 24 bits."""
OPERATORS = "*+-/"

Tiles = tuple[int, ...]
"""Largest first."""


class Way(Enum):
    """The ways in which a last step can join the part and the rest, in the order they are tried."""

    ADDING = "rest + part"
    SUBTRACTING = "rest - part"
    MULTIPLYING = "rest * part"
    DIVIDING = "rest / part"
    SUBTRACTING_FROM = "part - rest"
    DIVIDING_INTO = "part / rest"

    @property
    def operator(self) -> str:
        return self.value.split()[1]


TERMS = {Way.ADDING, Way.SUBTRACTING, Way.SUBTRACTING_FROM}
FACTORS = {Way.MULTIPLYING, Way.DIVIDING, Way.DIVIDING_INTO}


class Part(NamedTuple):
    """Up to three tiles, joined from left to right."""

    value: int
    steps: tuple[Step, ...] = ()

    @property
    def size(self) -> int:
        return len(self.steps) + 1


@dataclass
class Node:
    """A question: can `size` of these tiles make a value from `low` to `high`?"""

    tiles: Tiles
    size: int
    low: int
    high: int
    trail: tuple[tuple[Part, Way], ...] = ()
    """The steps that were undone on the way here from the root."""


class _ReachedError(Exception):
    """The target itself has been made, which ends the search from any depth."""


def search(game: Game, settings: Settings | None = None) -> Search:
    """Work backward from the target: with one tile, then with two, and so on."""
    return _Tiny(game, settle(OPTIONS, settings)).run()


class _Tiny:
    def __init__(self, game: Game, settings: Settings) -> None:
        self.game = game
        self.on = {name for name, value in settings.items() if value == "on"}
        self.best_gap = TARGETS[-1]
        self.improvements: list[Answer] = []
        self.operations = 0

    def forbidden(self, node: Node, part: Part) -> set[Way]:
        """The prune rules: the ways of joining this part that are not worth undoing."""
        ways: set[Way] = set()
        if "ones" in self.on and part.value == 1:
            ways |= FACTORS
        if "kinds" in self.on and part.steps:
            ways |= TERMS if part.steps[-1].operator in "+-" else {Way.MULTIPLYING, Way.DIVIDING}
        if "runs" in self.on and node.trail:
            last_part, last_way = node.trail[-1]
            if part.size == 1 and (last_part.size > 1 or part.value > last_part.value):
                ways |= TERMS if last_way in TERMS else {last_way}
            if last_way in (Way.MULTIPLYING, Way.DIVIDING_INTO):
                ways |= {Way.DIVIDING, Way.DIVIDING_INTO}
        # A new rule goes here.
        return ways

    def run(self) -> Search:
        tiles = tuple(sorted(self.game.tiles, reverse=True))
        with suppress(_ReachedError):
            for tile in tiles:
                self.consider(Part(tile), ())
            for size in range(2, len(tiles) + 1):
                self.answer(Node(tiles, size, *self.aim()))
        return Search(tuple(self.improvements), self.operations)

    def aim(self) -> tuple[int, int]:
        """The window of the values that are nearer to the target than the best answer."""
        widest = self.best_gap - 1
        return max(self.game.target - widest, 1), self.game.target + widest

    def answer(self, node: Node) -> None:
        if node.size == 2:
            for pair, _ in self.parts(node.tiles, 2):
                if node.low <= pair.value <= node.high:
                    self.consider(pair, node.trail)
            return
        for size in range(1, node.size // 2 + 1):
            kept = int("halves" in self.on and 2 * size == node.size)
            for part, left in self.parts(node.tiles[kept:], size):
                if not node.trail:
                    node.low, node.high = self.aim()
                self.undo_each(node, part, node.tiles[:kept] + left)

    def undo_each(self, node: Node, part: Part, rest: Tiles) -> None:
        """Ask the rest a question for each way of joining the part that the rules allow."""
        forbidden, size = self.forbidden(node, part), node.size - part.size
        for way in Way:
            if way in forbidden:
                continue
            low, high = _undo(way, node.low, node.high, part.value)
            if "reach" in self.on:
                bound, second_bound = _bounds(rest, size)
                if low > bound:
                    continue
                if low > second_bound:
                    low = bound
            if low > high:
                continue
            self.operations += 1
            self.answer(Node(rest, size, low, high, (*node.trail, (part, way))))

    def parts(
        self, tiles: Tiles, size: int, start: Part | None = None
    ) -> Iterator[tuple[Part, Tiles]]:
        """Each part that `size` more tiles make of `start`, with the tiles that it leaves."""
        for index, tile in enumerate(tiles):
            if "twins" in self.on and tile in tiles[:index]:
                continue
            rest = tiles[:index] + tiles[index + 1 :]
            for part in _joined(start, tile):
                if size == 1:
                    yield part, rest
                else:
                    yield from self.parts(rest, size - 1, part)

    def consider(self, last: Part, trail: tuple[tuple[Part, Way], ...]) -> None:
        """Play the expression forward, and keep it if it is the nearest yet."""
        value = last.value
        steps = [step for part, _ in trail for step in part.steps] + list(last.steps)
        for part, way in reversed(trail):
            step = _step(value, way.operator, part.value)
            if step is None:  # A window lets through values that do not divide.
                return
            steps.append(step)
            value = step.result
        if self.game.gap(value) < self.best_gap:
            self.best_gap = self.game.gap(value)
            self.improvements.append(Answer(value, tuple(steps)))
            if value == self.game.target:
                raise _ReachedError


def _joined(part: Part | None, tile: int) -> Iterator[Part]:
    """The part with one more tile. A pair is made once, with its larger tile first."""
    if part is None:
        yield Part(tile)
    elif part.steps or part.value >= tile:
        for operator in OPERATORS:
            if step := _step(part.value, operator, tile):
                yield Part(step.result, (*part.steps, step))


def _step(one: int, operator: str, other: int) -> Step | None:
    """The step with the larger operand first, unless it is illegal."""
    a, b = max(one, other), min(one, other)
    result = combine(a, operator, b)
    return Step(a, operator, b, result) if result else None


def _undo(way: Way, low: int, high: int, part: int) -> tuple[int, int]:
    """The window that the rest must be in, for the step to land from `low` to `high`."""
    match way:
        case Way.ADDING:
            low, high = low - part, high - part
        case Way.SUBTRACTING:
            low, high = low + part, high + part
        case Way.MULTIPLYING:
            low, high = -(-low // part), high // part
        case Way.DIVIDING:
            low, high = low * part, high * part
        case Way.SUBTRACTING_FROM:
            low, high = part - high, part - low
        case Way.DIVIDING_INTO:
            low, high = -(-part // high), part // low
    return min(max(low, 1), LARGEST), min(high, LARGEST)


def _bounds(tiles: Tiles, size: int) -> tuple[int, int]:
    """`size` of these tiles make at most the first bound, and no other value above the second."""
    *larger, smallest = tiles[0], *(max(tile, 2) for tile in tiles[1:size])
    bound = prod(larger) * smallest
    second_bound = bound if len(tiles) > size else prod(larger) * 2
    return min(bound, LARGEST), min(second_bound, LARGEST)
