"""Prints the table of levels in asm/game/README.md, by playing the tape and reading the screen.

python tests/game/measure_levels.py [--solver NAME] [--deals COUNT]
"""

import argparse
from statistics import mean

from conftest import Player

from compte import optimal
from compte.decks import random_draws

LEVELS = ("beginner", "easy", "medium", "hard", "expert")
HEADING_ROW = 15


def play(player, games):
    """For each game: whether the Spectrum was exact, whether it missed the best, its points."""
    for number, game in enumerate(games):
        player.deal(" " if number else "1", game.tiles, game.target)
        player.press("f")
        value = player.gauges()[1]
        missed = value is None or game.gap(value) > optimal.best_gap(game)
        yield value == game.target, missed, int(player.row(HEADING_ROW).rpartition("+")[2])
    player.press("m")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--solver", default="fast")
    parser.add_argument("--deals", type=int, default=500)
    arguments = parser.parse_args()
    games = list(random_draws(arguments.deals))
    player = Player(arguments.solver)
    player.press("e")
    print("| Level | Reaches the target | Misses the best answer | Scores nothing | Mean points |")
    for level in LEVELS:
        player.press("7")
        exact, missed, points = zip(*play(player, games), strict=True)
        shares = (mean(exact), mean(missed), points.count(0) / len(points))
        cells = (level, *(f"{share:.1%}" for share in shares), f"{mean(points):.1f}")
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
