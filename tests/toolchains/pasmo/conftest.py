import subprocess
from pathlib import Path

import pytest

from zxbench.toolchains.pasmo import process


@pytest.fixture(autouse=True)
def empty_folder_and_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PASMO", process.find())
    monkeypatch.setenv("ZXBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def save():
    def save(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def bare_pasmo(tmp_path):
    """The bytes and global symbols that pasmo gives with no wrapper."""

    def run(*arguments, cwd=None):
        code, table = tmp_path / "bare.bin", tmp_path / "bare.sym"
        command = [process.find(), *arguments, code, table]
        subprocess.run(command, cwd=cwd, check=True, capture_output=True)
        rows = [row.split() for row in table.read_text().splitlines()]
        symbols = {name: int(value[:-1], 16) for name, _, value in rows if not name[0].isdigit()}
        return code.read_bytes(), symbols

    return run
