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
    workload, cases = project.variant().workload, range(1400, 2100)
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


def test_a_workload_that_does_not_pickle():
    class Local(Workload):
        def build(self, settings):
            return assemble_text("ret")

        def play(self, program, case):
            return program.call().tstates

        def judge(self, case, answer):
            return Verdict()

    assert [one.answer for one in run(Local(), [1, 2], workers=1).measurements] == [10, 10]
    with pytest.raises(InputError, match="use one worker"):
        run(Local(), [1, 2], workers=2)
