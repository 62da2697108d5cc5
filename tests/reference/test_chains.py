import ast
from fractions import Fraction
from itertools import permutations, product
from math import trunc
from operator import add, mul, sub

import pytest

from compte.chains import Chain, all_chains
from compte.rules import Game, combine

LOOSE = {"+": add, "-": sub, "*": mul, "/": lambda a, b: trunc(Fraction(a, b))}


def brute_force(game):
    for length in range(1, len(game.tiles) + 1):
        for first, *rest in sorted(set(permutations(game.tiles, length))):
            for operators in product(LOOSE, repeat=len(rest)):
                value, text, keeps_rules = first, str(first), True
                for operator, tile in zip(operators, rest, strict=True):
                    keeps_rules = keeps_rules and combine(value, operator, tile) is not None
                    value, text = LOOSE[operator](value, tile), f"({text} {operator} {tile})"
                if value == game.target:
                    yield Chain(ast.unparse(ast.parse(text)), keeps_rules)


@pytest.mark.parametrize(
    ("tiles", "target", "count", "legal"),
    [((10, 22, 36, 43, 73, 94), 162, 854, 530), ((34, 37, 57, 58, 66, 82), 431, 4, 0)],
)
def test_known_games(tiles, target, count, legal):
    chains = all_chains(Game(tiles, target))
    assert len(chains) == len({chain.text for chain in chains}) == count
    assert sum(chain.keeps_rules for chain in chains) == legal


def test_small_games_agree_with_brute_force(small_games):
    for game in small_games:
        assert all_chains(game) == list(brute_force(game)), game


def test_division_truncates_toward_zero():
    assert Chain("(1 - 8) / 2 + 20", keeps_rules=False) in all_chains(Game((1, 8, 2, 20), 17))


def test_a_target_that_no_chain_reaches_lists_nothing():
    assert all_chains(Game((2, 10), 11)) == []
