from itertools import combinations_with_replacement, pairwise, permutations

import pytest

from compte import decks, optimal, tiny
from compte.referee import referee
from compte.rules import Game, combine


def values_of_all(tiles):
    """Every value that uses each of the tiles."""
    if len(tiles) == 1:
        return set(tiles)
    return {
        value
        for a, b, *others in permutations(tiles)
        for operator in tiny.OPERATORS
        if (result := combine(a, operator, b))
        for value in values_of_all((result, *others))
    }


def test_it_is_optimal_in_the_fewest_steps_under_every_setting(settings, odd_games):
    for game in odd_games(25, seed=1, sizes=(2, 3, 4, 4, 5, 5)):
        answer, best = tiny.search(game, settings).answer, optimal.solve(game)
        assert game.gap(answer.value) == game.gap(best.value), game
        assert len(answer.steps) == len(best.steps), game


def test_each_improvement_is_legal_nearer_and_no_shorter():
    for game in decks.random_draws(20, seed=2):
        improvements = tiny.search(game).improvements
        for answer in improvements:
            referee(game, answer)
        for before, after in pairwise(improvements):
            assert game.gap(after.value) < game.gap(before.value)
            assert len(after.steps) >= len(before.steps)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_tiles_make_nothing_between_their_two_bounds(size):
    for tiles in combinations_with_replacement((100, 97, 7, 3, 2, 1), size):
        bound, second_bound = tiny._bounds(tiles, size)
        assert all(
            value <= second_bound or value == bound
            for value in values_of_all(tiles)
            if value <= tiny.LARGEST
        ), tiles


def test_each_rule_saves_operations(rule):
    game = Game([1, 3, 3, 7, 25], 493)
    assert tiny.search(game).operations < tiny.search(game, {rule: "off"}).operations
