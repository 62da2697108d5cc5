"""The search: ask sets for windows, split the large ones, and replay what is found."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from compte.fast._sets import Sets, drop_last, make_step, subsets, tiles_of
from compte.fast._undo import AS_ANYTHING, AS_FACTOR, AS_TERM, Operation, Window
from compte.model import Search
from compte.rules import Answer, Game

FIRST_GAP = 1024
LARGEST_LISTED = 3


class _ExactError(Exception):
    """The target is reached, so the search is over."""


class Link(NamedTuple):
    """How a rest joins the part that was split from it, and so on out to the game."""

    operation: Operation
    operand: int
    part: int
    parent: "Link | None"


@dataclass
class Node:
    """A set that is being split. All but the spare tiles must be used."""

    window: Window
    link: Link | None


class Searcher:
    def __init__(self, game: Game, rules: set[str]) -> None:
        self.game = game
        self.rules = rules
        self.sets = Sets(game.tiles, skip_twins="twins" in rules)
        self.gap = FIRST_GAP
        self.root = Node(self.game_window(), None)
        self.spare = 0
        self.operations = 0
        self.improvements: list[Answer] = []

    def search(self) -> Search:
        """Sizes rise and only a smaller gap counts, so the answer has the fewest steps."""
        every_tile, count = self.sets.every_tile, len(self.game.tiles)
        with suppress(_ExactError):
            for size in range(1, count + 1):
                if size <= LARGEST_LISTED:
                    for tile_set in self.sets.on_offer(every_tile, size):
                        self.operations += 1
                        self.look_up(tile_set, self.root.window, None)
                else:
                    self.spare = count - size
                    if self.within_reach(every_tile, size, self.root.window):
                        self.split(self.root, every_tile, size)
        return Search(tuple(self.improvements), self.operations)

    def game_window(self) -> Window:
        return Window(max(1, self.game.target - self.gap + 1), self.game.target + self.gap - 1)

    def within_reach(self, tile_set: int, size: int, window: Window) -> bool:
        largest = drop_last(tile_set, tile_set.bit_count() - size)
        return "reach" not in self.rules or window.low <= self.sets.most(largest)

    def split(self, node: Node, tile_set: int, size: int) -> None:
        """Try every part of at most half the size: tiles, then pairs, then triples."""
        for tile in tiles_of(tile_set):
            self.try_part(node, tile_set, size, tile)
        if size == 4:
            for four in self.sets.on_offer(tile_set, size):
                first, *others = tiles_of(four)
                for second in others:
                    self.try_part(node, four, size, first | second)
            return
        for first in tiles_of(tile_set):
            for second in tiles_of(tile_set & -2 * first):
                self.try_part(node, tile_set, size, first | second)
        if size == 6:
            for part in subsets(tile_set, 3):
                if part & 1:
                    self.try_part(node, tile_set, size, part)

    def try_part(self, node: Node, tile_set: int, size: int, part: int) -> None:
        rest, rest_size = tile_set ^ part, size - part.bit_count()
        if self.sets.has_stray_twins(rest):
            return
        for operand, operations in self.operands(part):
            for operation in operations:
                link = Link(operation, operand, part, node.link)
                window = operation.undo(node.window, operand)
                if (
                    window.low <= window.high
                    and self.within_reach(rest, rest_size, window)
                    and self.allowed(link)
                ):
                    self.ask(rest, rest_size, window, link)

    def operands(self, part: int) -> Iterator[tuple[int, Sequence[Operation]]]:
        """A pair's sum is no term and its product no factor: its tiles are, one at a time."""
        if part in self.sets.tile:
            yield self.sets.tile[part], AS_ANYTHING
        elif part.bit_count() == LARGEST_LISTED:
            yield from ((value, AS_ANYTHING) for value in self.sets.triple(part))
        else:
            pair = self.sets.pair(part)
            yield from ((value, AS_FACTOR) for value in (pair.sum, pair.difference) if value)
            if pair.product >= pair.sum:  # with a 1, these two are no gain
                yield from ((value, AS_TERM) for value in (pair.product, pair.quotient) if value)

    def allowed(self, link: Link) -> bool:
        if "ones" in self.rules and link.operand == 1 and link.operation in AS_FACTOR:
            return False
        return "runs" not in self.rules or link.parent is None or _continues(link.parent, link)

    def ask(self, rest: int, size: int, window: Window, link: Link) -> None:
        self.operations += 1
        if size > LARGEST_LISTED:
            self.split(Node(window, link), rest, size)
        else:
            for tile_set in self.sets.on_offer(rest, size):
                self.look_up(tile_set, window, link)

    def look_up(self, tile_set: int, window: Window, link: Link | None) -> None:
        if tile_set.bit_count() == LARGEST_LISTED:
            values = self.sets.triple(tile_set)
            values = values[bisect_left(values, window.low) : bisect_right(values, window.high)]
        else:
            offered = self.pair_values(tile_set, link)
            values = [value for value in offered if window.low <= value <= window.high]
        for value in values:
            self.found(tile_set, value, link)

    def pair_values(self, tile_set: int, link: Link | None) -> Sequence[int]:
        """Those that do not continue the operation's run, but that a product may be divided."""
        pair = self.sets.pair(tile_set)
        if link is None:
            return pair
        if link.operation is Operation.DIVIDE:
            return pair.product, pair.sum, pair.difference
        if link.operation in AS_FACTOR:
            return pair.sum, pair.difference
        return pair.product, pair.quotient

    def found(self, tile_set: int, value: int, link: Link | None) -> None:
        """Play a value forward through every link, and keep it if it is the best."""
        result: int | None = value
        joins = []
        while link and result:
            joins.append((result, link))
            result, link = link.operation.apply(result, link.operand), link.parent
        if not result or self.game.gap(result) >= self.gap:
            return
        steps = self.sets.explain(tile_set, value)
        for rest_value, (operation, operand, part, _) in joins:
            step = make_step(rest_value, operation.operator, operand)
            assert step
            steps += [*self.sets.explain(part, operand), step]
        self.improvements.append(Answer(result, tuple(steps)))
        self.gap = self.game.gap(result)
        if not self.gap:
            raise _ExactError
        self.root.window = self.game_window()


def _continues(before: Link, link: Link) -> bool:
    """Whether a link keeps its run's order: rising rank, and divisors undone first."""
    in_order = _rank(link.part) > _rank(before.part)
    if before.operation not in AS_FACTOR:
        return in_order or link.operation in AS_FACTOR
    if link.operation not in AS_FACTOR:
        return True
    if before.operation is Operation.DIVIDE:
        return in_order or link.operation is not Operation.DIVIDE
    return in_order and before.operation is link.operation is Operation.MULTIPLY


def _rank(part: int) -> tuple[int, int]:
    return part.bit_count(), part & -part
