"""A solver on any six tiles, as a workload in which `zxbench check` finds the slowest games.

A game is slow when its tiles are large and different and no answer is exact, so that the search
runs to its end. The sample and the neighbours of a game are therefore all such near misses.
"""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from compte import decks, optimal
from compte.rules import TARGETS, TILE_VALUES, Game
from zxbench import Budget
from zxbench.numbers_game.games_file import read_games
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver

TESTS = Path(__file__).parents[1] / "tests"


class FreeTiles(Z80Solver):
    def __init__(self, name: str) -> None:
        super().__init__(SOLVERS[name], time_limit=None)
        self.budget, self.proof = Budget(optimal_rate=1), None

    def fixed_cases(self) -> Sequence[Game]:
        return read_games(TESTS / self.solver.name / "hard_free_games.txt")

    def case_count(self) -> int:
        return len(TILE_VALUES) ** decks.DEALT_TILES * len(TARGETS)

    def random_cases(self, count: int, seed: int) -> Iterator[Game]:
        draw = random.Random(seed)
        while True:
            yield from near_misses(
                draw.sample(TILE_VALUES[draw.randrange(75) :], decks.DEALT_TILES)
            )

    def nearby_cases(self, case: Game) -> Iterator[Game]:
        yield from near_misses(case.tiles)
        for index, tile in enumerate(case.tiles):
            for other in filter(TILE_VALUES.__contains__, (tile - 1, tile + 1)):
                yield from near_misses([*case.tiles[:index], other, *case.tiles[index + 1 :]])


def near_misses(tiles: Iterable[int]) -> list[Game]:
    """The lowest target that is missed, where least is pruned, and the one missed by most."""
    tiles = sorted(tiles)
    gaps = optimal.gaps(tiles, targets=TARGETS)
    places = dict.fromkeys([int(np.argmax(gaps > 0)), int(np.argmax(gaps))])
    return [Game(tiles, TARGETS[place]) for place in places if gaps[place]]
