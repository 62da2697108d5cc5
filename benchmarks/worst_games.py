"""Hunts for the games that take a solver longest, and prints them as a games file.

A game is slow when its tiles are large and distinct and the window stays open to the end,
so the hunt plays near misses, and the Z80's T-states decide. It takes about ten minutes.
"""

import argparse
import random
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from pages import ROOT

from compte import decks, optimal
from compte.rules import TARGETS, TILE_VALUES, Game
from zxbench import Hardware, Variant
from zxbench.machine.timing import Clock
from zxbench.numbers_game.games_file import read_games
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver

Tiles = tuple[int, ...]
Timer = Callable[[Game], int]

FINALISTS = 30
SETS_SCREENED, SETS_KEPT = 4000, 200
NUDGES = 200


class Effort(NamedTuple):
    """How hard to look. A slower solver is given fewer games."""

    is_worth_sounding: Callable[[Tiles], bool]
    targets: int
    """How many are timed for each of the slowest tile sets."""
    climbs: int
    climb_steps: int


def large_tiles(tiles: Tiles) -> int:
    return sum(tile in decks.LARGE_TILES for tile in tiles)


EFFORTS = {
    "fast": Effort(lambda tiles: large_tiles(tiles) >= 2, 24, 10, 150),
    "tiny": Effort(lambda tiles: large_tiles(tiles) >= 3 and len(set(tiles)) == 6, 12, 6, 60),
}


def near_misses(tiles: Tiles, targets: Sequence[int], count: int) -> list[Game]:
    """The widest gaps first, and among equal gaps the lowest targets, where less is pruned."""
    gaps = optimal.gaps(tiles, targets=targets)
    order = np.argsort(-gaps, kind="stable")
    widest = order[: count // 2].tolist()
    lowest = np.flatnonzero(gaps >= min(2, gaps.max()))[: count - len(widest)].tolist()
    return [Game(tiles, targets[place]) for place in dict.fromkeys(widest + lowest)]


def hunt(
    tile_sets: Iterable[Tiles], targets: Sequence[int], effort: Effort, tstates: Timer
) -> list[Game]:
    """Sound each set with two games, then look closer at the slowest sets."""
    ranked = sorted(tile_sets, key=lambda tiles: -sounding(tiles, targets, tstates))
    finalists = (near_misses(tiles, targets, effort.targets) for tiles in ranked[:FINALISTS])
    return sorted((max(games, key=tstates) for games in finalists), key=tstates, reverse=True)


def sounding(tiles: Tiles, targets: Sequence[int], tstates: Timer) -> int:
    return max(map(tstates, near_misses(tiles, targets, 2)))


def climb(seed: int, steps: int, tstates: Timer) -> Tiles:
    """From random free tiles, change one at a time for as long as that makes them slower."""
    draw = random.Random(seed)
    tiles = tuple(draw.sample(TILE_VALUES, decks.DEALT_TILES))
    for _ in range(steps):
        rival = (*draw.sample(tiles, decks.DEALT_TILES - 1), draw.choice(TILE_VALUES))
        tiles = max(tiles, rival, key=lambda tiles: sounding(tiles, TARGETS, tstates))
    return tuple(sorted(tiles))


def with_wide_gaps() -> list[Tiles]:
    """Sets of six different, large tiles that miss some target widely. Climbs seldom meet them."""
    draw = random.Random(0)
    tile_sets = [
        tuple(sorted(draw.sample(TILE_VALUES[draw.randrange(15, 75) :], decks.DEALT_TILES)))
        for _ in range(SETS_SCREENED)
    ]
    tile_sets.sort(key=lambda tiles: -optimal.gaps(tiles, targets=TARGETS).max())
    # The slowest need not have the very widest gap, so these are spread over the wider half.
    return tile_sets[: SETS_SCREENED // 2 : SETS_SCREENED // 2 // SETS_KEPT]


def nudged(games: Sequence[Game], tstates: Timer) -> list[Game]:
    """The games and their neighbours, slowest first. Each neighbour is of the slowest so far."""
    draw, found = random.Random(0), list(games)
    for _ in range(NUDGES):
        tiles = list(max(found, key=tstates).tiles)
        for index in draw.sample(range(len(tiles)), draw.choice((1, 1, 2))):
            tiles[index] += draw.choice((-8, -4, -3, -2, -1, 1, 2, 3, 4, 8))
        if all(tile in TILE_VALUES for tile in tiles):
            found += near_misses(tuple(sorted(tiles)), TARGETS, 2)
    return sorted(dict.fromkeys(found), key=tstates, reverse=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solver", choices=EFFORTS, default="fast")
    solver = parser.parse_args().solver
    workload, effort = Z80Solver(SOLVERS[solver], time_limit=None), EFFORTS[solver]
    variant = Variant(workload, hardware=Hardware(contended=False))

    @cache
    def tstates(game: Game) -> int:
        return variant.measure(game).tstates or 0

    known = read_games(ROOT / "tests" / solver / "hard_free_games.txt")
    sets_24 = decks.tile_sets()
    only_28 = sorted(set(decks.tile_sets(decks.DECK_28)) - set(sets_24))
    mostly_large = [tiles for tiles in only_28 if large_tiles(tiles) >= 4 and len(set(tiles)) >= 5]
    climbed = (climb(seed, effort.climb_steps, tstates) for seed in range(effort.climbs))
    hunts: list[tuple[str, Iterable[Tiles], Sequence[int], int]] = [
        ("The 24-tile deck", filter(effort.is_worth_sounding, sets_24), decks.DEALT_TARGETS, 30),
        ("The 28-tile deck", mostly_large, decks.DEALT_TARGETS, 10),
        ("Free tiles", chain(climbed, with_wide_gaps()), TARGETS, 10),
    ]
    print(f"# The slowest games known for the {solver} solver, from benchmarks/worst_games.py.")
    for title, tile_sets, targets, kept in hunts:
        games = hunt(tile_sets, targets, effort, tstates)
        if targets is TARGETS:  # Free tiles, which may be changed at will.
            games = nudged([*games, *known], tstates)
        print(f"\n# {title}: up to {Clock().seconds(tstates(games[0])):.2f} s.")
        for game in games[:kept]:
            print(*game.tiles, game.target, flush=True)


if __name__ == "__main__":
    main()
