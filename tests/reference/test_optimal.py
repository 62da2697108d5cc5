from itertools import permutations

import pytest

from compte import optimal
from compte.decks import random_draws
from compte.referee import referee
from compte.rules import OPERATORS, TARGETS, Answer, Game, InvalidGameError, combine


def brute_force(tiles, cap=None):
    """The fewest steps to each value, by playing every step from every hand."""
    fewest, hands = {}, {tuple(tiles)}
    for steps in range(len(tiles)):
        fewest = {value: steps for hand in hands for value in hand} | fewest
        hands = {
            tuple(sorted([result, *rest]))
            for hand in hands
            if len(hand) > 1
            for a, b, *rest in permutations(hand)
            for operator in OPERATORS
            if (result := combine(a, operator, b)) and (cap is None or result <= cap)
        }
    return fewest


def best(fewest, target):
    return min((abs(value - target), steps) for value, steps in fewest.items())


def gap_and_steps(game):
    answer = optimal.solve(game)
    referee(game, answer)
    assert all(step.a >= step.b for step in answer.steps)
    assert game.gap(answer.value) == optimal.best_gap(game)
    return game.gap(answer.value), len(answer.steps)


@pytest.mark.parametrize(
    ("tiles", "target", "gap", "steps"),
    [
        ((25, 50, 75, 100, 3, 6), 952, 0, 5),
        ((25, 50, 75, 100, 3, 6), 340, 1, 4),
        ((5, 7, 9, 5, 3, 10), 821, 0, 5),
        ((3, 3, 25, 50, 75, 100), 996, 0, 5),
        ((1, 3, 25, 50, 75, 100), 989, 4, 5),
        ((2, 3, 2, 4, 1, 6), 999, 567, 5),
        ((100, 2, 5, 9, 8, 4), 100, 0, 0),
        ((100,) * 6, 1000, 400, 5),
        ((1,) * 6, 1000, 991, 5),
    ],
)
def test_known_games(tiles, target, gap, steps):
    assert gap_and_steps(Game(tiles, target)) == (gap, steps)


def test_small_games_agree_with_brute_force(small_games):
    for game in small_games:
        assert gap_and_steps(game) == best(brute_force(game.tiles), game.target), game


@pytest.mark.parametrize("tiles", [(1, 1), (37, 53), (2, 2, 100), (3, 7, 25, 100), (1, 2, 2, 9, 9)])
def test_every_target_at_once_agrees_with_brute_force(tiles):
    fewest = brute_force(tiles)
    found = zip(
        optimal.gaps(tiles, targets=TARGETS),
        optimal.fewest_steps(tiles, targets=TARGETS),
        strict=True,
    )
    assert list(found) == [best(fewest, target) for target in TARGETS]


@pytest.mark.parametrize("cap", [0, 3, 60, 500, 4000])
def test_a_cap_limits_results_but_not_tiles(small_games, cap):
    targets = TARGETS[::37]
    for game in small_games[::3]:
        fewest = brute_force(game.tiles, cap)
        expected = [best(fewest, target)[0] for target in targets]
        assert optimal.gaps(game.tiles, cap=cap, targets=targets).tolist() == expected, game


def test_six_tile_answers_are_legal_and_as_short_as_promised():
    for game in random_draws(100):
        place = game.target - 100
        promised = optimal.gaps(game.tiles)[place], optimal.fewest_steps(game.tiles)[place]
        assert gap_and_steps(game) == promised, game


def test_of_two_equal_gaps_the_shorter_wins_and_then_the_lower():
    assert optimal.solve(Game((2, 10), 9)) == Answer(10)
    assert optimal.solve(Game((2, 10), 11)) == Answer(10)
    assert optimal.solve(Game((2, 10), 16)).value == 12


def test_the_nearest_value_may_be_far_above_the_largest_target():
    assert optimal.solve(Game((19, 97), 1000)).value == 1843


def test_changing_a_result_does_not_change_the_next():
    optimal.gaps((2, 10))[:] = 0
    assert optimal.gaps((2, 10))[0] == 80


@pytest.mark.parametrize("at_once", [optimal.gaps, optimal.fewest_steps])
@pytest.mark.parametrize(
    ("tiles", "targets"),
    [((5,), [9]), ((0, 5), [9]), ((2, 5), [0]), ((2, 5), [1001]), ((2, 5), [1.5])],
)
def test_bad_tiles_and_targets_are_refused(at_once, tiles, targets):
    with pytest.raises(InvalidGameError):
        at_once(tiles, targets=targets)
