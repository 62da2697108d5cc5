"""Prints the whole-space table for both decks, and how long the listings take."""

import time
from collections.abc import Callable, Sequence, Sized

from compte import decks, space
from compte.chains import all_chains
from compte.rules import Game
from compte.solutions import all_solutions

LOW_CAP, HIGH_CAP = 4_000, 65_535
LISTINGS = (
    (all_solutions, Game((25, 50, 75, 100, 3, 6), 952)),
    (all_solutions, Game((1, 2, 25, 50, 75, 100), 100)),
    (all_solutions, Game((1, 2, 3, 4, 5, 100), 100)),
    (all_solutions, Game((1, 2, 3, 4, 6, 8), 2)),
    (all_chains, Game((10, 22, 36, 43, 73, 94), 162)),
    (all_chains, Game((34, 37, 57, 58, 66, 82), 431)),
)


def whole_space(deck: Sequence[int]) -> dict[str, int]:
    tile_sets = decks.tile_sets(deck)
    start = time.process_time()
    survey = space.survey(tile_sets)
    surveyed = time.process_time()
    worse = list(space.games_made_worse(tile_sets, LOW_CAP))
    # A set that loses nothing to the low cap loses nothing to a higher one.
    needy = sorted({game.tiles for game in worse})
    return {
        "Tile sets": survey.tile_sets,
        "Games": survey.games,
        "Exactly solvable": survey.exact,
        "Gap 1": survey.gap_one,
        "Sum of all gaps": survey.gap_sum,
        "Sets that solve every target": survey.sets_solving_every_target,
        "Largest intermediate that an exact answer needs": space.largest_intermediate(needy),
        f"Games made worse by a cap of {LOW_CAP:,}": len(worse),
        f"Games made worse by a cap of {HIGH_CAP:,}": len(
            list(space.games_made_worse(needy, HIGH_CAP))
        ),
        "CPU seconds, first six rows": round(surveyed - start),
        "CPU seconds, last three rows": round(time.process_time() - surveyed),
    }


def listing_row(lister: Callable[[Game], Sized], game: Game) -> str:
    start = time.process_time()
    count = len(lister(game))
    return f"| `{lister.__name__}` | {game} | {count:,} | {time.process_time() - start:.3f} |"


def main() -> None:
    # The listings come first, while no table is cached.
    print("| Listing | Game | Count | CPU seconds |\n|---|---|--:|--:|")
    for lister, game in LISTINGS:
        print(listing_row(lister, game), flush=True)
    small, large = whole_space(decks.DECK_24), whole_space(decks.DECK_28)
    print("\n| Whole space | 24 tiles | 28 tiles |\n|---|--:|--:|")
    for row in small:
        print(f"| {row} | {small[row]:,} | {large[row]:,} |")


if __name__ == "__main__":
    main()
