import json
import subprocess
import sys
from pathlib import Path

import pytest
import reference
from reference import Move
from workload import METHODS, AnyPosition, Tower

THREE_DISCS = "1AC 2AB 1CB 3AC 1BA 2BC 1AC"


def zxbench(words, *paths):
    command = [sys.executable, "-m", "zxbench", *words.split(), *paths]
    return subprocess.check_output(command, cwd=Path(__file__).parent, encoding="utf-8")


def load(zx, method):
    return zx.load("hanoi.asm", defines={"METHOD": METHODS[method]})


def test_the_reference():
    assert " ".join(map(str, reference.tower(3))) == THREE_DISCS
    assert reference.distances(5)["AAAAA"] == 2**5 - 1


def test_wrong_and_wasteful_answers_are_noticed():
    direct, aside, back = Move(1, "A", "C"), Move(1, "A", "B"), Move(1, "B", "C")
    assert Tower().judge(2, [aside]).fault == "move 2 is None, not 2AC"
    assert "cannot be made" in AnyPosition().judge("AA", [direct, Move(2, "A", "C")]).fault
    assert AnyPosition().judge("A", [aside]).fault == "the moves end at B"
    assert AnyPosition().judge("A", [aside, back]).loss == 1


@pytest.mark.parametrize("method", METHODS)
def test_every_method_makes_the_same_moves(zx, method):
    program = load(zx, method)
    for discs in range(1, 11):
        moves = Tower().play(program, discs)
        assert len(moves) == 2**discs - 1
        assert moves == list(reference.tower(discs))


@pytest.mark.parametrize("method", ["iterative", "binary"])  # `zxbench check` has recursive0.
def test_the_tallest_tower(zx, method):
    assert Tower().play(load(zx, method), 16) == list(reference.tower(16))


@pytest.mark.parametrize("n", [1, 3, 8])
def test_calls_and_depth_of_each_base_case(zx, n):
    expected = {"recursive0": (2 ** (n + 1) - 1, n + 1), "recursive1": (2**n - 1, n)}
    for method, (calls, depth) in expected.items():
        seen = []
        load(zx, method).call("hanoi", b=n, watch=("tower", seen.append))
        assert len(seen) == calls
        assert len({registers.sp for registers in seen}) == depth


@pytest.mark.parametrize("discs", range(1, 7))
def test_the_shortest_way_from_every_position(zx, discs):
    program = zx.load("position.asm")
    assert len(reference.distances(discs)) == 3**discs
    for position, fewest in reference.distances(discs).items():
        moves = AnyPosition().play(program, position)
        assert reference.fault(position, moves) is None
        assert len(moves) == fewest


def test_a_position_of_sixteen_discs(zx):
    position = "B" * 15 + "A"
    moves = AnyPosition().play(zx.load("position.asm"), position)
    assert moves == [Move(16, "A", "C"), *reference.tower(15, "B", "C", "A")]


def test_the_basic_prototype(zx):
    program = zx.load("hanoi.bas")
    program.enter("CLS : LET n=3: GO TO 20")
    assert program.spectrum.screen_text()[0].strip() == THREE_DISCS


def test_the_discs_end_up_drawn_on_peg_c(zx):
    program = zx.load("show.asm")
    attributes, background = program.address("ATTRIBUTES"), program.address("BACKGROUND")
    program.write(attributes, [background] * 32 * 24)
    assert program.call("show").bc == 31
    cells = enumerate(program.read(attributes, 32 * 24))
    drawn = {divmod(place, 32) for place, colour in cells if colour != background}
    assert drawn == {(10 + d, column) for d in range(1, 6) for column in range(26 - d, 26 + d)}


def test_compare_shows_calls_and_stack():
    lines = zxbench("compare --program tower --vary method --case 4 --json").splitlines()
    rows = list(map(json.loads, lines))
    assert [row["mean_counts"] for row in rows] == [
        {"moves": 15, "calls": calls} for calls in (31, 15, 1, 1)
    ]
    assert [row["stack_bytes"] for row in rows[:2]] == [2 * 5, 2 * 4]
    assert all(row["tstates_per_unit"] == row["mean_tstates"] / 15 for row in rows)


def test_the_tape(tmp_path):
    zxbench("build show.asm show.bas -o", tmp_path / "hanoi.tap")
    assert "Done in 31 moves" in zxbench("run --json", tmp_path / "hanoi.tap")
