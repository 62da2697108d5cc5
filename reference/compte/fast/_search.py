"""The search: choose a rest of the tiles, and work backward to it with the others.

The Z80's twins are search.asm, parts.asm, halves.asm and fours.asm, whose routines have these
names.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from compte.fast._best import Best, ExactError
from compte.fast._divisors import LARGEST_HUGE_QUOTIENT, Divisors, limit_divisors, quotient_may_hit
from compte.fast._lists import LARGE, Marks, Triple, near_product
from compte.fast._paired import Paired
from compte.fast._sets import Sets, largest_tiles, ratio, subsets, tiles_of
from compte.fast._undo import (
    AS_ANYTHING,
    AS_FACTOR,
    AS_TERM,
    Link,
    Links,
    Operation,
    Operations,
    Window,
    allowed_after,
)
from compte.model import Search
from compte.rules import Game

FIRST_TILE = 1
LARGEST_SMALLER_FACTOR = 44
"""45 * 45 is past any window of the game."""
LARGE_PRODUCT = 120 * 256
"""A huge value less any target is above this."""

Asker = Callable[[Window, Links], None]


class Searcher:
    # The rest that is open.
    asker: Asker
    core: int
    """Its tiles that reach furthest."""
    rest_ceiling: int
    rest_triples: list[Triple]
    paired: Paired
    divisors: Divisors
    # The second part, while a tile comes off before it.
    inner_part: int
    inner_ceiling: int

    def __init__(self, game: Game, rules: set[str]) -> None:
        self.game, self.rules = game, rules
        self.sets = Sets(game.tiles, skip_twins="twins" in rules)
        self.best = Best(game, self.sets)
        self.triples: dict[int, Triple] = {}
        self.marks = Marks()
        self.passes: Counter[str] = Counter()
        """How often the Z80 passes each of some labels."""

    def search(self) -> Search:
        """Sizes rise and only a smaller gap counts, so the answer has the fewest steps."""
        rounds = (self.round_of_four, self.round_of_five, self.round_of_six)
        with suppress(ExactError):
            self.list_sets()
            for play_round in rounds[: max(0, len(self.game.tiles) - 3)]:
                play_round()
        return Search(tuple(self.best.improvements), self.passes["attempt_rest"])

    def list_sets(self) -> None:
        """The answers of one tile, of two and of three."""
        for size in (1, 2):
            for tile_set in subsets(self.sets.every_tile, size):
                for value in self.sets.values(tile_set):
                    self.best.found(tile_set, value, ())
        for tile_set in self.sets.distinct_subsets(self.sets.every_tile, 3):
            self.triples[tile_set] = Triple(self.sets, tile_set)
            self.marks.add(self.triples[tile_set])
            self.look_up(self.triples[tile_set], self.best.window, ())

    def round_of_four(self) -> None:
        for outside in self.rests(len(self.game.tiles) - 1, self.look_up_triples):
            self.take_off(outside)
        for _ in self.rests(4, self.look_up_paired):
            self.ask_rest(self.best.window, ())

    def round_of_five(self) -> None:
        for outside in self.rests(len(self.game.tiles) - 2, self.look_up_triples):
            self.take_off(outside)
        for outside in self.rests(4, self.look_up_paired):
            for tile in self.sets.distinct_tiles(outside):
                self.take_off(tile)

    def round_of_six(self) -> None:
        for outside in self.rests(4, self.split_four):
            self.take_off(outside)
        for outside in self.rests(3, self.look_up_rest):
            self.take_off(outside)

    def rests(self, size: int, asker: Asker) -> Iterator[int]:
        """Open each rest of one size in turn, and give the tiles outside it."""
        self.asker = asker
        for rest in self.sets.distinct_subsets(self.sets.every_tile, size):
            self.rest_triples = [self.triples[t] for t in self.sets.distinct_subsets(rest, 3)]
            if size == 4:
                self.paired = Paired(self.sets, rest, keep="paired" in self.rules)
            self.core = largest_tiles(rest, 3) if asker == self.look_up_triples else rest
            is_paired = asker == self.look_up_paired
            self.rest_ceiling = self.paired.ceiling if is_paired else self.sets.bound(self.core)
            self.divisors = Divisors()
            yield self.sets.every_tile ^ rest

    def take_off(self, outside: int) -> None:
        """Take off one to three tiles: all as one part, and each of them before the others."""
        if outside.bit_count() == 3:
            self.try_half(outside)
        else:
            self.try_game_part(outside, self.rest_ceiling, self.ask_rest)
        if outside.bit_count() == 1:
            return
        for tile in self.sets.distinct_tiles(outside):
            self.inner_part = outside ^ tile
            self.inner_ceiling = self.sets.bound(self.core | self.inner_part)
            self.try_game_part(tile, self.inner_ceiling, self.descend)

    def try_game_part(self, part: int, ceiling: int, ask: Asker) -> None:
        allowed = self.within_reach(AS_ANYTHING, self.best.window, ceiling)
        for operand in self.sets.values(part):
            self.try_operand(None, (), part, operand, allowed, ask)

    def descend(self, window: Window, links: Links) -> None:
        """A tile has come off. Take the second part off the window that it left."""
        self.passes["descend"] += 1
        if self.out_of_reach(window, self.inner_ceiling):
            return
        before = links[0]
        allowed = self.allowed_after(before)
        if before.operation is Operation.DIVIDE and self.best.window.low <= LARGEST_HUGE_QUOTIENT:
            allowed |= {Operation.DIVIDE}  # A huge divisor comes off in two parts.
        allowed = self.within_reach(allowed, window, self.rest_ceiling)
        for operand in self.sets.values(self.inner_part):
            operations = self.without_whole_ratio(allowed, before, operand)
            if "runs" in self.rules and not self.divisors.allow(operand):
                operations -= {Operation.DIVIDE}
            self.try_operand(window, links, self.inner_part, operand, operations, self.ask_rest)

    def try_half(self, outside: int) -> None:
        """Three against three. Each half has its turn as the part, so neither does everything."""
        allowed = AS_FACTOR - {Operation.DIVIDE_INTO}
        if outside & FIRST_TILE:
            allowed |= AS_TERM
        allowed = self.within_reach(allowed, self.best.window, self.rest_ceiling)
        if "reach" in self.rules and Operation.DIVIDE in allowed:
            largest = self.sets.tile[tiles_of(outside)[0]]
            self.divisors = limit_divisors(self.rest_triples[0], self.best.window, largest)
        half = self.triples[self.sets.representative(outside)]
        for operand in half.small + half.large:
            operations = allowed
            if operand > LARGEST_SMALLER_FACTOR:
                operations -= {Operation.MULTIPLY}
            if not self.divisors.allow(operand):
                operations -= {Operation.DIVIDE}
            self.try_operand(None, (), outside, operand, operations, self.ask_rest)
        if half.bound >= LARGE_PRODUCT:  # A huge term can only be met by such a product.
            subtract = frozenset({Operation.SUBTRACT})
            self.try_operand(None, (), outside, half.bound, subtract, self.ask_rest)

    def split_four(self, window: Window, links: Links) -> None:
        """Four tiles: as two pairs, and then each kind of operation with every tile."""
        if self.out_of_reach(window, self.rest_ceiling):
            return
        self.look_up_paired(window, links)
        allowed = self.allowed_after(links[0])
        multiply = frozenset({Operation.MULTIPLY})
        for kind in (multiply, AS_FACTOR - multiply, AS_TERM):
            for triple in self.rest_triples if kind <= allowed else ():
                part = self.paired.rest ^ triple.tile_set
                tile = self.sets.tile[part]
                if "reach" in self.rules and not _outline_may_hit(kind, triple, tile, window):
                    continue
                operations = self.without_whole_ratio(kind, links[0], tile)
                self.try_operand(
                    window, links, part, tile, operations, partial(self.look_up, triple)
                )

    def try_operand(
        self,
        window: Window | None,
        links: Links,
        part: int,
        operand: int,
        allowed: Operations,
        ask: Asker,
    ) -> None:
        """Undo each operation. With no window it is the game's, which may shrink meanwhile."""
        if "ones" in self.rules and operand == 1:
            allowed -= AS_FACTOR
        for operation in _OPERATIONS:
            if operation in allowed:
                self.passes[f"undo_{operation.name.lower()}"] += 1
                if undone := operation.undo(window or self.best.window, operand):
                    ask(undone, (Link(operation, operand, part), *links))

    def allowed_after(self, before: Link) -> Operations:
        return allowed_after(before.operation) if "runs" in self.rules else AS_ANYTHING

    def without_whole_ratio(self, allowed: Operations, before: Link, operand: int) -> Operations:
        """The rule `runs`: a factor and a divisor with a whole ratio come off as one part."""
        after_divisor = "runs" in self.rules and before.operation is Operation.DIVIDE
        if after_divisor and ratio(operand, before.operand):
            return allowed - {Operation.MULTIPLY}
        return allowed

    def out_of_reach(self, window: Window, ceiling: int) -> bool:
        return "reach" in self.rules and window.low > ceiling

    def within_reach(self, allowed: Operations, window: Window, ceiling: int) -> Operations:
        """The rule `reach`: tiles that cannot exceed low are not divided or subtracted from."""
        if self.out_of_reach(window, ceiling - 1):
            return allowed - {Operation.DIVIDE, Operation.SUBTRACT}
        return allowed

    def ask_rest(self, window: Window, links: Links) -> None:
        self.passes["attempt_rest"] += 1
        self.asker(window, links)

    def look_up_rest(self, window: Window, links: Links) -> None:
        self.look_up(self.rest_triples[0], window, links)

    def look_up_triples(self, window: Window, links: Links) -> None:
        if not self.out_of_reach(window, self.rest_ceiling):
            for triple in self.marks.marked(self.rest_triples, window):
                self.look_up_slot(triple, window, links)

    def look_up(self, triple: Triple, window: Window, links: Links) -> None:
        if window.slack or self.marks.marked([triple], window):
            self.look_up_slot(triple, window, links)

    def look_up_slot(self, triple: Triple, window: Window, links: Links) -> None:
        self.passes["look_up_slot"] += 1
        for value in triple.look_up(window):
            self.best.found(triple.tile_set, value, links)

    def look_up_paired(self, window: Window, links: Links) -> None:
        before = self.paired.times_listed
        values = self.paired.look_up(window)
        self.passes["list_paired"] += self.paired.times_listed - before
        for value in values:
            self.best.found(self.paired.rest, value, links)


_OPERATIONS = tuple(Operation)


def _outline_may_hit(kind: Operations, triple: Triple, tile: int, window: Window) -> bool:
    """The rule `reach`, for a triple and the fourth tile."""
    if kind == AS_TERM:
        return window.low < triple.others_above + LARGE or near_product(triple.bound, window)
    return Operation.MULTIPLY in kind or quotient_may_hit(triple, tile, window)
