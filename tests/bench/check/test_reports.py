import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

pytestmark = pytest.mark.usefixtures("project")

NAME = "<b>&\"a|*b*'"


@pytest.fixture
def failing(project):
    """A program with an awkward name, and an awkward fault."""
    Path("zxbench.toml").write_text(
        """version = 1\n[programs."<b>&\\"a|*b*'"]\nworkload = "w.py:W"\nbudget.bytes = 99"""
    )
    Path("w.py").write_text(
        "from zxbench import *\n"
        "class W(Workload):\n"
        "    source = 'multiply.asm'\n"
        "    def fixed_cases(self): return [-1]\n"
        "    def play(self, program, case): return program.call().hl\n"
        "    def judge(self, case, answer): return Verdict(']]></failure>\\x1b\\0\\n```')\n"
    )


@pytest.mark.usefixtures("failing")
def test_junit_keeps_a_users_text_as_text(cli):
    assert cli("check --no-baseline --junit out/junit.xml").status == 1
    root = ElementTree.parse("out/junit.xml").getroot()
    assert (root.get("tests"), root.get("failures"), root[0].get("name")) == ("2", "1", NAME)
    assert [test.get("name") for test in root.iter("testcase")] == ["answers", "bytes"]
    [failure] = root.iter("failure")
    assert failure.get("message") == "case -1: ]]></failure>\ufffd\ufffd"
    assert "replay: zxbench check --program" in failure.text


@pytest.mark.usefixtures("failing")
def test_markdown_keeps_a_users_text_as_text(cli):
    out = cli("check --no-baseline --markdown -").out
    assert out.startswith("## zxbench check\n")
    assert "### \\<b\\>\\&\"a\\|\\*b\\*': failed" in out
    assert "````\ncase -1:" in out


@pytest.mark.usefixtures("failing")
def test_an_awkward_name_can_be_replayed(failures):
    assert failures("--no-baseline")[0]["case"] == "-1"


def test_markdown_gives_budget_and_baseline(cli):
    cli("check --markdown summary.md")
    assert "| worst T-states | 359 | 400 | 359 | +0.00% |" in Path("summary.md").read_text()


@pytest.mark.parametrize(
    "flag",
    [
        "check --junit",
        "check --markdown",
        "compare --csv",
        "compare --html",
        "profile --callgrind",
    ],
)
def test_no_report_replaces_a_file_of_the_project(cli, project, flag):
    Path("README.md").write_text("Mine")
    made = ("multiply.asm", "reference.py", "zxbench.toml", ".github/workflows/zxbench.yml")
    for name in (*made, "zxbench-baseline.json", "README.md"):
        before = Path(name).read_bytes()
        ran = cli(f"{flag} {name}")
        assert (ran.status, ran.out, Path(name).read_bytes()) == (2, "", before)
    assert "that is a folder" in cli(f"{flag} .github").err


def test_a_check_of_a_routine_does_not_wait_for_numpy(cli):
    code = "import sys, zxbench.cli as c; sys.exit(c.main(['check']) or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
