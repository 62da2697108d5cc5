from itertools import combinations_with_replacement, pairwise

import pytest

from compte import decks, fast, optimal
from compte.fast._paired import Paired
from compte.fast._sets import LARGEST_LONG, Sets
from compte.fast._undo import Window
from compte.referee import referee
from compte.rules import OPERATORS, Game, combine


def test_it_is_optimal_in_the_fewest_steps_under_every_setting(settings, odd_games):
    for game in odd_games(30, seed=1):
        answer, best = fast.search(game, settings).answer, optimal.solve(game)
        assert game.gap(answer.value) == game.gap(best.value), game
        assert len(answer.steps) == len(best.steps), game


def test_each_improvement_is_legal_nearer_and_no_shorter():
    for game in decks.random_draws(40, seed=2):
        improvements = fast.search(game).improvements
        for answer in improvements:
            referee(game, answer)
            assert all(step.a >= step.b for step in answer.steps)
        for before, after in pairwise(improvements):
            assert game.gap(after.value) < game.gap(before.value)
            assert len(after.steps) >= len(before.steps)


@pytest.mark.parametrize("rule", ["reach", "runs", "twins", "ones"])
def test_each_rule_saves_operations(rule):
    game = Game([1, 2, 2, 3, 4, 25], 947)
    assert fast.search(game).operations < fast.search(game, {rule: "off"}).operations


def test_no_set_makes_more_than_its_bound():
    def largest(tiles):
        if len(tiles) == 1:
            return tiles[0]
        return max(
            largest((combine(a, operator, b), *tiles[:i], *tiles[i + 1 : j], *tiles[j + 1 :]))
            for j, b in enumerate(tiles)
            for i, a in enumerate(tiles[:j])
            for operator in OPERATORS[::2]
        )

    for size in range(1, 6):
        for tiles in combinations_with_replacement((1, 2, 3, 100), size):
            sets = Sets(tiles, skip_twins=False)
            assert sets.bound(sets.every_tile) >= min(largest(tiles), LARGEST_LONG), tiles


def test_two_pairs_make_their_ceiling_and_no_more():
    for tiles in combinations_with_replacement((1, 2, 3, 7, 99, 100), 4):
        sets = Sets(tiles, skip_twins=False)
        paired = Paired(sets, sets.every_tile, keep=True)
        assert max(paired.look_up(Window(1, 65535))) == paired.ceiling, tiles


def test_the_example_in_the_manual():
    search = fast.search(Game([10, 7, 5, 2], 87))
    assert [answer.value for answer in search.improvements] == [10, 70, 75, 85, 86, 87]
    assert search.operations == 3
