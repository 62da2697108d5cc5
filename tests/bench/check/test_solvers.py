"""The gate on a copy of the real solver, broken in the ways that it exists to catch."""

import shutil
from pathlib import Path

import pytest

from zxbench import Budget, load_project
from zxbench.bench.baseline import read_baseline
from zxbench.numbers_game import workloads
from zxbench.numbers_game.solvers import SOURCES

QUICK_GAME = "25 50 75 100 3 6 456"
PUBLISH = "call publish"
FEW = "--solver classic --cases 0 --baseline baseline.json"


@pytest.fixture
def insert(cli, monkeypatch, tmp_path, edit):
    """Puts instructions into the solver, after it has published its answer."""
    shutil.copytree(SOURCES / "asm", tmp_path / "asm")
    Path("games.txt").write_text(QUICK_GAME)
    monkeypatch.setattr(workloads, "SOURCES", tmp_path)
    monkeypatch.setattr(workloads, "_HARD_GAMES", Path("games.txt"))
    return lambda code: edit("asm/solvers/common/entry.asm", PUBLISH, f"{PUBLISH}\n {code}")


def test_a_slowed_solver_fails(cli, insert, failures):
    assert cli(f"check {FEW} --update-baseline").status == 0
    insert("ld bc,0\nwait: dec bc\n ld a,b\n or c\n jr nz,wait")
    assert any(one["message"].startswith("mean T-states: up from") for one in failures(FEW))


def test_a_wrong_answer_fails(insert, failures):
    insert("ld hl,block_value\n inc (hl)")
    assert "illegal answer" in failures(f"--solver classic --case '{QUICK_GAME}'")[0]["message"]


def test_a_hang_fails(cli, insert):
    insert("\nstuck: ex (sp),ix\n ex (sp),ix\n jr stuck")
    ran = cli("check --solver classic --cases 0")
    assert ran.status == 1
    assert f"case {QUICK_GAME}: solver: no end within the limit" in ran.out
    assert f"replay: zxbench check --solver classic --case '{QUICK_GAME}'" in ran.out


def test_a_lossy_rule_misses_the_optimal_rate(failures):
    [failure] = failures("--solver classic --option cut=all --case '100 10 5 1 4 7 939'")
    assert "under the budget of 99%" in failure["message"]
    assert failure["message"].endswith("939 is 1 from the best")


def test_the_projects_own_check_holds_the_promised_budgets():
    project = load_project(Path(__file__).parents[3])
    budgets = {workload.name: workload.budget for workload in project.workloads}
    assert budgets == {
        "classic": Budget(worst_tstates=157_500_000, bytes=2048, optimal_rate=0.99),
        "fast": Budget(worst_tstates=5_950_000, mean_tstates=507_500, bytes=8192, optimal_rate=1),
        "tiny": Budget(
            worst_tstates=77_000_000, mean_tstates=3_500_000, bytes=1536, optimal_rate=1
        ),
        "game": Budget(worst_tstates=5 * 69_888),
    }
    assert read_baseline(project.baseline).keys() == budgets.keys()
