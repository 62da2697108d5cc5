import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from zxbench import InputError, Plan, Variant, Verdict, Workload, assemble_text, run_plan
from zxbench.bench import parallel


def run(workload, cases, workers):
    return run_plan(Variant(workload), Plan((), cases), workers=workers)


@pytest.fixture(autouse=True)
def share_out_at_once(monkeypatch):
    monkeypatch.setattr(parallel, "_ALONE_SECONDS", 0)
    monkeypatch.setattr(parallel, "_BATCH_SECONDS", 0.001)


def test_workers_give_the_same_measurements_in_the_same_order(project):
    workload, cases = project.variant().workload, [*range(1450, 1550), *range(1980, 2020)]
    alone = run(workload, cases, workers=1).measurements
    Path("die").write_text("once")
    assert run(workload, cases, workers=2).measurements == alone
    assert not Path("die").exists()


def test_the_stack_depth_is_the_most_in_any_worker(project):
    Path("count.asm").write_text(" org 32768\ndown: dec b\n call nz,down\n ret")
    results = run(project.variant().workload, [0, 5, 99, 7], workers=2)
    assert len(results.measurements) == 4
    assert results.variant.program.stack_depth == 2
    assert (results.stack_depth, results.size) == (200, 5)


def test_a_local_class_goes_to_workers_but_a_lock_cannot():
    class Local(Workload):
        def build(self, settings):
            return assemble_text("ret")

        def play(self, program, case):
            return program.call().tstates

        def judge(self, case, answer):
            return Verdict()

    workload = Local()
    assert [one.answer for one in run(workload, [1, 2, 3], workers=2).measurements] == [10] * 3
    workload.lock = threading.Lock()
    with pytest.raises(InputError, match="use one worker"):
        run(workload, [1, 2], workers=2)


SCRIPT = """\
from zxbench import Plan, Variant, Verdict, Workload, assemble_text, load_project, run_plan
from zxbench.bench import parallel

parallel._ALONE_SECONDS = 0
print("started", flush=True)

class Own(Workload):
    def build(self, settings): return assemble_text("ret")
    def play(self, program, case): return program.call().tstates
    def judge(self, case, answer): return Verdict()

for workload in (Own(), load_project().workloads[0]):
    print(len(run_plan(Variant(workload), Plan((), range(9)), workers=2).measurements))
"""


def test_workers_that_start_afresh_do_not_run_the_script_again(project):
    Path("script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, "script.py"],
        env=os.environ | {"ZXBENCH_SPAWN": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.stdout, done.stderr) == ("started\n9\n9\n", "")


def test_a_run_that_is_given_up_ends_although_large_jobs_are_waiting():
    class Crashing(Workload):
        def build(self, settings):
            return assemble_text("or a\nret z\nld (0),a\nret")

        def play(self, program, case):
            return program.call(a=case).a

        def judge(self, case, answer):
            return Verdict()

    workload = Crashing()
    workload.ballast = bytes(1_000_000)
    assert run(workload, range(200), workers=2).was_given_up
