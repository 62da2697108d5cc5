"""Runs the tiny solver on over 30,000 games, and rewrites their table in asm/solvers/tiny.md.

It stops at the first answer that is illegal, further from the target than it need be, or longer.
"""

import argparse
import random
from collections.abc import Iterator, Sequence

from pages import put_in_page, seconds

from compte import decks, optimal
from compte.rules import TARGETS, TILE_COUNTS, TILE_VALUES, Game
from compte.space import games_made_worse
from zxbench import Hardware, Plan, Variant, run_plan
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver
from zxbench.report.tables import Grid

Tiles = Sequence[int]

TARGETS_TRIED = 16
"""For each deal. Few games have no exact answer, and further targets cost the reference little."""


def half_exact(deals: Iterator[Tiles], targets: range, count: int) -> list[Game]:
    """Random games, of which half have an exact answer and half have none."""
    draw = random.Random(0)
    exact: list[Game] = []
    inexact: list[Game] = []
    while min(len(exact), len(inexact)) < count // 2:
        tiles = next(deals)
        first, *others = (Game(tiles, target) for target in draw.sample(targets, TARGETS_TRIED))
        exact += [first] if optimal.best_gap(first) == 0 else []
        inexact += [game for game in (first, *others) if optimal.best_gap(game)]
    return exact[: count // 2] + inexact[: count // 2]


def dealt(deck: Tiles) -> Iterator[Tiles]:
    draw = random.Random(1)
    while True:
        yield draw.sample(deck, decks.DEALT_TILES)


def free(values: Tiles, counts: Sequence[int] = (decks.DEALT_TILES,)) -> Iterator[Tiles]:
    draw = random.Random(2)
    while True:
        yield draw.choices(values, k=draw.choice(counts))


def repeated() -> Iterator[Tiles]:
    """Six tiles with at most three values among them."""
    draw = random.Random(3)
    values = [*decks.DECK_28 * 3, *TILE_VALUES]
    while True:
        yield draw.choices(draw.sample(values, 3), k=decks.DEALT_TILES)


def wide_games() -> list[Game]:
    """All of them have three large tiles or more."""
    large = [tiles for tiles in decks.tile_sets() if tiles[3] in decks.LARGE_TILES]
    return list(games_made_worse(large, 65535))


def groups() -> Iterator[tuple[str, list[Game]]]:
    yield "The 24-tile deck", half_exact(dealt(decks.DECK_24), decks.DEALT_TARGETS, 20_000)
    yield "The 28-tile deck", half_exact(dealt(decks.DECK_28), decks.DEALT_TARGETS, 2000)
    yield "Six tiles from 1 to 100", half_exact(free(TILE_VALUES), TARGETS, 1000)
    yield "Six tiles from 80 to 100", half_exact(free(TILE_VALUES[79:]), TARGETS, 200)
    yield "Two to five tiles", half_exact(free(TILE_VALUES, TILE_COUNTS[:-1]), TARGETS, 3000)
    yield "Repeated tiles", half_exact(repeated(), TARGETS, 4000)
    yield "Those that need over 16 bits", wide_games()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, help="processes; by default one for each core")
    workers = parser.parse_args().workers
    variant = Variant(
        Z80Solver(SOLVERS["tiny"], time_limit=None), None, Hardware(contended=False), phase=0
    )
    rows = []
    for title, games in groups():
        inexact = sum(optimal.best_gap(game) > 0 for game in games)
        results = run_plan(variant, Plan((), games), workers=workers)
        for one in (*results.faults, *results.near_misses):
            raise SystemExit(f"{one.case}: {one.verdict}")
        counts = (f"{count:,}" for count in (len(games), inexact))
        times = map(seconds, (results.mean_tstates, results.max_tstates))
        rows.append([title, *counts, *times])
        print(*rows[-1], sep="; ", flush=True)
    header = ["Games", "Count", "With no exact answer", "Mean", "Slowest"]
    put_in_page("asm/solvers/tiny.md", "games", Grid(header, rows))


if __name__ == "__main__":
    main()
