import subprocess
import sys
from pathlib import Path

import pytest

from zxbench.numbers_game.solvers import SOLVERS
from zxbench.toolchains import cache


def entries(folder):
    return {entry.name: entry.read_bytes() for entry in folder.glob("*.json")}


def test_the_shipped_builds_equal_a_fresh_assembly(tmp_path):
    script = Path(__file__).parents[2] / "scripts" / "prebuild.py"
    subprocess.run([sys.executable, script, tmp_path], check=True)
    assert len(entries(tmp_path)) > len(SOLVERS)
    is_fresh = entries(cache.PREBUILT) == entries(tmp_path)
    assert is_fresh, "the sources have changed: run `make prebuilt`"


@pytest.mark.parametrize("solver", SOLVERS)
def test_only_the_default_builds_need_no_pasmo(cli, monkeypatch, tmp_path, solver):
    monkeypatch.setenv("PASMO", "no-such-pasmo")
    monkeypatch.setenv("ZXBENCH_CACHE", str(tmp_path / "empty"))
    assert cli(f"solve 5 7 10 --target 45 --solver {solver}").status == 0
    assert cli(f"build --solver {solver}").status == 0
    ran = cli(f"build --solver {solver} --origin 40000")
    assert ran.status == 2
    assert "apt install pasmo" in ran.err
