"""Every count and JSON value that the first release gave is still given."""

import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("stored") / "release_output"
OUTPUT = json.loads((STORED / "output.json").read_text())


def without_new_keys(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_keys(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_keys, now, then))
    return now


@pytest.mark.parametrize("command", OUTPUT)
def test_the_output_is_that_of_the_release(cli, tmp_path, command):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    cli("build draw.asm")
    ran = cli(f"{command} --json")
    ran = ran._replace(out=ran.out.replace(f"{tmp_path}/", ""))
    now = {"status": ran.status, "records": ran.records}
    assert without_new_keys(now, OUTPUT[command]) == OUTPUT[command]
