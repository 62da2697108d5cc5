import socket
import subprocess
import sys
from pathlib import Path

import pytest

from zxbench import InputError, read_sweep, run_sweep
from zxbench.bench.sweep import cluster

distributed = pytest.importorskip("distributed")

# With no nanny, which would restart it.
WORKER = """\
import asyncio, sys
from distributed import Worker

async def main():
    async with Worker(
        sys.argv[1], host="127.0.0.1", nthreads=1, dashboard_address="127.0.0.1:0",
        local_directory="."
    ) as worker:
        await worker.finished()

asyncio.run(main())
"""


@pytest.fixture
def scheduler(tmp_path):
    with distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    ) as local:
        yield local


@pytest.fixture
def start_workers(project, scheduler, start, wait_for):
    Path("bare_worker.py").write_text(WORKER)

    def run(count):
        command = f"bare_worker {scheduler.scheduler_address}"
        workers = [start(command, stderr=subprocess.DEVNULL) for _ in range(count)]
        wait_for(lambda: len(scheduler.scheduler.workers) == count)
        return workers

    return run


def test_with_a_worker_killed_midway_the_results_equal_a_local_run(
    project, undisturbed, scheduler, start_workers
):
    victim, _ = start_workers(2)

    def watch(sweep, left):
        if left < 1500:
            victim.kill()

    run_sweep(project.variant(), project.results, cluster=scheduler.scheduler_address, watch=watch)
    assert victim.poll() == -9
    assert len(scheduler.scheduler.workers) == 1
    assert project.results.read_text() == undisturbed


def test_a_worker_with_other_files_and_a_lost_scheduler(project, scheduler, start_workers):
    start_workers(1)
    address, variant = scheduler.scheduler_address, project.variant()
    script = Path("count.py").read_text()
    Path("count.py").write_text(script.replace("size=3000", "size=4000"))
    with pytest.raises(InputError, match="a worker has another number of cases"):
        run_sweep(variant, project.results, cluster=address)

    def watch(sweep, left):
        if left < 3900:
            scheduler.close()

    project.configure("size = 4000")
    with pytest.raises(InputError, match="the scheduler is lost"):
        run_sweep(project.variant(), "lost.json", cluster=address, watch=watch)
    assert 100 < read_sweep("lost.json").tally.cases < 4000


def test_a_scheduler_with_no_workers(project, cli, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    ran = cli(f"sweep --cluster {scheduler.scheduler_address}")
    assert (ran.status, "has no workers" in ran.err) == (2, True)


def test_a_closed_port(project, cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Held but not listening, so nobody else can be there.
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        ran = cli(f"sweep --cluster {address}")
    assert ran == (2, "", f"error: {address}: no Dask scheduler answers; check the address\n")


def test_an_empty_address(project, cli):
    assert "write it as HOST:PORT" in cli("sweep --cluster ''").err


def test_without_dask(project, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install distributed" in cli("sweep --cluster 127.0.0.1:1").err


def test_a_worker_that_has_seen_old_code_judges_with_todays(
    cli, put, edit, scheduler, start_workers
):
    put(helper_py="WRONG = 999")
    edit("count.py", "import os", "import os\nimport helper")
    edit("count.py", "if answer !=", "if case == helper.WRONG or answer !=")
    start_workers(1)
    command = f"sweep --range :5 --json --cluster {scheduler.scheduler_address} --results"
    assert cli(f"{command} old.json").records[0]["wrong"] == 0
    put(helper_py="WRONG = 2+1")
    assert cli(f"{command} new.json").records[0]["wrong"] == 1
