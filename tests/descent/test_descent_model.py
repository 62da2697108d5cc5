from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compte import descent
from compte.model import InvalidOptionError
from compte.referee import referee
from compte.rules import Answer, Game


@cache
def built_upward(tiles):
    """What + - * make of the tiles, one at a time: the descent, read the other way."""
    values = set(tiles)
    for slot, tile in enumerate(tiles):
        for value in built_upward(tiles[:slot] + tiles[slot + 1 :]):
            values |= {value + tile, value - tile, value * tile}
    return {value for value in values if value > 0}


@given(st.lists(st.integers(1, 12), min_size=2, max_size=5), st.integers(1, 400))
def test_it_finds_the_target_or_else_one_above_or_else_one_below(tiles, target):
    game = Game(tiles, target)
    made = built_upward(game.tiles)
    values = [value for value in (target, target + 1, target - 1) if value in made]
    answer = descent.search(game).answer
    if values:
        assert answer.value == values[0]
        referee(game, answer)
        assert all(step.a >= step.b for step in answer.steps)
    else:
        assert answer is None


def test_a_tile_is_an_answer_of_no_steps():
    assert descent.search(Game((2, 5, 9, 8, 4, 100), 100)).answer == Answer(100)


@pytest.mark.parametrize(("tiles", "each_time"), [((2, 3), 6), ((1, 3), 5), ((3, 3), 3)])
def test_it_skips_division_by_one_and_repeated_tiles(tiles, each_time):
    assert descent.search(Game(tiles, 500)).operations == 3 * each_time


def test_it_has_no_options():
    with pytest.raises(InvalidOptionError):
        descent.search(Game((2, 3), 5), {"cap": 4000})
