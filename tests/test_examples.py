"""Each example's own tests and budget check, in a copy outside the repository."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = sorted(path.parent for path in Path(__file__).parents[1].glob("examples/*/zxbench.toml"))


@pytest.mark.parametrize("command", [["pytest", "-q"], ["zxbench", "check"]], ids=lambda c: c[0])
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_it_passes_when_copied_out(example, command, tmp_path, installed):
    if any(example.glob("*.c")):
        installed("sdcc", "Debian: sdcc")
    copy = shutil.copytree(example, tmp_path / "my project")
    done = subprocess.run(
        [sys.executable, "-m", *command], cwd=copy, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
