"""The block as asm/solvers/parameter-block.md gives it, by its offsets alone, for every solver."""

import pytest

from zxbench import Variant
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver

S = 32768


@pytest.fixture(params=SOLVERS)
def program(request):
    return Variant(Z80Solver(SOLVERS[request.param])).program


def put(program, count, tiles, target):
    program.write(S + 4, [count, *tiles])
    program.poke(S + 11, target, size=2)


def test_poke_and_usr_from_basic(program):
    program.enter(
        f"POKE {S + 4},2: POKE {S + 5},7: POKE {S + 6},100: POKE {S + 11},188: POKE {S + 12},2: "
        f"LET status=USR {S}: LET after=SQR 16"
    )
    assert program.spectrum.variables() == {"status": 0, "after": 4}
    assert [program.peek(S + offset) for offset in (3, 15, 16)] == [1, 0, 1]
    assert program.peek(S + 17, 4) == 700
    step = [program.peek(S + at, size) for at, size in ((21, 4), (25, 1), (26, 4), (30, 4))]
    assert step == [100, ord("*"), 7, 700]


def test_it_keeps_its_inputs_and_basics_registers_and_clears_old_outputs(program):
    put(program, 3, [5, 7, 10], 45)
    program.call(S)
    put(program, 2, [9, 4], 9)
    inputs = program.read(S + 4, 11)
    assert program.call(S, preserves="iy hl'").bc == 0
    assert program.read(S + 4, 11) == inputs
    assert program.read(S + 15, 71) == bytes([0, 0, 9]) + bytes(68)


@pytest.mark.parametrize(
    ("count", "tiles", "target"),
    [
        (1, [5], 5),
        (0, [], 5),
        (7, [1] * 6, 5),
        (255, [1] * 6, 5),
        (2, [5, 0], 5),
        (6, [1, 1, 1, 1, 1, 101], 5),
        (2, [5, 5], 0),
        (2, [5, 5], 1001),
        (2, [5, 5], 65535),
    ],
)
def test_bad_input_gives_its_status_and_no_answer(program, count, tiles, target):
    put(program, count, tiles, target)
    assert program.call(S).bc == 3
    assert program.read(S + 15, 6) == bytes([3, 0, 0, 0, 0, 0])


def test_the_largest_inputs_are_accepted(program):
    put(program, 2, [100, 10], 1000)
    assert (program.call(S).bc, program.peek(S + 17, 4)) == (0, 1000)
