import re
import subprocess
from pathlib import Path

import pytest

MAIN = """\
        org 32768
        include "macros.asm"
main:   ld b,3
again:  call double
        djnz again
        twice
        ret
        include "lib/double.asm"
"""


@pytest.fixture(autouse=True)
def sources(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "main.asm").write_text(MAIN)
    (tmp_path / "macros.asm").write_text(
        "once macro\n add hl,hl\n endm\ntwice macro\n once\n once\n endm\n"
    )
    (tmp_path / "lib/double.asm").write_text("double: once\n ret\n")
    (tmp_path / "ask.bas").write_text("10 INPUT a\n20 PRINT a*a\n")


def by_place(rows, key):
    return {f"{Path(row['file']).name}:{row['line']}": row[key] for row in rows}


def test_lines_through_includes_and_macros(cli):
    (found,) = cli("profile main.asm --json").records
    assert by_place(found["lines"], "tstates") == {
        "main.asm:3": 7,
        "main.asm:4": 51,
        "main.asm:5": 34,
        "main.asm:7": 10,
        "macros.asm:2": 55,
        "double.asm:2": 30,
    }
    assert by_place(found["lines"], "passes")["macros.asm:2"] == 5
    assert by_place(found["macro_calls"], "tstates") == {
        "double.asm:1": 33,
        "main.asm:6": 22,
        "macros.asm:5": 11,
        "macros.asm:6": 11,
    }
    assert by_place(found["routines"], "own_tstates") == {"main.asm:3": 124, "double.asm:1": 63}


def test_the_table_sums_up_the_rows_that_it_leaves_out(cli):
    out = cli("profile main.asm --top 1").out
    assert re.search(r"main +124 +66.3% +187 +100.0% +1 +0", out)
    assert re.search(r"5 more +132 ", out)
    assert "Total: 187 T-states" in out


@pytest.mark.parametrize("engine", ["", "--no-contended"])
@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("main.asm --call double --set hl=2", 0),
        ("main.asm --stop-at double", 0),
        ("main.asm --limit 100", 0),
        ("main.tap", 0),
        ("main.tap --call 32768", 0),
        ("ask.bas --keys '7{enter}'", 0),
        ("ask.bas", 1),
        ("stuck.asm", 1),
        ("waits.asm --limit 100001", 0),
        ("waits.asm --stop-at woken", 0),
    ],
)
def test_the_total_is_that_of_run(cli, flags, status, engine):
    Path("stuck.asm").write_text(" di\n halt")
    Path("waits.asm").write_text("wait: halt\nwoken: jr wait")
    assert cli("build main.asm -o main.tap").status == 0
    ran, profiled = (cli(f"{command} {flags} {engine} --json") for command in ("run", "profile"))
    assert (profiled.status, profiled.err) == (status, ran.err)
    total, found = ran.records[0]["tstates"], profiled.records[0]
    assert found["tstates"] == total
    assert sum(row["tstates"] for row in found["lines"]) == total
    assert sum(row["own_tstates"] for row in found["routines"]) == total


def test_a_tape_gives_its_basic_lines_and_its_code_by_address(cli):
    cli("build main.asm -o main.tap")
    (found,) = cli("profile main.tap --json").records
    assert any("USR" in row["text"] for row in found["lines"])
    own = {row["name"]: row["own_tstates"] for row in found["routines"]}
    assert (own["0x8000"], own["0x800a"]) == (124, 63)


def test_a_project(cli):
    Path("zxbench.toml").write_text(
        'version = 1\n[programs.double]\nsource = "main.asm"\nroutine = "double"\n'
        "cases = [{in = {hl = 1}, out = {hl = 2}}, {in = {hl = 2}, out = {hl = 5}}]\n"
    )
    assert cli("profile --case hl=1 --json").records[0]["tstates"] == 21
    ran = cli("profile --json")
    assert (ran.status, ran.records[0]["cases"], ran.records[0]["tstates"]) == (1, 2, 42)
    assert "case hl=2: hl is 4, not 5" in ran.err


@pytest.mark.parametrize("on", ["z80", "basic"])
def test_a_bundled_solver_takes_as_long_as_in_solve(cli, on):
    flags = f"--solver classic --on {on} --option ones=off --json"
    solved = cli(f"solve 3 4 5 --target 23 {flags}").records[0]
    assert cli(f"profile --case '3 4 5 23' {flags}").records[0]["tstates"] == solved["tstates"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "there is no zxbench.toml"),
        ("main.asm --solver classic", "--solver is for a project"),
        ("--solver classic --call main", "--call needs a FILE"),
        ("--solver classic --on python", "use --on z80 or --on basic"),
        ("--solver classic --case '1 2 3' --seed 1", "--seed picks random cases"),
        ("main.asm --callgrind main.asm", "a report cannot be a .asm file"),
        ("missing.asm", "missing.asm"),
    ],
)
def test_bad_input(cli, flags, cause):
    ran = cli(f"profile {flags}")
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
    assert Path("main.asm").read_text() == MAIN


@pytest.mark.valgrind
@pytest.mark.parametrize(
    "flags", ["main.asm", "ask.bas --keys '7{enter}'", "--solver classic --case '3 7 9 25 50 951'"]
)
@pytest.mark.parametrize(
    ("inclusive", "key"), [("no", "own_tstates"), ("yes", "inclusive_tstates")]
)
def test_callgrind_annotate_reads_the_same_figures(cli, flags, inclusive, key):
    (found,) = cli(f"profile {flags} --json --callgrind out.cg").records
    command = f"callgrind_annotate --threshold=100 --inclusive={inclusive} --auto=no out.cg"
    done = subprocess.run(command.split(), capture_output=True, text=True, check=True)
    rows = re.findall(r"^ *([\d,]+) \(.*?%\)  .+?:(.+)$", done.stdout, re.MULTILINE)
    assert done.stderr == ""
    assert sorted((name, int(cost.replace(",", ""))) for cost, name in rows) == sorted(
        (row["name"], row[key]) for row in found["routines"]
    )


def test_no_case_is_run_after_a_crash(cli, tmp_path):
    (tmp_path / "crash.asm").write_text("ld (0),a\nret\n")
    config = 'version = 1\n[programs.p]\nsource = "crash.asm"\ninputs = { a = [1, 2, 3] }\n'
    (tmp_path / "zxbench.toml").write_text(config)
    ran = cli("profile --json")
    assert (ran.status, ran.records[0]["cases"]) == (1, 1)
