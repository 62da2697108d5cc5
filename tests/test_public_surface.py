"""Flags, JSON keys and stored files. A release may add to them, and may take nothing away."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from zxbench import Budget, Option, Sweep, Variant, load_project, read_sweep
from zxbench.cli import app
from zxbench.measure.baseline import read_baseline
from zxbench.measure.sweep import Identity, Notable, Tally

STORED = Path(__file__).with_name("stored")

BUILDING = "-I --equ --alocal --braces"
LAUNCHING = "--call --set --keys --stop-at --limit"
PICKING = "--config --solver --program --option"
SAMPLING = "--cases --seed --case"
MEASURING = "--contended --rom --json"
FLAGS = {
    "solve": f"--target --games --solver --on --option --time-limit --all --chains --clock "
    f"{MEASURING}",
    "build": f"-o --out --screen --start --solver --option --part --origin {BUILDING}",
    "list": "",
    "run": f"{LAUNCHING} {BUILDING} --png --clock --machine --origin --symbols {MEASURING} "
    "--trace --snapshot --ports --wav",
    "profile": f"{LAUNCHING} {BUILDING} {PICKING} {SAMPLING} --on --top --callgrind --clock "
    f"--machine --origin --symbols {MEASURING}",
    "frames": f"--loop --idle --per --count --keys --pass --call --set --limit {BUILDING} --origin "
    "--symbols --config --program --option --machine --rom --top --html --json",
    "init": "",
    "check": f"{PICKING} {SAMPLING} --baseline --update-baseline --no-baseline --threshold "
    f"--workers --junit --markdown {MEASURING}",
    "compare": f"{PICKING} {SAMPLING} --vary --each-off --counters --no-counters --by-case "
    f"--workers --csv --markdown --html {MEASURING}",
    "sweep": f"{PICKING} --results --range --share --status --workers --cluster --clock "
    f"{MEASURING}",
}

FIGURES = "program options contended cases wrong mean_tstates max_tstates bytes stack_bytes"
BOUNDS = "worst_tstates mean_tstates bytes optimal_rate"
LISTED_CASE = "place case tstates loss fault"
GAME = "25 4 3 --target 103"
# For each command, the keys of its object (""), and of the objects under some of those keys.
KEYS = {
    f"solve {GAME} --solver classic": {
        "": """tiles target solver on value gap steps best_gap optimal finished tstates seconds
            contended operations fault"""
    },
    f"solve {GAME} --all": {"": "tiles target count solutions gap"},
    f"solve {GAME} --all --chains": {"": "tiles target count solutions keeps_rules"},
    "run macro.asm": {
        "": "tstates seconds contended ending registers screen report",
        "registers": """a f b c d e h l i r af bc de hl ix iy ixh ixl iyh iyl sp pc ir iff im
            alt_af alt_bc alt_de alt_hl carry zero sign overflow""",
    },
    "profile macro.asm": {
        "": "tstates seconds contended cases routines lines macro_calls",
        "routines": "name file line own_tstates inclusive_tstates calls jumps",
        "lines": "file line text tstates passes",
        "macro_calls": "file line text tstates",
    },
    "check --program add": {
        "": f"{FIGURES} optimal_rate seed slowest_case budget baseline proof passed failures",
        "budget": BOUNDS,
        "baseline": "worst_tstates mean_tstates bytes not_optimal",
    },
    "check --program flawed": {
        "failures": "gate message case replay",
        "proof": "current complete cases",
    },
    "compare --program add --by-case": {
        "": f"""{FIGURES} optimal_rate seed variant median_tstates p99_tstates ratio ratio_low
            ratio_high within_budget_rate lost counter_example mean_counts tstates_per_unit""",
        "by_case": "case tstates fault loss counts",
    },
    "sweep --status --results flawed.sweep.json": {
        "": f"""{FIGURES} optimal_rate format version image_sha256 origin clock_mhz rom_sha256
            space_size space_sha256 not_optimal total_tstates min_tstates times done complete
            passed""",
        "budget": BOUNDS,
        "slowest": LISTED_CASE,
        "first_faults": LISTED_CASE,
        "worst_losses": LISTED_CASE,
        "failures": "gate message case",
    },
}


@pytest.fixture
def version_1(tmp_path, monkeypatch):
    """A copy of a project that the first release made, as the current folder."""
    shutil.copytree(STORED / "v1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    parameters = get_command(app).commands[command].params
    offered = {flag for one in parameters for flag in (*one.opts, *one.secondary_opts)}
    assert set(FLAGS[command].split()) <= offered


@pytest.mark.usefixtures("version_1")
@pytest.mark.parametrize("command", KEYS)
def test_json_keys(cli, command):
    Path("macro.asm").write_text("idle macro\n nop\n endm\n org 32768\nmain: idle\n ret\n")
    [record] = cli(f"{command} --json").records
    for key, names in KEYS[command].items():
        found = record[key] if key else record
        assert set(names.split()) <= set(found[0] if isinstance(found, list) else found), key


@pytest.mark.usefixtures("version_1")
def test_a_config_of_version_1():
    project = load_project()
    assert (project.baseline, project.needs_baseline) == (Path("baseline.json"), True)
    assert (project.threshold_percent, project.seed) == (2.5, 7)
    add, flawed = project.workloads

    assert (add.name, add.default_cases, add.contended, add.unit) == ("add", 3, True, "sums")
    assert (add.routine, add.preserves, add.flags.auto_local) == ("add_up", "bc de", True)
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
        Notable(0, "1", 18),
        Notable(1, "2", 31, fault="two is unlucky"),
        Notable(2, "3", 44, loss=1.5),
        Notable(4, "5", 70),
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
