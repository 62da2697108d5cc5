"""The package as a user installs it: in a clean environment, read-only, with no pasmo."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

pytestmark = pytest.mark.installs

ROOT = Path(__file__).parents[2]
PYTHON = os.environ.get("INSTALL_PYTHON", sys.executable)


def wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True
    )
    return next(folder.glob("zxbench-*.whl"))


def git_url(_folder):
    return f"git+{ROOT.as_uri()}"


def files(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_bundled_game_works(source, tmp_path):
    venv, empty, home = tmp_path / "venv", tmp_path / "empty folder", tmp_path / "home"
    subprocess.run([PYTHON, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin" / "pip", "install", "-q", source(tmp_path)], check=True)
    subprocess.run(["chmod", "-R", "a-w", venv], check=True)
    installed = files(venv)  # Permissions do not stop root, so look for changes too.
    empty.mkdir()

    def zxbench(line, status=0):
        done = subprocess.run(
            ["zxbench", *line.split()],
            cwd=empty,
            env={"PATH": str(venv / "bin"), "HOME": str(home)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    solve = "solve 25 50 75 100 3 6 --target 952 --json"
    with ThreadPoolExecutor() as side_by_side:
        first, second = side_by_side.map(zxbench, [solve, solve])
    assert first == second
    assert json.loads(first)["gap"] == 0
    assert "in agreement" in zxbench("solve 5 7 10 --target 44 --on all")
    zxbench("build")
    assert (empty / "compte.tap").stat().st_size > 6912
    zxbench("check --solver fast")
    assert "<svg" in zxbench("compare --solver fast --cases 2 --html -")
    zxbench("init")
    assert "apt install pasmo" in zxbench("check", status=2)
    assert files(venv) == installed
    subprocess.run(["chmod", "-R", "u+w", venv], check=True)
