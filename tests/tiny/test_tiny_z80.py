import random
from functools import cache
from pathlib import Path

import pytest

from compte import decks, tiny
from compte.rules import Game
from zxbench import Hardware, Variant
from zxbench.machine.timing import STOCK_FRAME, Clock
from zxbench.numbers_game.games_file import read_games
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.solving import disagreement
from zxbench.numbers_game.workloads import Z80Solver

LONG_GAME = Game([25, 50, 75, 100, 2, 10], 862)
# Windows here grow past 24 bits, and let many values through that do not divide.
LOOSE_GAME = Game([100, 100, 99, 99, 98, 97], 550)
EDGE_GAMES = [
    Game([100, 2, 5, 9, 8, 4], 100),
    Game([1, 1], 1000),
    Game([100, 100], 1),
    Game([2, 3, 2, 4, 1, 6], 999),
    Game([100] * 6, 550),
]
WIDE_GAMES = [Game([3, 3, 25, 50, 75, 100], 996), Game([1, 3, 25, 50, 75, 100], 989)]

whole_search = cache(tiny.search)


def solver(settings=None, time_limit=None, origin=None, **hardware):
    return Variant(Z80Solver(SOLVERS["tiny"], time_limit, origin), settings, Hardware(**hardware))


@pytest.fixture(scope="module")
def default():
    return solver()


def assert_follows_model(variant, games):
    for game in games:
        measured, model = variant.measure_counting(game), tiny.search(game, variant.settings)
        assert measured.verdict.is_optimal, game
        assert measured.answer.answer == model.answer, game
        assert measured.counts["operations"] == model.operations, game


def test_draws_and_free_tiles_get_the_best_gap_in_the_fewest_steps(default, odd_games):
    for game in [*decks.random_draws(100, seed=3), *odd_games(60, seed=4)]:
        assert default.measure(game).verdict.is_optimal, game


def test_each_setting_follows_the_model(settings, odd_games):
    games = [*EDGE_GAMES[:3], *odd_games(12, seed=6, sizes=(2, 3, 4, 4, 5))]
    if "twins" not in settings:  # Six tiles are quick to model if they are equal.
        games.append(Game([100] * 6, 550))
    assert_follows_model(solver(settings), games)


def test_games_with_wide_numbers_follow_the_model(default):
    assert_follows_model(default, [*WIDE_GAMES, LOOSE_GAME])


def test_a_rule_that_is_off_is_not_assembled(default, rule):
    size = len(solver({rule: "off"}).program.image.code)
    assert size < len(default.program.image.code)


def test_any_origin():
    assert_follows_model(solver(origin=0x80F3), EDGE_GAMES)


def test_a_search_that_was_cut_short_leaves_nothing_behind(default):
    for game in EDGE_GAMES:
        default.workload.play(default.program, Game([25, 50, 75, 100, 3, 6], 456))
        assert default.workload.play(default.program, game).answer == whole_search(game).answer


def test_the_slowest_games_known_keep_to_the_times_in_the_docs(default):
    free_games = read_games(Path(__file__).with_name("hard_free_games.txt"))
    for game, seconds in (
        (default.workload.fixed_cases()[0], 21),
        (free_games[0], 43.8),
        (free_games[4], 36),
    ):
        measured = default.measure(game)
        assert measured.verdict.is_optimal
        assert measured.tstates <= Clock().tstates(seconds)


def test_it_fits_in_1536_bytes_with_an_interrupt_at_its_deepest(zx, tmp_path):
    # This answer has a node for each tile, and at this speed it is found before any interrupt.
    variant = solver(clock_mhz=1000)
    variant.measure(Game([2, 7, 9, 7, 25, 6], 967))
    assert variant.program.stack_depth == 162

    (tmp_path / "wait.asm").write_text(" org 32768\n halt\n ret\n")
    waiting = zx.load(tmp_path / "wait.asm")
    waiting.call()
    return_address = 2
    assert variant.size + waiting.stack_depth - return_address <= 1536


@pytest.mark.parametrize("frames", [1, 2, 8, 9, 10, 14, 50, 200])
@pytest.mark.parametrize("game", [LONG_GAME, LOOSE_GAME], ids=str)
def test_stopped_by_the_clock_it_gives_an_answer_of_the_model(game, frames):
    measured = solver(time_limit=frames / 50).measure(game)
    assert not measured.answer.finished
    assert measured.answer.answer is not None
    assert (frames - 9) * STOCK_FRAME < measured.tstates <= frames * STOCK_FRAME
    assert disagreement(measured.answer, whole_search(game)) is None


@pytest.mark.parametrize("multiplier", [255, 256, 257, 512, 4096])
def test_a_multiplier_may_have_a_low_byte_of_zero(default, multiplier):
    product = default.program.call("multiply", a=0, hl=1999, c=0, de=multiplier)
    assert product.a << 16 | product.hl == 1999 * multiplier


def test_division_and_multiplication_have_24_bits():
    program, draw = solver({"kinds": "off"}).program, random.Random(0)
    for _ in range(1000):
        a, b = (draw.getrandbits(draw.randint(1, 24)) or 1 for _ in range(2))
        operands = {"a": a >> 16, "hl": a & 0xFFFF, "c": b >> 16, "de": b & 0xFFFF}
        divided = program.call("divide", **operands)
        assert (divided.a << 16 | divided.hl, divided.f & 1) == (a // b, a % b > 0)
        if min(a, b) < 65536:
            product = program.call("multiply", **operands)
            assert product.a << 16 | product.hl == min(a * b, tiny.LARGEST), (a, b)
