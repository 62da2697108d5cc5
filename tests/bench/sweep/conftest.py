import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

from zxbench import Variant, load_project

SOURCE = """\
; A = B, after B turns of a loop. C = 1 writes to the ROM.
count:  dec c
        jr nz,start
        ld (0),a
start:  xor a
loop:   inc a
        djnz loop
        ret
"""

WORKLOAD = """\
import os
import time
from pathlib import Path

from zxbench import Budget, Verdict, Workload


class Count(Workload):
    source = "count.asm"

    def __init__(self, size=3000, flawed=False, budget=None):
        self.cases, self.flawed, self.budget = size, flawed, Budget(**budget or {})
        self.folder = Path(__file__).parent
        self.is_slow = (self.folder / "slow").exists()

    def space(self):
        return range(self.cases)

    def play(self, program, case):
        if self.is_slow:
            time.sleep(0.002)
        if case == 1500 and (self.folder / "die").exists():
            if (self.folder / "die").stat().st_size == len("once"):  # To read it would record it.
                (self.folder / "die").unlink()
            os.kill(os.getpid(), 9)
        return program.call(b=case % 251 + 1, c=self.flawed and case == 2000).a

    def judge(self, case, answer):
        if answer != case % 251 + 1 or (self.flawed and case % 20 == 7):
            return Verdict(fault=f"{answer} will not do")
        return Verdict(loss=case % 5 if self.flawed else 0)
"""


class Project:
    results = Path("count.sweep.json")

    def configure(self, arguments=""):
        Path("zxbench.toml").write_text(
            'version = 1\n[programs.count]\nworkload = "count.py:Count"\n'
            f"arguments = {{{arguments}}}\n"
        )

    def variant(self):
        return Variant(load_project().workloads[0])

    def saved(self):
        return json.loads(self.results.read_text())


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project in the current folder. A file named `slow` or `die` there has that effect."""
    monkeypatch.chdir(tmp_path)
    Path("count.asm").write_text(" org 32768\n" + SOURCE)
    Path("count.py").write_text(WORKLOAD)
    made = Project()
    made.configure("flawed = true")
    return made


@pytest.fixture(scope="session")
def _plain_sweeps():
    return {}


@pytest.fixture
def undisturbed(project, cli, _plain_sweeps):
    """The results file of a sweep in one run and one process, which every test would find alike."""
    if not _plain_sweeps:
        assert cli("sweep --workers 1 --results plain.json").status == 1
        _plain_sweeps["count"] = Path("plain.json").read_text()
    return _plain_sweeps["count"]


@pytest.fixture
def start(tmp_path):
    """Starts a Python module as a process, which ends with the test."""
    started = []

    def run(command_line, **options):
        command = [sys.executable, "-m", *shlex.split(command_line)]
        options = {"stderr": subprocess.PIPE, "stdout": subprocess.DEVNULL} | options
        started.append(subprocess.Popen(command, text=True, start_new_session=True, **options))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate(timeout=30)


@pytest.fixture
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)

    return wait
