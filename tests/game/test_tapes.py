"""The tapes of `zxbench build`, through the commands."""

import re

import pytest

from zxbench import read_tape
from zxbench.formats.tap import tape_files
from zxbench.numbers_game import tape
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.toolchains.basic.stored import stored_lines

GAME = r"1\n2\n3\n4\n5\n100\n506\n"


def screen(cli, flags):
    """The rows that are not blank, and then any report."""
    (record,) = cli(f"run compte.tap --json {flags}").records
    return [row.strip() for row in [*record["screen"], record["report"] or ""] if row.strip()]


@pytest.mark.parametrize("solver", SOLVERS)
def test_each_solver_goes_on_the_game_tape(cli, tmp_path, solver):
    assert cli(f"build --solver {solver}")[::2] == (0, "")
    assert cli(f"build --solver {solver} -o solver.bin").status == 0

    _loader, picture, code, _game = tape_files(read_tape(tmp_path / "compte.tap"))
    assert (picture.start, len(picture.data)) == (16384, 6912)
    assert (code.start, code.data) == (32768, (tmp_path / "solver.bin").read_bytes())
    rows = screen(cli, r"--keys 'e{pause}2{pause}25\n4\n\n100\n' --limit 8s")
    assert "Spot on: le compte est bon!" in rows


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_game_knows_each_solvers_block(game_image, solver):
    (image,) = tape.game_part("solver", solver, {}, None).images
    names = [name for name in game_image.symbols if name.startswith("block_")]
    assert len(names) == 5
    assert list(map(game_image.address, names)) == list(map(image.address, names))


def test_a_solver_that_would_reach_the_games_stack_is_refused(cli, monkeypatch, tmp_path):
    place = tape._solver_image
    monkeypatch.setattr(tape, "_solver_image", lambda *usual: place(*usual[:2], 0xAD00))
    status, _, error = cli("build --solver classic")
    assert status == 2
    assert "bytes too large for the game" in error
    assert not (tmp_path / "compte.tap").exists()


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("origin", [32768, 50001])
def test_the_basic_example_calls_the_solver_at_any_origin(cli, solver, origin):
    assert cli(f"build --solver {solver} --origin {origin}").status == 0
    game, *steps, verdict, prompt = screen(cli, f"--keys '{GAME}'")
    assert (game, verdict) == ("1 2 3 4 5 100 > 506", "Reached 506")
    assert steps[-1].endswith(" = 506")
    assert prompt.startswith("Tile 1?")


def test_the_basic_example_has_ten_lines():
    program = tape.game_part("solver", None, {}, None).program
    assert len(list(stored_lines(program.code))) == 10


@pytest.mark.parametrize(
    ("tile", "target"), [(0, 100), (300, 100), (-200, 100), (6, 1001), (6, 70000), (6, -1)]
)
def test_the_basic_example_survives_a_game_out_of_range(cli, tile, target):
    assert cli("build --part solver --solver fast").status == 0
    rows = screen(cli, rf"--keys '1\n2\n3\n4\n5\n{tile}\n{target}\n{GAME}'")
    assert (rows[1], rows[-2]) == ("Out of range", "Reached 506")


def test_an_origin_with_no_room_for_any_loader_is_refused(cli):
    status, _, error = cli("build --solver classic --origin 23800")
    assert status == 2
    assert "memory that the loader needs" in error


def test_a_low_origin_gives_the_code_alone_and_says_where_the_example_fits(cli):
    status, summary, warning = cli("build --solver classic --origin 24576")
    assert status == 0
    assert "BASIC" not in summary
    assert screen(cli, "")[-1].startswith("0 OK")

    lowest = re.search(r"left out; it needs (\d+) or more", warning)[1]
    assert cli(f"build --solver classic --origin {lowest}").err == ""
    assert screen(cli, f"--keys '{GAME}'")[-2] == "Reached 506"


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_solver_can_end_at_the_top_of_memory(cli, solver):
    (usual,) = tape.game_part("solver", solver, {}, None).images
    highest = 65536 - (usual.address("solver_end") - usual.origin)
    assert cli(f"build --solver {solver} --origin {highest}").status == 0
    assert screen(cli, f"--keys '{GAME}'")[-2] == "Reached 506"
    assert "past 65535" in cli(f"build --solver {solver} --origin {highest + 256}").err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--origin 0", "RAM goes from"),
        ("--origin 65536", "RAM goes from"),
        ("--origin 23296 --solver classic", "system variables"),
        ("--origin 19000 --solver fast -o fast.bin", "system variables"),
        ("--origin 65500", "past 65535"),
        ("--origin high", "--origin"),
        ("--origin 40000 --part game", "goes with --part solver"),
        ("--part all", "use game or solver or basic"),
        ("--part basic --solver descent", "no BASIC prototype"),
        ("--solver classic --option cop=1", "cop"),
    ],
)
def test_a_bad_request_is_refused_in_a_line(cli, tmp_path, flags, cause):
    status, _, error = cli(f"build {flags}")
    assert (status, error.count("\n")) == (2, 1)
    assert cause in error
    assert not (tmp_path / "compte.tap").exists()


PROTOTYPES = [name for name, solver in SOLVERS.items() if solver.basic_tstates_per_operation]


@pytest.mark.parametrize("solver", PROTOTYPES)
def test_a_basic_prototype_works_by_itself(cli, spectrum, tmp_path, solver):
    def answer(keys):
        spectrum.type_keys(keys)
        run = spectrum.run(limit=10**9)
        return [row.strip() for row in spectrum.screen_text() if row.strip()], run.report

    assert cli(f"build --part basic --solver {solver}").status == 0
    spectrum.load_tape(read_tape(tmp_path / "compte.tap"))

    rows, _ = answer("7\n\n3\nx\n101\n25\n4\n7\n0\n107\n0\n")
    assert (rows[1], rows[4]) == ("25 4 7 > 107", "Le compte est bon!")
    assert rows[3].endswith(" = 107")
    rows, _ = answer("y\n2\n2\n3\n10\n0\n")
    assert (rows[1], rows[3]) == ("2 3 > 10", "6 is 4 away.")
    assert answer("n\n")[1].startswith("9 STOP")
