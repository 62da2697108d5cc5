import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compte.referee import referee
from compte.rules import OPERATORS, Answer, Step, combine
from zxbench import Program

FAMOUS = [25, 50, 75, 100, 3, 6]
FREE = ["yellow"] * 4 + ["white"] * 2
MOST = 100 * 75 * 50 * 25 * 10 * 10


@pytest.fixture
def playing(player):
    player.deal("1", FAMOUS, 952)
    return player


def written(player):
    return [str(step) for step in player.steps()]


@pytest.mark.parametrize(
    "keys",
    [
        "100+6\n106*3\n318-50\n75/25\n",
        "100k6l106b3l318j50l75v25l",
        "100K6X3J50=75V25=",
        "100+6\n*3\n/-50\n75/25\n",
    ],
)
def test_the_ways_to_type_steps(playing, keys):
    playing.press(keys)
    assert written(playing) == ["100 + 6 = 106", "106 * 3 = 318", "318 - 50 = 268", "75 / 25 = 3"]
    assert (playing.entry(), playing.message()) == ("_", "")


def test_tiles_show_whether_they_are_free_chosen_or_spent(playing):
    assert playing.tile_colours() == FREE
    playing.press("25+3\n75*")
    assert playing.tile_colours() == ["blue", "yellow", "green", "yellow", "blue", "white"]


@pytest.mark.parametrize(
    ("keys", "message", "entry", "steps"),
    [
        ("9", "You do not have that number", "_", 0),
        ("0", "You do not have that number", "_", 0),
        ("1000", "You do not have that number", "100_", 0),
        ("10+", "You do not have that number", "10_", 0),
        ("6*10\n", "You do not have that number", "6 * 10_", 0),
        ("6*6", "You do not have that number", "6 * _", 0),
        ("6*3\n6", "You do not have that number", "_", 1),
        ("6*3+25\n18", "You do not have that number", "1_", 2),
        ("3-6\n", "A result must be above zero", "3 - _", 0),
        ("25+50-75\n", "A result must be above zero", "75 - _", 1),
        ("100/3\n", "That does not divide exactly", "100 / _", 0),
        ("3/6+", "That does not divide exactly", "3 / _", 0),
        ("+", "Type a number first", "_", 0),
        ("\n", "Type a number first", "_", 0),
        ("6*\n", "Type a number first", "6 * _", 0),
        ("6\n", "Now type + - * or /", "6_", 0),
        ("z", "There is nothing to undo", "_", 0),
        ("25+50+75+100+3+6+2", "You do not have that number", "259 + _", 5),
    ],
)
def test_an_illegal_key_is_refused_with_the_reason(playing, keys, message, entry, steps):
    playing.press(keys)
    assert (playing.message(), playing.entry(), len(playing.steps())) == (message, entry, steps)


def test_refusals_in_french(load):
    player = load()
    player.press("f")
    player.deal("1", FAMOUS, 952)
    player.press("z")
    assert player.message() == "Il n'y a rien à annuler"
    player.press("3-6\n")
    assert player.message() == "Il faut un résultat positif"


def test_delete_goes_back_a_key_at_a_time(playing):
    playing.press("6*3\n75+25")
    for entry in ["75 + 2_", "75 + _", "75_", "7_", "_"]:
        playing.press("{delete}")
        assert (playing.entry(), written(playing)) == (entry, ["6 * 3 = 18"])
    playing.press("{delete}")
    assert (written(playing), playing.tile_colours()) == ([], FREE)


def test_undo_frees_the_numbers_of_each_step(playing):
    playing.press("25+50+75+100+3+6+")
    for left in range(5, -1, -1):
        playing.press("z")
        assert (len(playing.steps()), playing.entry()) == (left, "_")
    assert playing.tile_colours() == FREE
    playing.press("6*100-75\n")
    assert written(playing) == ["6 * 100 = 600", "600 - 75 = 525"]


def test_the_largest_product_and_twin_tiles(player):
    player.deal("1", [100, 75, 50, 25, 10, 10], 999)
    player.press("100*75*50*25*10*10\n")
    assert player.steps()[-1] == Step(MOST // 10, "*", 10, MOST)
    player.press("z10*93750000\n")
    assert player.steps()[-1] == Step(10, "*", MOST // 10, MOST)


def test_a_wide_number_is_not_taken_for_its_low_16_bits(player):
    player.deal("1", [75, 25, 7, 5, 1, 2], 189)
    player.press("75*25*7*5\n")
    assert player.steps()[-1].result == 65536 + 89
    assert player.gauges()[0] == 75


def test_random_typing_makes_only_legal_steps(player):
    choose = random.Random(1).choice
    made = set()
    for key in "1" + " " * 7:
        player.deal(key, [choose([1, 2, 3, 4, 6, 10, 25]) for _ in range(6)], 997)
        game = player.game()
        for _ in range(16):
            numbers = [*game.tiles, *(step.result for step in player.steps())]
            ending = choose([*"\n\n\n+-*/z", "{delete}"])
            player.press(f"{choose(numbers)}{choose(OPERATORS)}{choose(numbers)}{ending}")
            if steps := player.steps():
                referee(game, Answer(steps[-1].result, steps))
                made.update(steps)
        player.press("f")
    assert {step.operator for step in made} == set(OPERATORS)


def test_the_arithmetic_is_the_rules(game_image):
    program = Program(game_image)
    step = program.address("steps")
    numbers = st.integers(1, 300) | st.integers(1, 30_000) | st.integers(1, MOST)

    @given(numbers, st.sampled_from(OPERATORS), numbers, st.booleans())
    def check(a, operator, b, is_multiple):
        if operator == "*" or is_multiple:
            a = 1 + a % (MOST // b)
            a *= 1 if operator == "*" else b
        program.write(step, struct.pack("<IcI", a, operator.encode(), b))
        refused = program.call("calculate", ix=step).carry
        assert (None if refused else program.peek(step + 9, 4)) == combine(a, operator, b)

    check()
