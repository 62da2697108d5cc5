import random
from functools import cache

import pytest

from compte import classic, decks
from compte.rules import Game
from zxbench import Hardware, Variant
from zxbench.machine.system import FRAMES
from zxbench.machine.timing import STOCK_FRAME
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.solving import disagreement
from zxbench.numbers_game.workloads import Z80Solver

LONG_GAME = Game([25, 50, 75, 100, 3, 6], 340)
GAMES = [
    Game([100, 2, 5, 9, 8, 4], 100),
    Game([100, 100, 100, 100], 1000),
    Game([100, 100, 3, 2, 99], 1),
    Game([1, 1, 1, 1, 1], 7),
    Game([6, 3], 2),
    Game([3, 5, 75, 9, 1, 10], 855),
]


def solver(settings=None, time_limit=None, origin=None, **hardware):
    workload = Z80Solver(SOLVERS["classic"], time_limit, origin)
    return Variant(workload, settings, Hardware(**hardware))


def small_games(count, seed):
    draw = random.Random(seed)
    for _ in range(count):
        deck = draw.choice([decks.DECK_28, range(1, 101)])
        yield Game(
            draw.choices(deck, k=draw.randint(2, 4)), draw.randint(1, draw.choice([60, 1000]))
        )


def assert_follows_model(variant, games):
    for game in games:
        measured, model = variant.measure_counting(game), classic.search(game, variant.settings)
        assert measured.verdict.fault is None
        assert measured.answer.finished
        assert measured.answer.answer == model.answer, game
        assert measured.counts == {"operations": model.operations}, game


def test_each_option_value_follows_the_model(settings):
    games = GAMES if settings.keys() <= {"multiply", "divide"} else GAMES[:-1]
    assert_follows_model(solver(settings, contended=False), [*games, *small_games(40, seed=1)])


@pytest.mark.parametrize("seed", range(8))
def test_mixed_options_follow_the_model(seed):
    draw = random.Random(seed)
    settings = {option.name: draw.choice(option.values) for option in classic.OPTIONS}
    assert_follows_model(solver(settings, contended=False), [*GAMES[:-1], *small_games(25, seed)])


def test_a_whole_six_tile_search_follows_the_model():
    assert_follows_model(solver(contended=False), [Game([2, 3, 2, 4, 1, 6], 999)])


@pytest.mark.parametrize("origin", [24001, 0x80F3, 0xF000])
def test_any_origin(origin):
    assert_follows_model(solver(origin=origin), GAMES)


@pytest.mark.parametrize("name", ["ones", "same", "parity", "cut"])
def test_a_rule_that_is_off_is_not_assembled(name):
    # With `ones` off, `same` has more to check.
    base = {"same": "off"} if name == "ones" else {}
    on, off = (solver(base | extra).program.image for extra in ({}, {name: "off"}))
    assert len(off.code) < len(on.code)


def test_it_fits_2_kb_and_45_seconds_on_a_game_that_takes_longer():
    variant = solver(time_limit=45)
    measured = variant.measure(LONG_GAME)
    assert not measured.answer.finished
    assert 157_500_000 - 3 * STOCK_FRAME < measured.tstates <= 157_500_000
    assert variant.size <= 2048


@pytest.mark.parametrize("seconds", [0.02, 0.04, 0.06, 0.1, 0.5])
@pytest.mark.parametrize("clock_mhz", [3.5, 14])
def test_stopped_by_the_clock_it_gives_an_answer_of_the_model(seconds, clock_mhz):
    game = Game([2, 3, 2, 4, 1, 6], 999)
    variant = solver(time_limit=seconds, clock_mhz=clock_mhz)
    measured = variant.measure(game)
    assert not measured.answer.finished
    assert measured.tstates <= seconds * clock_mhz * 1e6
    assert disagreement(measured.answer, whole_search(game)) is None


@cache
def whole_search(game):
    return classic.search(game)


def test_the_slowest_operations_still_keep_the_limit():
    settings = {"ones": "off", "cap": 65535, "divide": "repeated", "sort": "down"}
    game = Game([100, 100, 6, 1, 1, 1], 777)
    for seconds in (0.7, 0.9, 1.1, 1.3, 2):
        measured = solver(settings, seconds).measure(game)
        assert not measured.answer.finished
        assert measured.tstates <= seconds * 3.5e6


@pytest.mark.parametrize("frames", [0xFFFFFF, 0xFFF0, 0xFE])
def test_the_limit_holds_when_the_frame_counter_wraps(frames):
    variant = solver(time_limit=1)
    variant.program.poke(FRAMES, frames, size=3)
    variant.workload.play(variant.program, LONG_GAME)
    assert 46 * STOCK_FRAME < variant.program.tstates <= 50 * STOCK_FRAME
