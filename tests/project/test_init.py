import json
import subprocess
import sys
from importlib.metadata import PathDistribution
from pathlib import Path

import pytest

WORKFLOW = Path(".github/workflows/zxbench.yml")


def test_the_new_project_passes_every_step_that_init_suggests(cli):
    suggested = [line.strip() for line in cli("init").out.splitlines()]
    commands = [line.removeprefix("zxbench ") for line in suggested if line.startswith("zxbench ")]
    assert [cli(command).status for command in commands] == [0, 0]
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "2 passed" in done.stdout


def test_the_workflows_check_runs(cli):
    cli("init")
    command = next(line for line in WORKFLOW.read_text().splitlines() if "zxbench check" in line)
    command = command.partition("zxbench ")[2].replace("$GITHUB_STEP_SUMMARY", "summary.md")
    assert cli(f"{command} --cases 5").status == 0
    assert "Passed: multiply" in Path("summary.md").read_text()


def test_nothing_is_overwritten(cli):
    Path("new").mkdir()
    Path("new/reference.py").write_text("mine")
    ran = cli("init new")
    assert ran.status == 2
    assert "new/reference.py: already there" in ran.err
    assert [path.read_text() for path in Path("new").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("origin", "line"),
    [
        ({"url": "file:///src", "dir_info": {}}, "ZXBENCH: ${{ vars.ZXBENCH }}"),
        (
            {"url": "https://example.org/z.git", "vcs_info": {"vcs": "git", "commit_id": "ab12"}},
            'ZXBENCH: "git+https://example.org/z.git@ab12"',
        ),
    ],
)
def test_the_workflow_installs_zxbench_from_where_this_one_came(cli, monkeypatch, origin, line):
    Path("direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr("importlib.metadata.distribution", lambda name: PathDistribution(Path()))
    cli("init")
    assert line in WORKFLOW.read_text()
