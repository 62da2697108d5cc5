import numpy as np
import pytest

from compte.rules import Game, InvalidGameError, Step, combine


@pytest.mark.parametrize(
    ("a", "operator", "b", "result"),
    [
        (7, "+", 5, 12),
        (7, "*", 5, 35),
        (7, "-", 5, 2),
        (5, "-", 7, None),
        (5, "-", 5, None),
        (35, "/", 5, 7),
        (5, "/", 5, 1),
        (36, "/", 5, None),
        (5, "/", 35, None),
    ],
)
def test_a_step_gives_a_positive_whole_number_or_nothing(a, operator, b, result):
    assert combine(a, operator, b) == result


def test_an_unknown_operator_is_named():
    with pytest.raises(ValueError, match="'x' is not one of"):
        combine(2, "x", 3)


@pytest.mark.parametrize(
    ("tiles", "target", "message"),
    [
        ([5], 100, "2 to 6 tiles, not 1"),
        ([1] * 7, 100, "2 to 6 tiles, not 7"),
        ([0, 5], 100, "tile 0 is outside 1 to 100"),
        ([5, 101], 100, "tile 101 is outside 1 to 100"),
        ([5, 2.5], 100, "tile 2.5 is not a whole number"),
        ([5, "7"], 100, "tile '7' is not a whole number"),
        ([5, 7], 0, "target 0 is outside 1 to 1000"),
        ([5, 7], 1001, "target 1001 is outside 1 to 1000"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause(tiles, target, message):
    with pytest.raises(InvalidGameError, match=message):
        Game(tiles, target)


@pytest.mark.parametrize(("tiles", "target"), [((1, 1), 1), ((100,) * 6, 1000)])
def test_the_limits_themselves_are_accepted(tiles, target):
    game = Game(iter(tiles), target)
    assert (game.tiles, game.target) == (tiles, target)


def test_numpy_numbers_become_plain_integers_that_cannot_overflow():
    game = Game(np.array([100, 3], dtype=np.uint8), np.int16(300))
    assert {type(number) for number in (*game.tiles, game.target)} == {int}
    assert game in {Game([100, 3], 300)}


def test_the_gap_is_the_same_on_either_side():
    game = Game([3, 4], 10)
    assert [game.gap(value) for value in (7, 10, 13)] == [3, 0, 3]


def test_games_and_steps_read_as_people_say_them():
    assert str(Game([25, 3], 75)) == "75 from 25 3"
    assert str(Step(25, "*", 3, 75)) == "25 * 3 = 75"
