"""Hunts for the games that take the fast solver longest, and prints them as a games file.

A game is slow when its tiles are large and distinct and the window stays open to the end,
so the hunt plays near misses. The model's operations choose among a tile set's targets,
and the Z80's T-states decide. It takes a few minutes.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from compte import decks, fast, optimal
from compte.rules import TARGETS, TILE_VALUES, Game
from zxbench import Variant
from zxbench.machine.timing import Clock
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver

Tiles = tuple[int, ...]
Timer = Callable[[Game], int]

FINALISTS = 30
TARGETS_MODELLED, TARGETS_TIMED = 24, 8
CLIMBS, CLIMB_STEPS = 10, 150


def near_misses(tiles: Tiles, targets: Sequence[int], count: int) -> list[Game]:
    """The widest gaps first, and among equal gaps the lowest targets, where less is pruned."""
    gaps = optimal.gaps(tiles, targets=targets)
    order = np.argsort(-gaps, kind="stable")
    widest = order[: count // 2].tolist()
    lowest = np.flatnonzero(gaps >= min(2, gaps.max()))[: count - len(widest)].tolist()
    return [Game(tiles, targets[place]) for place in dict.fromkeys(widest + lowest)]


def slowest_of(tiles: Tiles, targets: Sequence[int], tstates: Timer) -> Game:
    games = near_misses(tiles, targets, TARGETS_MODELLED)
    games.sort(key=lambda game: -fast.search(game).operations)
    return max(games[:TARGETS_TIMED] + games[-2:], key=tstates)


def hunt(tile_sets: Iterable[Tiles], targets: Sequence[int], tstates: Timer) -> list[Game]:
    """Sound each set with two games, then look closer at the slowest sets."""
    ranked = sorted(tile_sets, key=lambda tiles: -sounding(tiles, targets, tstates))
    games = [slowest_of(tiles, targets, tstates) for tiles in ranked[:FINALISTS]]
    return sorted(games, key=tstates, reverse=True)


def sounding(tiles: Tiles, targets: Sequence[int], tstates: Timer) -> int:
    return max(map(tstates, near_misses(tiles, targets, 2)))


def climb(seed: int, tstates: Timer) -> Tiles:
    """From random free tiles, change one at a time for as long as that makes them slower."""
    draw = random.Random(seed)
    tiles = tuple(draw.sample(TILE_VALUES, decks.DEALT_TILES))
    for _ in range(CLIMB_STEPS):
        rival = (*draw.sample(tiles, decks.DEALT_TILES - 1), draw.choice(TILE_VALUES))
        tiles = max(tiles, rival, key=lambda tiles: sounding(tiles, TARGETS, tstates))
    return tuple(sorted(tiles))


def with_large_tiles(tile_sets: Iterable[Tiles], least: int) -> list[Tiles]:
    return [tiles for tiles in tile_sets if tiles[-least] in decks.LARGE_TILES]


def main() -> None:
    variant = Variant(Z80Solver(SOLVERS["fast"]))

    @cache
    def tstates(game: Game) -> int:
        return variant.measure(game).tstates or 0

    sets_24 = decks.tile_sets()
    only_28 = sorted(set(decks.tile_sets(decks.DECK_28)) - set(sets_24))
    hunts = [
        ("The 24-tile deck", with_large_tiles(sets_24, 2), decks.DEALT_TARGETS, 30),
        ("The 28-tile deck", with_large_tiles(only_28, 4), decks.DEALT_TARGETS, 10),
        ("Free tiles", (climb(seed, tstates) for seed in range(CLIMBS)), TARGETS, CLIMBS),
    ]
    print("# The slowest games known for the fast solver, from benchmarks/worst_games.py.")
    for title, tile_sets, targets, kept in hunts:
        games = hunt(tile_sets, targets, tstates)[:kept]
        print(f"\n# {title}: up to {Clock().seconds(tstates(games[0])):.2f} s.")
        for game in games:
            print(*game.tiles, game.target, flush=True)


if __name__ == "__main__":
    main()
