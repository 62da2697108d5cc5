import errno
import json
import os
import signal
from pathlib import Path

import pytest

from zxbench import InputError, read_sweep, run_sweep
from zxbench.bench.sweep import runner

SAVING_OFTEN = """\
from zxbench.cli import main
from zxbench.bench.sweep import runner

runner._SAVE_SECONDS = 0.2
raise SystemExit(main())
"""


@pytest.fixture
def running(project, undisturbed, start, wait_for):
    """A slow sweep in other processes, which has saved some results."""
    Path("slow").touch()
    Path("saving_often.py").write_text(SAVING_OFTEN)
    process = start("saving_often sweep --workers 2")
    wait_for(lambda: project.results.exists() and project.saved()["cases"])
    Path("slow").unlink()
    return process


def test_ctrl_c(project, cli, undisturbed, running):
    saved = project.saved()["cases"]
    os.killpg(running.pid, signal.SIGINT)
    _, errors = running.communicate(timeout=30)
    assert running.returncode == 130
    assert "Stopped" in errors
    assert "Traceback" not in errors
    assert saved <= project.saved()["cases"] < 3000
    assert f"{project.saved()['cases']:,} cases done" in cli("sweep").err
    assert project.results.read_text() == undisturbed


def test_a_kill_leaves_no_worker_and_no_lock(project, cli, undisturbed, running):
    running.kill()
    running.communicate(timeout=30)  # The workers hold the same pipe, so they have ended too.
    assert project.saved()["cases"] < 3000
    cli("sweep")
    assert project.results.read_text() == undisturbed


def test_an_interruption_saves_all_that_has_come_in(project):
    seen = []

    def watch(sweep, left):
        seen.append(sweep)
        if left < 2000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_sweep(project.variant(), project.results, workers=1, watch=watch)
    assert read_sweep(project.results) == seen[-1]


def test_a_second_sweep_on_the_file_is_refused(project, cli, undisturbed, start):
    Path("link.json").symlink_to(project.results)
    errors = []

    def watch(sweep, left):
        if not errors:
            second = start("zxbench sweep --results link.json")
            errors.append((second.communicate(timeout=60)[1], second.returncode))

    run_sweep(project.variant(), project.results, workers=1, watch=watch)
    assert errors == [
        ("error: link.json: another sweep is writing it; --status shows how far\n", 2)
    ]
    assert project.results.read_text() == undisturbed


def test_a_dead_worker_is_replaced(project, cli, undisturbed):
    Path("die").write_text("once")
    cli("sweep --workers 2")
    assert not Path("die").exists()
    assert project.results.read_text() == undisturbed


def test_a_case_that_kills_every_worker_ends_the_sweep(project, cli, undisturbed):
    Path("die").write_text("always")
    ran = cli("sweep --workers 2")
    assert (ran.status, "keep dying" in ran.err) == (1, True)
    Path("die").unlink()
    cli("sweep")
    assert project.results.read_text() == undisturbed


def test_a_full_disk(project, cli, undisturbed, monkeypatch):
    room = iter(range(5))

    def fsync(descriptor):
        if next(room, None) is None:
            os.ftruncate(descriptor, 100)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(runner, "_SAVE_SECONDS", 0)
        patch.setattr(os, "fsync", fsync)
        ran = cli("sweep --workers 2")
    assert ran.status == 2
    assert "No space left on device\nWhat was saved before is intact" in ran.err
    assert 0 < project.saved()["cases"] < 3000
    assert not list(Path().glob(".*.tmp"))
    cli("sweep")
    assert project.results.read_text() == undisturbed


@pytest.mark.parametrize(
    ("file", "old", "new", "flags", "cause"),
    [
        ("count.asm", "xor a", "sub a", "", "made with a different build"),
        ("count.asm", "32768", "40000", "", "made with another origin"),
        ("count.asm", "", "", "--no-contended", "another setting of `contended`"),
        ("count.asm", "", "", "--phase 9", "another setting of `phase`"),
        ("count.asm", "", "", "--clock 7", "another clock"),
        ("count.py", "size=3000", "size=3001", "", "another number of cases"),
        ("count.py", "range(self.cases)", "range(self.cases)[::-1]", "", "other cases"),
        ("count.py", "case % 20 == 7", "False", "", "another count.py"),
    ],
)
def test_results_are_never_mixed(project, cli, file, old, new, flags, cause):
    cli("sweep --range :100 --workers 1")
    before = project.results.read_bytes()
    Path(file).write_text(Path(file).read_text().replace(old, new))
    ran = cli(f"sweep {flags}")
    assert ran.status == 2
    assert cause in ran.err
    assert project.results.read_bytes() == before


@pytest.mark.parametrize("change", [("% 251", "% 25"), ("% 5", "% 2"), ("% 20 == 7", "< 0")])
def test_a_file_that_records_no_code_is_tried_again(project, cli, edit, change):
    cli("sweep --range :100 --workers 1")
    project.results.write_text(
        json.dumps(project.saved() | {"code_sha256": None, "code_files": {}})
    )
    edit("count.py", *change)
    assert "another result for case" in cli("sweep").err


def test_a_comment_or_a_budget_may_change(project, cli):
    project.configure("budget = {bytes = 1}")
    assert cli("sweep --range :100").status == 1
    project.configure()
    Path("count.asm").write_text(Path("count.asm").read_text() + "; the end\n")
    assert cli("sweep").status == 0


def test_a_damaged_file_is_refused_or_harmless(project, cli):
    cli("sweep --range :9 --workers 1")
    text, good = project.results.read_text(), project.saved()
    needed = good.keys() - {"code_sha256", "conditions", "code_files", "recheck"}  # As if older.
    refused = [text[: len(text) // 2], json.dumps(good | {"version": 2})]
    refused += [json.dumps({k: v for k, v in good.items() if k != key}) for key in needed]
    refused += [json.dumps(good | {"done": done}) for done in ([[0, 8]], [[0, 5], [4, 8]])]
    for damaged in refused:
        project.results.write_text(damaged)
        with pytest.raises(InputError):
            read_sweep(project.results)
    for key in good:
        for value in (None, -1, "x", [[]], {"a": 1}):
            project.results.write_text(json.dumps(good | {key: value}))
            assert cli(f"sweep --status --results {project.results}").status in (1, 2)
