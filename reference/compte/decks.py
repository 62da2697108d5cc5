"""The decks, and games dealt from them."""

import random
from collections.abc import Iterator, Sequence
from itertools import combinations

from compte.rules import Game

__all__ = ["DECK_24", "DECK_28", "random_draws", "tile_sets"]

SMALL_TILES = tuple(range(1, 11))
LARGE_TILES = (25, 50, 75, 100)
DECK_24 = tuple(sorted(SMALL_TILES * 2 + LARGE_TILES))
DECK_28 = tuple(sorted(DECK_24 + LARGE_TILES))
DEALT_TILES = 6
DEALT_TARGETS = range(100, 1000)


def random_draws(count: int, seed: int = 0, deck: Sequence[int] = DECK_24) -> Iterator[Game]:
    """Deal from the shuffled deck. A longer run of one seed starts with the shorter one."""
    # Only random() is promised to give the same sequence in every Python version.
    uniform = random.Random(seed).random
    for _ in range(count):
        left = list(deck)
        tiles = [left.pop(int(uniform() * len(left))) for _ in range(DEALT_TILES)]
        yield Game(tiles, DEALT_TARGETS[int(uniform() * len(DEALT_TARGETS))])


def tile_sets(deck: Sequence[int] = DECK_24) -> list[tuple[int, ...]]:
    """Every distinct set of six tiles, in order."""
    return sorted(set(combinations(sorted(deck), DEALT_TILES)))
