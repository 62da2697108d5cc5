from collections import Counter
from itertools import pairwise
from math import comb, sqrt

import pytest

from compte.decks import DEALT_TARGETS, DECK_24, LARGE_TILES, SMALL_TILES
from zxbench import Program

ANY = 5


def deals(image, large, count):
    """From the Z80's own routine. Its seed is the frame counter of a machine just booted."""
    program = Program(image)
    program.call("start_random")
    program.poke("large_tiles", large)
    deal = program.address("deal")
    for _ in range(count):
        program.spectrum.call(deal)
        yield list(program.read("tiles", 6)), program.peek("target", 2)


def is_fair(observed, weights):
    """Pearson's test, failing one fair sample in 10,000 (by Wilson and Hilferty's formula)."""
    counts = Counter(observed)
    scale = counts.total() / sum(weights.values())
    statistic = sum((counts[key] - w * scale) ** 2 / (w * scale) for key, w in weights.items())
    spread = 2 / (9 * (len(weights) - 1))
    limit = (len(weights) - 1) * (1 - spread + 3.72 * sqrt(spread)) ** 3
    return counts.keys() <= weights.keys() and statistic < limit


def test_random_deals_are_fair(game_image):
    hands, targets = zip(*deals(game_image, ANY, 20_000), strict=True)
    deck = Counter(DECK_24)
    pairs = {(a, b): deck[a] * (deck[b] - (a == b)) for a in deck for b in deck}
    pairs = {pair: ways for pair, ways in pairs.items() if ways}

    assert all(Counter(hand) <= deck for hand in hands)
    for place in range(6):
        assert is_fair((hand[place] for hand in hands), deck)
        assert is_fair(((hand[place], hand[place - 1]) for hand in hands), pairs)
    large = (sum(tile > 10 for tile in hand) for hand in hands)
    assert is_fair(large, {n: comb(4, n) * comb(20, 6 - n) for n in range(5)})
    assert is_fair(targets, Counter(DEALT_TARGETS))
    assert {min(targets), max(targets)} == {100, 999}
    successive = [(a // 100, b // 100) for a, b in pairwise(targets)][::2]
    assert is_fair(successive, {(a, b): 1 for a in range(1, 10) for b in range(1, 10)})


def test_the_statistic_would_see_the_bias_of_a_remainder():
    biased = [byte % 100 for byte in range(256)] * 20
    assert not is_fair(biased, Counter(range(100)))


@pytest.mark.parametrize("large", range(5))
def test_deals_with_so_many_large_tiles_are_fair(game_image, large):
    hands = [hand for hand, _ in deals(game_image, large, 3000)]
    assert all(Counter(hand) <= Counter(DECK_24) for hand in hands)
    for place in range(6):
        pile = LARGE_TILES if place < large else SMALL_TILES
        assert is_fair((hand[place] for hand in hands), Counter(pile))


def test_the_menu_chooses_the_large_tiles(player):
    for large in range(5):
        player.press("3")
        player.press("1")
        assert sum(tile in LARGE_TILES for tile in player.tiles()) == large
        player.press("f")
        player.press("m")


def test_a_key_a_thousandth_of_a_second_later_gives_another_deal(load):
    games = set()
    for delay in range(10):
        player = load()
        player.wait(0.001 * (delay + 1))
        player.spectrum.hold("e")
        player.wait(0.1 - 0.001 * delay)
        player.press("{pause}1")
        games.add(player.game())
    assert len(games) == 10
