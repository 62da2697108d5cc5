from functools import cache
from pathlib import Path

import pytest

from compte import decks, fast, optimal
from compte.fast._search import Searcher
from compte.rules import Game
from compte.space import games_made_worse
from zxbench import Hardware, Variant
from zxbench.machine.timing import STOCK_FRAME, Clock
from zxbench.numbers_game.games_file import read_games
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.solving import disagreement
from zxbench.numbers_game.workloads import Z80Solver

LONG_GAME = Game([25, 50, 75, 100, 2, 10], 862)
# Windows here grow past 16 bits, and let many values through that do not divide.
LOOSE_GAME = Game([100, 100, 99, 99, 98, 97], 550)
EDGE_GAMES = [
    Game([100, 2, 5, 9, 8, 4], 100),
    Game([1, 1], 1000),
    Game([100, 100], 1),
    Game([2, 3, 2, 4, 1, 6], 999),
    Game([3, 3, 25, 50, 75, 100], 996),
    Game([1, 3, 25, 50, 75, 100], 989),
    LOOSE_GAME,
]
# Each of these has its best answer in a rare form.
RARE_GAMES = [
    Game([50, 50, 1, 1, 99, 1], 799),  # 50 * (50 - 99 / (1 + 1 + 1)): a tile over a triple
    Game([99, 1, 50, 1, 1, 1], 20),
    Game([33, 62, 86, 35, 61, 82], 886),  # One huge product less another
    Game([42, 81, 64, 92, 59, 40], 608),
]


def solver(settings=None, time_limit=None, origin=None, **hardware):
    return Variant(Z80Solver(SOLVERS["fast"], time_limit, origin), settings, Hardware(**hardware))


@pytest.fixture(scope="module")
def default():
    return solver()


def assert_best(variant, games):
    for game in games:
        measured, best = variant.measure(game), optimal.solve(game)
        assert (measured.verdict.fault, measured.verdict.loss) == (None, 0), game
        assert len(measured.answer.answer.steps) == len(best.steps), game


def assert_follows_model(variant, games):
    for game in games:
        outcome = variant.measure(game).answer
        assert outcome.finished
        assert outcome.answer == fast.search(game, variant.settings).answer, game


@pytest.mark.parametrize("deck", [decks.DECK_24, decks.DECK_28], ids=["24 tiles", "28 tiles"])
def test_draws_get_the_best_answer(default, deck):
    assert_best(default, decks.random_draws(250, seed=3, deck=deck))


def test_free_tiles_get_the_best_answer(default, odd_games):
    assert_best(default, [*EDGE_GAMES, *RARE_GAMES, *odd_games(400, seed=4)])


@pytest.mark.parametrize("tile", [1, 2, 10, 100])
def test_six_equal_tiles_get_the_best_answer(default, tile):
    assert_best(default, (Game([tile] * 6, target) for target in range(1, 1001, 27)))


def test_the_games_that_need_more_than_16_bits_get_the_best_answer(default):
    # Sets with three large tiles are enough: the count shows that none is missed.
    large = [tiles for tiles in decks.tile_sets() if tiles[3] in decks.LARGE_TILES]
    games = list(games_made_worse(large, 65535))
    assert len(games) == 125
    assert_best(default, games)


def test_each_setting_follows_the_model(settings, odd_games):
    games = [*EDGE_GAMES[:5], *decks.random_draws(20, seed=5), *odd_games(30, seed=6)]
    assert_follows_model(solver(settings, contended=False), games)


class CountedSolver(Z80Solver):
    """Counts the passes of each label that the model counts too."""

    LABELS = (
        "attempt_rest",
        "descend",
        "undo_multiply",
        "undo_divide",
        "look_up_slot",
        "list_paired",
    )

    def counters(self, image):
        return {label: [image.symbols[label]] for label in self.LABELS}


def test_each_setting_does_the_same_work_as_the_model(settings, odd_games):
    variant = Variant(CountedSolver(SOLVERS["fast"]), settings, Hardware(contended=False))
    rules = {name for name, value in variant.settings.items() if value == "on"}
    for game in [LONG_GAME, *RARE_GAMES[:3], *odd_games(12, seed=7)]:
        model = Searcher(game, rules)
        model.search()
        expected = {label: model.passes[label] for label in CountedSolver.LABELS}
        assert variant.measure_counting(game).counts == expected, game


@pytest.mark.parametrize("name", [option.name for option in fast.OPTIONS])
def test_a_rule_that_is_off_is_not_assembled(default, name):
    assert len(solver({name: "off"}).program.image.code) < len(default.program.image.code)


@pytest.mark.parametrize("origin", [24001, 0x80F3, 0xD87F])
def test_any_origin(origin):
    assert_follows_model(solver(origin=origin), EDGE_GAMES)


@pytest.mark.parametrize("slots", range(4))
def test_any_number_of_slots_before_the_pages(default, slots):
    image = default.program.image
    assert_follows_model(solver(origin=image.origin + (-image.end - 64 * slots) % 256), EDGE_GAMES)


@pytest.mark.parametrize("filler", [0x00, 0x5A, 0xFF])
def test_the_work_areas_may_hold_anything(default, filler):
    program = default.program
    start, end = program.image.end, program.address("solver_end")
    for game in EDGE_GAMES:
        program.write(start, bytes([filler]) * (end - start))
        assert default.workload.play(program, game).answer == whole_search(game).answer


def test_the_hard_games_keep_to_time_and_to_8_kb_at_any_origin(default):
    # The slots follow the code, so the worst origin makes that overrun a slot's start by a byte.
    image, slot_size = default.program.image, 64
    variant = solver(origin=image.origin + (1 - image.end) % slot_size)
    assert variant.program.address("FIRST_SLOT") - variant.program.image.end == slot_size - 1
    free_games = read_games(Path(__file__).with_name("hard_free_games.txt"))
    for games, seconds in ((variant.workload.fixed_cases(), 1.7), (free_games, 3.37)):
        assert max(variant.measure(game).tstates for game in games) <= Clock().tstates(seconds)
    assert variant.size <= 8192


@pytest.mark.parametrize("frames", [1, 2, 3, 4, 6, 9, 14, 20])
@pytest.mark.parametrize("game", [LONG_GAME, LOOSE_GAME], ids=str)
def test_stopped_by_the_clock_it_gives_an_answer_of_the_model(game, frames):
    measured = solver(time_limit=frames / 50).measure(game)
    assert not measured.answer.finished
    assert measured.answer.answer is not None
    assert (frames - 3) * STOCK_FRAME < measured.tstates <= frames * STOCK_FRAME
    assert disagreement(measured.answer, whole_search(game)) is None


whole_search = cache(fast.search)
