"""A sweep is of the code that judged it, as well as of the bytes that it ran."""

import json
from pathlib import Path

import pytest

from zxbench import Variant, load_project, read_sweep, run_sweep

REFERENCE = """
    import helper
    from package import inner

    def f(a):
        "The answer."
        import late
        return {"a": helper.same(a) + inner.ZERO + late.ZERO}
"""


@pytest.fixture(autouse=True)
def files(cli, routine, put):
    routine("ret", "inputs = { a = { from = 0, to = 255 } }", reference=REFERENCE)
    put(helper_py="same = lambda a: 9 if a == 999 else a", late_py="ZERO = 0 + 0")
    Path("package").mkdir()
    Path("package/inner.py").write_text("from .deep import ZERO")
    Path("package/deep.py").write_text("ZERO = 0 + 0")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("reference.py", "same(a)", "same(a if a != 133 else 0)"),
        ("helper.py", "999", "133"),
        ("late.py", "0 + 0", "0 - 0"),
        ("package/deep.py", "0 + 0", "0 - 0"),
        ("zxbench.toml", "inputs", 'preserves = "b"\ninputs'),
        ("zxbench.toml", "inputs", "stack = 2\ninputs"),
        ("zxbench.toml", "inputs", "cases = [{ in = {a=133}, out = {a=0} }]\ninputs"),
    ],
)
def test_a_finished_sweep_of_other_code_is_refused(cli, edit, file, old, new):
    assert "Passed" in cli("sweep").out
    edit(file, old, new)
    ran = cli("sweep")
    assert (ran.status, "is out of date" in ran.err) == (2, True)
    assert cli("sweep --status").status == 1
    assert not cli("sweep --status --json").records[0]["passed"]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_new_sweep_is_judged_by_todays_modules(cli, edit, workers):
    cli(f"sweep --workers {workers}")
    edit("helper.py", "999", "133")  # The same size, and most likely the same second.
    ran = cli(f"sweep --results new.json --json --workers {workers}")
    assert [one["case"] for one in ran.records[0]["first_faults"]] == ["a=133"]


def test_line_ends_and_the_folder_may_change(cli, tmp_path_factory, monkeypatch):
    cli("sweep")
    Path("reference.py").write_bytes(Path("reference.py").read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.chdir(Path.cwd().rename(tmp_path_factory.mktemp("moved") / "project"))
    assert "Passed" in cli("sweep").out


@pytest.mark.parametrize("workers", [1, 2])
def test_a_data_file_that_one_case_opens_is_part_of_the_judge(cli, put, edit, workers):
    put(helper_py="same = lambda a: int(open('t.dat').read()) if a == 133 else a", t_dat="133")
    edit("zxbench.toml", "inputs", 'proof = "f.sweep.json"\ninputs')
    assert (cli(f"sweep --workers {workers}").status, cli("check").status) == (0, 0)
    put(t_dat="134")
    for command in ("sweep --status", "sweep --status --results f.sweep.json", "check --cases 1"):
        ran = cli(command)
        assert (ran.status, "made with another t.dat" in ran.out) == (1, True)


def test_another_reference_is_other_code(cli, put, edit):
    cli("sweep")
    put(other_py="f = lambda a: {'a': 0 if a == 133 else a}")
    edit("zxbench.toml", "reference.py", "other.py")
    assert "other Python or settings" in cli("sweep").err


def without_its_code():
    saved = json.loads(Path("f.sweep.json").read_text())
    del saved["code_sha256"]
    Path("f.sweep.json").write_text(json.dumps(saved))


def test_a_file_that_does_not_record_its_code_resumes_and_says_so(cli, edit):
    cli("sweep --range :100")
    without_its_code()
    ran = cli("sweep")
    assert (ran.status, "An earlier zxbench ran 100 of its cases" in ran.out) == (0, True)
    assert read_sweep("f.sweep.json").cases_of_unrecorded_code == 100
    edit("helper.py", "999", "133")
    assert cli("sweep").status == 2


def test_a_proof_of_other_code_is_not_called_current(cli, edit):
    edit("zxbench.toml", "inputs", 'proof = "f.sweep.json"\ninputs')
    cli("sweep")
    assert cli("check --json").records[0]["proof"]["current"]
    edit("late.py", "0 + 0", "0 - 0")
    assert not cli("check --json").records[0]["proof"]["current"]


def test_the_digest_is_of_the_code_that_was_loaded(cli, edit):
    variant = Variant(load_project().workloads[0])
    edit("helper.py", "999", "133")
    assert not run_sweep(variant, "f.sweep.json", workers=1).failures()
    assert cli("sweep").status == 2


def test_a_bundled_solver_is_the_same_from_a_project(cli, put):
    table = 'workload = "zxbench:solver_workload"\narguments = { name = "fast" }'
    put(zxbench_toml=f"version = 1\n[programs.fast]\n{table}")
    assert cli("sweep --solver fast --range :2").status == cli("sweep --range :4").status == 0


def test_every_reference_that_shares_a_module_sees_its_change(cli, put, edit):
    put(middle_py="from helper import same")
    put(second_py="import middle\nf = lambda a: {'a': middle.same(a)}")
    second = 'source = "f.asm"\ninputs.a = [133]\nreference = "second.py:f"'
    edit("zxbench.toml", "[programs.f]", f"[programs.g]\n{second}\n[programs.f]")
    assert cli("check --program f --program g --cases 256").status == 0
    edit("helper.py", "999", "133")
    records = cli("check --program f --program g --cases 256 --json").records
    assert [one["wrong"] for one in records] == [1, 1]


def test_a_status_with_no_project_says_that_it_reads_only_the_file(cli):
    cli("sweep")
    command = "sweep --status --results f.sweep.json"
    assert "not compared with today's" not in cli(command).out
    Path("zxbench.toml").unlink()
    for flag in ("", "--json"):
        assert "not compared with today's" in cli(f"{command} {flag}").out


def test_a_file_that_the_judge_writes_is_no_part_of_it(cli, put):
    scratch = "Path('scratch').write_text(str(a)) and int(Path('scratch').read_text())"
    put(helper_py=f"from pathlib import Path\nsame = lambda a: {scratch}")
    assert cli("sweep --workers 1").status == 0
    Path("scratch").unlink()
    assert cli("sweep --status").status == 0
