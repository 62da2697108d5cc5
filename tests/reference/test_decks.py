from collections import Counter

import pytest

from compte.decks import DECK_24, DECK_28, random_draws, tile_sets
from compte.rules import Game


@pytest.mark.parametrize(("deck", "count"), [(DECK_24, 13_243), (DECK_28, 19_383)])
def test_each_tile_set_is_listed_once(deck, count):
    sets = tile_sets(deck)
    assert len(sets) == len(set(sets)) == count


@pytest.mark.parametrize(("deck", "large"), [(DECK_24, 1), (DECK_28, 2)])
def test_a_draw_takes_six_tiles_that_the_deck_holds(deck, large):
    held = Counter(dict.fromkeys(range(1, 11), 2) | dict.fromkeys((25, 50, 75, 100), large))
    assert Counter(deck) == held
    for game in random_draws(500, deck=deck):
        assert len(game.tiles) == 6
        assert Counter(game.tiles) <= held


def test_draws_reach_every_target_and_favour_no_tile():
    games = list(random_draws(12_000))
    assert {game.target for game in games} == set(range(100, 1000))
    dealt = Counter(tile for game in games for tile in game.tiles)
    for tile, copies in Counter(DECK_24).items():
        assert dealt[tile] == pytest.approx(3_000 * copies, rel=0.05)


def test_a_seed_fixes_the_draws_and_a_longer_run_extends_them():
    assert list(random_draws(5, seed=7)) == list(random_draws(50, seed=7))[:5]
    assert list(random_draws(5, seed=7)) != list(random_draws(5, seed=8))


def test_the_default_draws_stay_the_same_so_that_saved_figures_compare():
    assert next(random_draws(1)) == Game((25, 9, 5, 3, 7, 5), 805)
