"""Files that a release wrote open in every later one."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from zxbench import Budget, Option, Sweep, Variant, load_project, read_sweep
from zxbench.bench.baseline import read_baseline
from zxbench.bench.sweep import Identity, ListedCase, Tally

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def version_1(tmp_path, monkeypatch):
    """A copy of a project that the first release made, as the current folder."""
    shutil.copytree(STORED / "v1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.mark.usefixtures("version_1")
def test_a_config_of_version_1():
    project = load_project()
    assert (project.baseline, project.needs_baseline) == (Path("baseline.json"), True)
    assert (project.threshold_percent, project.seed) == (2.5, 7)
    add, flawed = project.workloads

    assert (add.name, add.default_cases, add.contended, add.unit) == ("add", 3, True, "sums")
    assert (add.routine, add.preserves, add.building.flags.auto_local) == ("add_up", "bc de", True)
    assert add.budget == Budget(worst_tstates=100, mean_tstates=3500, bytes=30, optimal_rate=1)
    assert add.options == (
        Option("PAD", range(4), 2),
        Option("WAIT", {"no": 0, "yes": 1}, "no"),
        Option("order", {"up": 1, "down": -1}, "up", symbol="STEP"),
    )
    assert list(map(add.format_case, add.space())) == [
        f"h={h}, small={small}" for h in (0, 50, 100, 150, 200) for small in (1, 2)
    ]
    variant = Variant(add)
    listed = variant.measure_counting(add.fixed_cases()[0])
    assert listed.answer == [("a", 17, 17), ("text", b"ok", b"ok")]
    assert listed.counts == {"sums": 1}
    assert variant.program.read("small", 10) == b"\x00\x11\x80\xff\xff\xff\xffok\x01"
    assert variant.measure(add.parse_case("h=50, small=2")).answer == [("a", 68, 68)]

    assert (flawed.name, flawed.proof) == ("flawed", Path("flawed.sweep.json"))
    assert list(flawed.space()) == [1, 2, 3, 4, 5, 6]
    assert flawed.budget == Budget(worst_tstates=3_500_000, mean_tstates=500)


@pytest.mark.usefixtures("version_1")
def test_a_baseline_of_version_1(cli):
    conditions = {
        "options": {"PAD": 2, "WAIT": "no", "order": "up"},
        "contended": True,
        "clock_mhz": 3.5,
        "rom": None,
        "cases": 7,
        "seed": 7,
        "cases_digest": "c3eb1b9a55e2672c",
    }
    figures = {"worst_tstates": 42, "mean_tstates": 42, "bytes": 19, "not_optimal": 0}
    assert read_baseline(Path("baseline.json")) == {"add": (conditions, figures)}
    # The same seed must still draw the same cases.
    [record] = cli("check --program add --threshold 0 --json").records
    assert (record["passed"], record["baseline"]) == (True, figures)


@pytest.mark.usefixtures("version_1")
def test_sweep_results_of_version_1(cli):
    cases = [
        ListedCase(0, "1", 18),
        ListedCase(1, "2", 31, fault="two is unlucky"),
        ListedCase(2, "3", 44, loss=1.5),
        ListedCase(4, "5", 70),
    ]
    assert read_sweep("flawed.sweep.json") == Sweep(
        Identity(
            program="flawed",
            options={"speed": "slow"},
            image_sha256=sha256(b"\x10\xfe\xc9"),
            origin=32768,
            clock_mhz=3.5,
            contended=False,
            rom_sha256="d55daa439b673b0e3f5897f99ac37ecb45f974d1862b4dadb85dec34af99cb42",
            space_size=6,
            space_sha256=sha256(b"1\n2\n3\n4\n5\n6"),
        ),
        Budget(worst_tstates=3_500_000, mean_tstates=500),
        done=(range(3), range(4, 5)),
        tally=Tally(
            cases=4,
            faults=1,
            not_optimal=1,
            total_tstates=163,
            min_tstates=18,
            times={18: 1, 31: 1, 44: 1, 70: 1},
            size=3,
            stack_depth=2,
            slowest=tuple(reversed(cases)),
            first_faults=(cases[1],),
            worst_losses=(cases[2],),
        ),
    )
    assert "4 cases done, 2 to run" in cli("sweep --program flawed --workers 1").err
    finished = json.loads(Path("flawed.sweep.json").read_text())
    assert (finished["done"], finished["total_tstates"]) == ([[0, 6]], 163 + 57 + 83)


def test_files_with_the_keys_that_were_added_to_version_1(cli, tmp_path, monkeypatch):
    shutil.copytree(STORED / "v1_added_keys", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    records = cli("check --threshold 0 --json").records
    worst = [(one["program"], one["passed"], one["baseline"]["worst_tstates"]) for one in records]
    assert worst == [("double", True, 55), ("flash", True, 1377)]
    # It resumes only while the judging code still gets the digest that the file records.
    assert "4 cases done, 6 to run" in cli("sweep --program double --workers 1").err
    finished = json.loads(Path("double.sweep.json").read_text())
    assert (finished["done"], finished["total_tstates"]) == ([[0, 10]], 10 * 55)


@pytest.fixture
def old_defaults(tmp_path, monkeypatch):
    """A screen fill, with a baseline and part of a sweep from before contention was the default."""
    shutil.copytree(STORED / "v1_old_defaults", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("old_defaults")
def test_a_baseline_of_the_old_defaults_says_what_changed(cli):
    ran = cli("check")
    assert ran.status == 1
    for words in ("contention is modelled", "(`phase`)", "Run `zxbench check --update-baseline`"):
        assert words in ran.out
    assert cli("check --threshold 50").status == cli("check --phase 0 --threshold 0").status == 0
    assert (cli("check --update-baseline").status, cli("check").status) == (0, 0)


@pytest.mark.usefixtures("old_defaults")
def test_a_sweep_of_the_old_defaults_keeps_them(cli, edit):
    assert "another setting of `contended`" in cli("sweep --contended").err
    for command in ("sweep --range :12", "sweep --workers 2", "sweep --status"):
        ran = cli(command)
        assert (ran.status, "keeps its conditions: contention not modelled" in ran.out) == (0, True)
    tally = read_sweep("fill.sweep.json").tally
    assert tally.total_tstates == sum(19 + 26 * b for b in range(1, 21))
    edit("layout.py", "16384", "16385")
    assert cli("sweep --status").status == 1


@pytest.mark.usefixtures("old_defaults")
def test_an_old_digest_still_notices_other_code(cli, edit):
    edit("reference.py", "Imports late", "It imports late")
    assert cli("sweep --status").status == 0
    edit("layout.py", "16384", "16385")
    assert "other Python or settings" in cli("sweep").err


def test_files_that_record_their_conditions(cli, tmp_path):
    shutil.copytree(STORED / "v1_conditions", tmp_path, dirs_exist_ok=True)
    sweep = read_sweep("fill.sweep.json")
    assert sweep.identity.conditions == {
        "phase": [14_000, 15_000],
        "interrupts": False,
        "register_seed": None,
        "kempston": False,
        "accept": ["not_paged"],
    }
    assert (list(sweep.tally.code_files), sweep.recheck.slowest.case) == (["reference.py"], "b=8")
    assert "8 cases done, 12 to run" in cli("sweep").err
    [record] = cli("check --threshold 0 --json").records
    assert record["passed"]
    assert record["baseline"]["worst_tstates"] == read_sweep("fill.sweep.json").max_tstates
