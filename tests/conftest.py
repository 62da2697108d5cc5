import json
import os
import shlex
from typing import NamedTuple

import pytest
from hypothesis import settings

from zxbench.cli import main
from zxbench.machine import Spectrum

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_build_cache(tmp_path_factory):
    os.environ["ZXBENCH_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def spectrum():
    return Spectrum()


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a zxbench command line in tmp_path."""
    monkeypatch.chdir(tmp_path)

    def run(command_line):
        status = main(shlex.split(command_line))
        return Ran(status, *capsys.readouterr())

    return run
