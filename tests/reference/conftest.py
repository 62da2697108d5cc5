import random

import pytest

from compte.rules import Game


@pytest.fixture(scope="session")
def small_games():
    """Seeded games small enough for brute force, rich in ones, twins and near misses."""
    pick = random.Random(0).choice
    pools = [range(1, 4), range(1, 11), (1, 2, 3, 25, 50, 75, 100), range(1, 101)]
    return [
        Game([pick(pool) for _ in range(count)], pick(targets))
        for count in (2, 3, 4) * 5 + (5,)
        for pool in pools
        for targets in (range(1, 30), range(1, 1001))
    ]
