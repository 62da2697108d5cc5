import ast
import re
from collections import Counter
from itertools import permutations

import pytest

from compte.rules import OPERATORS, Game, combine
from compte.solutions import all_solutions

SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
RICH = Game((1, 2, 25, 50, 75, 100), 100)


def join(a, operator, b):
    """Combine two (value, form) pairs. A form is (run, multiset of signed terms)."""
    run = "sum" if operator in "+-" else "product"
    terms = Counter()
    for (_, form), sign in ((a, 1), (b, -1 if operator in "-/" else 1)):
        for (inner, term), count in form[1] if form[0] == run else [((1, form), 1)]:
            terms[sign * inner, term] += count
    return combine(a[0], operator, b[0]), (run, frozenset(terms.items()))


def read(node):
    """The value and form of an expression under normal precedence. Every step must be legal."""
    if isinstance(node, ast.Constant):
        return node.value, ("tile", node.value)
    value, form = join(read(node.left), SYMBOLS[type(node.op)], read(node.right))
    assert value is not None, ast.unparse(node)
    return value, form


def parse(text):
    return ast.parse(text, mode="eval").body


def brute_force(hand):
    made = set(hand)
    for i, j in permutations(range(len(hand)), 2):
        rest = [item for place, item in enumerate(hand) if place not in (i, j)]
        for operator in OPERATORS:
            if combine(hand[i][0], operator, hand[j][0]):
                made |= brute_force([join(hand[i], operator, hand[j]), *rest])
    return made


def tiles_of(text):
    return Counter(map(int, re.findall(r"\d+", text)))


def test_the_game_from_television_has_two_solutions():
    assert all_solutions(Game((25, 50, 75, 100, 3, 6), 952)) == [
        "(100 + 3) * 75 * 6 / 50 + 25",
        "((100 + 6) * 75 * 3 - 50) / 25",
    ]


def test_a_rich_game_has_1696_distinct_legal_solutions():
    listed = all_solutions(RICH)
    made = {read(parse(text)) for text in listed}
    assert len(listed) == len(made) == 1_696
    assert {value for value, _ in made} == {100}
    assert all(tiles_of(text) <= Counter(RICH.tiles) for text in listed)


def test_the_fewest_tiles_come_first_whatever_the_order_of_the_tiles():
    listed = all_solutions(RICH)
    sizes = [tiles_of(text).total() for text in listed]
    assert sizes == sorted(sizes)
    assert listed[:5] == ["100", "50 * 2", "100 * 1", "100 / 1", "75 + 25"]
    assert all_solutions(Game(RICH.tiles[::-1], RICH.target)) == listed


def test_only_the_needed_parentheses_are_written():
    for text in all_solutions(RICH):
        assert ast.unparse(parse(text)) == text
        assert not re.search(r"\([^-+()]*\)", text)


@pytest.mark.parametrize(
    ("target", "nearest"), [(16, ["10 + 2", "10 * 2"]), (9, ["10", "10 - 2"]), (1, ["2"])]
)
def test_with_no_exact_answer_the_nearest_on_both_sides_are_listed(target, nearest):
    assert all_solutions(Game((2, 10), target)) == nearest


def test_small_games_agree_with_brute_force(small_games):
    for game in [game for game in small_games if len(game.tiles) <= 4]:
        made = brute_force([(tile, ("tile", tile)) for tile in game.tiles])
        gap = min(game.gap(value) for value, _ in made)
        expected = Counter(item for item in made if game.gap(item[0]) == gap)
        assert Counter(read(parse(text)) for text in all_solutions(game)) == expected, game
