import shutil
from pathlib import Path

import pytest

from zxbench import Loader


@pytest.fixture
def load(tmp_path):
    return Loader(tmp_path).load


@pytest.fixture
def sjasmplus_samples(tmp_path):
    shutil.copytree(Path(__file__).with_name("sjasmplus"), tmp_path, dirs_exist_ok=True)


@pytest.fixture
def profile(cli):
    """The self time of each routine, and the hit count of each line, of `zxbench profile`."""

    def run(arguments):
        ran = cli(f"profile {arguments} --json")
        assert ran.status == 0, ran.err
        (record,) = ran.records
        return (
            {routine["name"]: routine["own_tstates"] for routine in record["routines"]},
            {
                f"{Path(one['file']).name}:{one['line']}": one["passes"]
                for one in record["lines"]
                if one["file"]
            },
        )

    return run
