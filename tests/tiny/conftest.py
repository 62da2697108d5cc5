import random

import pytest

from compte import decks, tiny
from compte.rules import Game

RULES = [option.name for option in tiny.OPTIONS]
TILE_POOLS = [
    decks.DECK_28,
    range(1, 101),
    range(85, 101),
    (1, 1, 2, 3, 50, 99, 100),
    (1, 2, 3, 4),
]


@pytest.fixture(params=RULES)
def rule(request):
    return request.param


@pytest.fixture(
    params=[[], *([name] for name in RULES), RULES], ids=["defaults", *RULES, "no rules"]
)
def settings(request):
    """The defaults, then each rule off in turn, then all of them off."""
    return dict.fromkeys(request.param, "off")


@pytest.fixture
def odd_games():
    """Draws games of any size: free tiles, large ones, repeats, small targets."""

    def draw_games(count, seed, sizes=(2, 3, 4, 5, 5, 6, 6, 6)):
        draw = random.Random(seed)
        for _ in range(count):
            tiles = draw.choices(draw.choice(TILE_POOLS), k=draw.choice(sizes))
            yield Game(tiles, draw.randint(1, draw.choice([100, 1000, 1000, 1000])))

    return draw_games
