"""A user's script, where workers start afresh as they do on Windows and macOS."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

START = """\
from zxbench import Variant, Verdict, Workload, assemble_text, load_project, plan_cases, run_plan
from zxbench.bench import parallel
from zxbench import Plan

parallel._ALONE_SECONDS = 0
print("started", flush=True)

class Own(Workload):
    def build(self, settings): return assemble_text("ret")
    def play(self, program, case): return program.call().tstates
    def judge(self, case, answer): return Verdict()

def measure(workload):
    print(len(run_plan(Variant(workload), Plan((), range(9)), workers=2).measurements))
"""
GUARD = 'under `if __name__ == "__main__":`'


def run(ending, *command):
    Path("script.py").write_text(START + ending)
    return subprocess.run(
        [sys.executable, *(command or ["script.py"])],
        env=os.environ | {"ZXBENCH_SPAWN": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_a_script_that_measures_a_project_needs_no_guard(project):
    done = run("measure(load_project().workloads[0])")
    assert (done.stdout, done.stderr) == ("started\n9\n", "")


def test_a_script_with_a_workload_of_its_own_works_with_a_guard(project):
    done = run('if __name__ == "__main__": measure(Own())')
    assert (done.stdout.split()[-1], done.stderr) == ("9", "")


@pytest.mark.parametrize(
    ("ending", "most_starts"), [("measure(Own())", 1), ("name = __name__\nmeasure(Own())", 3)]
)
def test_without_the_guard_it_is_told_what_to_add(project, ending, most_starts):
    done = run(ending)
    assert GUARD in done.stderr.splitlines()[-1]
    assert done.stderr.count("Traceback") == 1
    assert done.stdout.count("started") <= most_starts


def test_a_workload_from_a_prompt_is_refused(project):
    assert "import it from a .py file" in run("", "-c", START + "measure(Own())").stderr
