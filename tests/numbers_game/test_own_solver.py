"""A solver as a user's own project. docs/prune-rules.md, which is run too, adds a real rule."""

from pathlib import Path

import pytest

from compte.rules import Game
from zxbench import Variant, load_project, solver_disagreements, solver_workload

GAME = "25 4 3 --target 103"
# Answers 1 + 2 = 3 to anything, and has no symbols that the bench knows.
BARE_SOLVER = """
        org 40000
        jp go
        db 1
        ds 11
        db 0, 1, 3,0,0,0,  2,0,0,0, "+", 1,0,0,0, 3,0,0,0
        ds 52
go:     ld bc,0
        ret
"""


@pytest.mark.parametrize("name", ["tiny", "fast", "classic", "descent"])
def test_a_new_project_is_the_bundled_solver(cli, name):
    assert cli(f"init --solver {name}").status == 0
    [own], bundled = load_project().workloads, solver_workload(name)
    assert Variant(own).program.image.code == Variant(bundled).program.image.code
    assert (own.options, own.budget) == (bundled.options, bundled.budget)
    ran = cli(f"solve {GAME} --program {name} --on all --json")
    assert ran.records == cli(f"solve {GAME} --solver {name} --on all --json").records


@pytest.fixture
def with_rule(cli, edit):
    """A rule in the assembly alone: never subtract a part."""
    cli("init --solver tiny")
    edit(
        "asm/solvers/tiny/rules.asm", "; A new rule", " if no_minus\n forbid SUBTRACTING\n endif\n;"
    )
    Path("zxbench.toml").write_text(Path("zxbench.toml").read_text() + 'no_minus = ["off", "on"]')


def test_a_rule_is_one_edit_and_one_line(cli, with_rule):
    off, on = cli("compare --vary no_minus --case '25 4 3 97' --json").records
    assert (off["lost"], on["lost"]) == (0, 1)
    labels = [
        one["variant"]
        for one in cli("compare --solver tiny --program tiny --case '1 2 3' --json").records
    ]
    assert labels == ["bundled tiny", "tiny"]


def test_a_rule_that_is_not_mirrored_is_compared_only_while_off(cli, with_rule):
    assert len(cli(f"solve {GAME} --program tiny --on all --json").records) == 3
    ran = cli(f"solve {GAME} --program tiny --on all --option no_minus=on --json")
    assert (ran.status, len(ran.records)) == (0, 1)
    assert "python is left out: the Python model has no option no_minus" in ran.err
    assert cli(f"solve {GAME} --program tiny --on basic --option no_minus=on").status == 2


@pytest.mark.parametrize(
    ("on", "file", "old", "new"),
    [
        ("python", "model.py", "OPTIONS = (", 'OPTIONS = (switch("no_minus", "not done yet"),'),
        ("basic", "basic/console.bas", "LET arithmetic=0", "LET arithmetic=0: LET nominus=0"),
    ],
)
def test_a_rule_that_is_mirrored_wrongly_is_caught(edit, with_rule, on, file, old, new):
    edit(file, old, new)
    [found] = solver_disagreements(load_project().workloads[0], [Game([25, 4, 3], 97)], on=on)
    assert "with no_minus=on: its steps differ" in found


@pytest.fixture
def bare(put):
    put(
        bare_asm=BARE_SOLVER,
        zxbench_toml="""version = 1
            [programs.bare]
            source = "bare.asm"
            workload = "zxbench:own_solver"
        """,
    )


def test_any_program_with_the_block_can_be_solved_with_checked_and_swept(cli, bare):
    assert cli("solve 1 2 --target 3 --program bare --json").records[0]["optimal"]
    assert cli("check --case '1 2 3' --phase 0 --json").records[0]["bytes"] == 92
    assert "illegal answer" in cli("check --case '5 6 11'").out
    assert cli("sweep --range :3 --json").records[0]["cases"] == 3


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("bare.asm", "db 1\n", "db 7\n", "does not start with the solvers' parameter block"),
        (
            "zxbench.toml",
            'workload = "zxbench:own_solver"',
            "inputs.a = [1]",
            "is not a numbers-game",
        ),
        ("zxbench.toml", "source =", "arguments.model = 'no.py'\nsource =", "no.py: cannot read"),
        ("zxbench.toml", "source =", "arguments.basic = 3\nsource =", "`basic` lists some"),
        ("zxbench.toml", 'source = "bare.asm"', "", "needs a `source`"),
    ],
)
def test_mistakes_are_named(cli, edit, bare, file, old, new, cause):
    edit(file, old, new)
    ran = cli("solve 1 2 --target 3 --program bare")
    assert (ran.status, cause in ran.err) == (2, True), ran.err


def test_it_goes_on_the_games_tape(cli, edit, bare):
    assert "90 of code at 40000" in cli("build --program bare").out
    rows = cli("run compte.tap --keys e --limit 2s --json").records[0]["screen"]
    assert "Play" in "".join(rows)
    edit("bare.asm", "40000", "60000")
    assert "must lie below the game" in cli("build --program bare").err


def test_solve_times_it_as_check_does_or_says_why_not(cli, edit, bare):
    edit("bare.asm", "40000", "30000")
    edit("bare.asm", "ld bc,0", "ld bc,0\nturn: djnz turn")
    edit("zxbench.toml", "source =", "contended = true\nsource =")
    [solved] = cli("solve 1 2 --target 3 --program bare --json").records
    assert solved["contended"]
    assert (
        solved["tstates"] == cli("check --case '1 2 3' --phase 0 --json").records[0]["max_tstates"]
    )
    edit("zxbench.toml", "contended = true", 'machine = "128k"')
    assert "always runs on a 48K" in cli("solve 1 2 --target 3 --program bare").err


def test_a_model_that_does_not_count_its_operations_is_refused(cli, put):
    cli("init --solver tiny")
    put(model_py=Path("model.py").read_text() + "search = lambda game, settings: Search((), None)")
    ran = cli(f"solve {GAME} --program tiny --on basic")
    assert (ran.status, "`operations` must be a whole number" in ran.err) == (2, True)


def test_a_table_after_the_work_areas_counts(cli):
    cli("init --solver tiny")

    def size():
        return cli("check --case '1 2 3' --phase 0 --json").records[0]["bytes"]

    before, source = size(), Path("asm/solvers/tiny.asm")
    source.write_text(source.read_text() + "\n org solver_end\n ds 100, 1\n")
    assert size() == before + 100
