import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from compte import decks, descent
from compte.rules import Game
from zxbench import Variant
from zxbench.machine.timing import STOCK_FRAME, Clock
from zxbench.numbers_game.block import Status
from zxbench.numbers_game.solvers import find_solver
from zxbench.numbers_game.workloads import Z80Solver

SLOWEST = Game((1, 2, 3, 4, 5, 6), 995)
SLOWEST_FIRST_SEARCH = Game((1, 2, 3, 4, 6, 7), 708)
TILES = st.lists(st.integers(1, 10) | st.integers(1, 100), min_size=2, max_size=4)


def build(**keywords):
    return Variant(Z80Solver(find_solver("descent"), **keywords))


@pytest.fixture(scope="module")
def solver():
    return build()


@settings(max_examples=150)
@given(TILES, st.integers(1, 100) | st.integers(1, 1000))
@example([5, 5], 1)  # 0 is not tried as the value below
@example([10, 100, 1], 1000)
@example([1, 7], 257)  # its low byte is a tile
@example([2, 3], 256)  # its low byte is an empty slot
@example([100, 5, 2, 1], 999)
@example([3, 7, 7, 25, 2, 9], 1000)
def test_steps_and_operations_are_the_models(solver, tiles, target):
    game = Game(tiles, target)
    model, measured = descent.search(game), solver.measure_counting(game)
    assert measured.verdict.fault is None
    assert measured.answer.answer == model.answer
    assert measured.counts == {"operations": model.operations}
    status = Status.FINISHED if model.answer else Status.NO_ANSWER
    assert solver.program.peek("block_status") == status


@pytest.mark.parametrize("origin", [24576, 32768, *range(40000, 40256, 51), 64900])
def test_random_draws_at_any_origin(origin):
    solver = build(origin=origin)
    for game in decks.random_draws(3, seed=origin):
        assert solver.measure(game).answer.answer == descent.search(game).answer


def test_nothing_is_left_over_from_the_game_before(solver):
    program, play = solver.program, solver.workload.play
    assert play(program, Game((2, 3, 4, 5, 6, 7), 840)).answer.value == 840
    program.poke("block_count", 2)
    program.poke("block_target", 24, 2)
    assert program.call("solver", preserves="iy alt_hl").bc == Status.NO_ANSWER
    assert program.peek("block_value", 4) == program.peek("block_length") == 0


@pytest.mark.parametrize("frames", [1, 2, 3, 50])
def test_the_clock_stops_it_in_time_with_no_answer(frames):
    solver = build(time_limit=Clock().seconds(frames * STOCK_FRAME + 100))
    tstates = solver.measure(SLOWEST).tstates
    assert (frames - 3) * STOCK_FRAME < tstates <= frames * STOCK_FRAME
    assert solver.program.peek("block_status") == Status.TIMED_OUT
    assert solver.program.peek("block_value", 4) == 0


@pytest.mark.parametrize("game", [SLOWEST, SLOWEST_FIRST_SEARCH], ids=str)
def test_the_slowest_games_need_no_change_over_by_the_clock(solver, game):
    program, starts = solver.program, []
    start_from = next(label for label in program.image.labels if label.name == "start_from")
    solver.measure(game)
    watch = (start_from.address, lambda _: starts.append(program.spectrum.engine.now))
    end = program.call("solver", watch=watch).tstates
    _, above, below = map(Clock().seconds, starts)
    assert above < 13
    assert below < 25
    assert Clock().seconds(end) < 36


@pytest.mark.parametrize(("limit", "finished"), [("45", True), ("0.1", False)])
def test_solve_says_that_there_is_no_answer(cli, limit, finished):
    command = f"solve 1 2 3 4 5 --target 999 --solver descent --time-limit {limit}"
    ran = cli(command)
    assert (ran.status, ran.err) == (0, "")
    assert "no answer" in ran.out
    (record,) = cli(f"{command} --json").records
    assert record["value"] is record["gap"] is record["steps"] is None
    assert (record["finished"], record["optimal"]) == (finished, False)
