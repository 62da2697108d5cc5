from compte import classic, optimal
from compte.referee import referee
from compte.rules import Answer, Game, Step

NO_RULES = {"ones": "off", "same": "off", "cap": 65535, "parity": "off", "cut": "off"}


def test_operations_go_in_the_stated_order():
    search = classic.search(Game([12, 4], 8), NO_RULES)
    assert [answer.value for answer in search.improvements] == [4, 8]
    assert (search.operations, search.answer) == (4, Answer(8, (Step(12, "-", 4, 8),)))


def test_skips_do_not_count_and_drops_do():
    assert classic.search(Game([9, 1], 2)).operations == 2  # No * or / by 1.
    assert classic.search(Game([9, 4], 2)).operations == 3  # No odd over even.
    assert classic.search(Game([9, 4], 900)).operations == 2  # Cut after * and +.
    assert classic.search(Game([100, 50], 120)).operations == 4  # 5000 and 50 are dropped.


def test_the_baselines_literal_rules_lose_answers():
    assert classic.search(Game([6, 3], 2)).answer.value == 2
    assert classic.search(Game([6, 3], 2), {"parity": "mixed"}).answer.value == 3
    game = Game([9, 2, 100], 700)
    assert classic.search(game).answer.value == 700
    assert classic.search(game, {"cut": "all"}).answer.value != 700


def test_the_default_rules_lose_nothing_below_the_cap():
    for tiles in ([2, 3, 7, 9], [1, 1, 4, 8], [6, 3, 2, 5]):
        for target in range(1, 400, 3):
            game = Game(tiles, target)
            assert game.gap(classic.search(game).answer.value) == optimal.best_gap(game)


def test_every_improvement_is_legal_and_has_no_unused_step():
    game = Game([25, 50, 75, 100, 3, 6], 456)
    for answer in classic.search(game).improvements:
        referee(game, answer)
        for place, step in enumerate(answer.steps[:-1], 1):
            assert any(step.result in (later.a, later.b) for later in answer.steps[place:])
