from compte import decks, space
from compte.optimal import best_gap, gaps
from compte.rules import Game

NEEDS_17_BITS = (3, 3, 25, 50, 75, 100)


def test_the_whole_space_of_the_24_tile_deck():
    assert space.survey(decks.tile_sets(decks.DECK_24)) == space.Survey(
        tile_sets=13_243,
        games=11_918_700,
        exact=10_871_986,
        gap_one=744_562,
        gap_sum=22_588_088,
        sets_solving_every_target=1_226,
    )


def test_a_16_bit_cap_loses_exact_answers_and_near_misses():
    near_miss = Game((1, 3, 25, 50, 75, 100), 989)
    worse = list(space.games_made_worse([near_miss.tiles, NEEDS_17_BITS], cap=65_535))
    assert {near_miss, Game(NEEDS_17_BITS, 996)} <= set(worse)
    assert all(
        gaps(game.tiles, cap=65_535, targets=[game.target]) > best_gap(game) for game in worse
    )


def test_the_largest_intermediate_is_the_lowest_cap_that_loses_no_exact_answer():
    assert space.largest_intermediate([(1, 2, 3, 4, 5, 6), NEEDS_17_BITS, (5, 50)]) == 99_600
    assert space.largest_intermediate([(5, 50)]) == 250
    assert gaps(NEEDS_17_BITS, cap=99_600, targets=[996]) == 0
    assert gaps(NEEDS_17_BITS, cap=99_599, targets=[996]) > 0
