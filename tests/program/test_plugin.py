"""The plugin as a user meets it: in a pytest of their own."""

import subprocess
import sys

import pytest

SOURCE = """\
clamp:  cp 10
        ret c
        ld a,10
        ret
unused: xor a
        ret
"""
TESTS = """\
def test_small(zx):
    assert zx.load("../clamp.asm").call("clamp", a=3).a == 3

def test_large(zx):
    assert zx.load("../clamp.asm").call("clamp", a=30).a == 10

def test_warning(zx):
    zx.snippet("ld a,300")
"""


@pytest.mark.parametrize("flags", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_coverage_is_merged_into_lcov_and_warnings_are_shown(tmp_path, flags):
    (tmp_path / "clamp.asm").write_text(SOURCE)
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "test_clamp.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "--zx-lcov", "z80.info", *flags]

    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    assert "clamp.asm: 4 of 6 lines; not run: 5, 6" in done.stdout
    assert "BuildWarning: <snippet>:1" in done.stdout
    assert (tmp_path / "z80.info").read_text().split() == [
        f"SF:{tmp_path.resolve() / 'clamp.asm'}",
        *("DA:1,1", "DA:2,1", "DA:3,1", "DA:4,1", "DA:5,0", "DA:6,0"),
        *("LF:6", "LH:4", "end_of_record"),
    ]


def test_a_failure_is_reported_briefly_even_if_the_lcov_file_cannot_be_written(tmp_path):
    (tmp_path / "test_bad.py").write_text(
        "def test_bad(zx):\n    zx.snippet('push hl\\nret').call()"
    )
    command = [sys.executable, "-m", "pytest", "--zx-lcov", "test_bad.py/z80.info"]

    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert done.returncode == pytest.ExitCode.TESTS_FAILED
    assert "the stack is unbalanced" in done.stdout
    assert "calls.py" not in done.stdout
    assert done.stderr.strip().startswith("error: --zx-lcov")


def test_the_plugin_loads_without_what_pytest_7_added():
    script = "import pytest; del pytest.StashKey, pytest.Config, pytest.Parser; import "
    subprocess.run([sys.executable, "-c", script + "zxbench.pytest_plugin"], check=True)
