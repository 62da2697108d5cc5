"""What is measured must not depend on the folder that the command is run in."""

from pathlib import Path

import pytest

from zxbench import Loader, Variant, Verdict, Workload


@pytest.fixture(autouse=True)
def rival_includes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sub").mkdir()
    Path("sub/main.asm").write_text(" include value.inc\n ld a,VALUE\n ret")
    Path("sub/value.inc").write_text("VALUE equ 2")
    Path("value.inc").write_text("VALUE equ 1")


def test_run_keeps_to_pasmos_order(cli):
    assert cli("run sub/main.asm --json").records[0]["registers"]["a"] == 1


def test_a_project(cli):
    Path("sub/zxbench.toml").write_text(
        'version = 1\n[programs.p]\nsource = "main.asm"\ncases = [{ out.a = 2 }]'
    )
    assert cli("check --config sub/zxbench.toml").status == 0


def test_the_fixture(tmp_path):
    zx = Loader(tmp_path / "sub")
    assert zx.load("main.asm").call().a == 2
    assert zx.snippet("include main.asm").call().a == 2
    assert zx.load("main.asm", working_dir="..").call().a == 1


def test_a_workload_whose_source_has_no_org():
    class Value(Workload):
        source = "sub/main.asm"

        def play(self, program, case):
            return program.call().a

        def judge(self, case, answer):
            return Verdict()

    assert Variant(Value()).measure(None).answer == 2


def test_the_bundled_game(cli):
    assert cli("build -o before/game.tap").status == 0
    Path("fast").mkdir()
    for name in ("keys.asm", "system.asm", "fast/options.asm"):
        Path(name).write_text("this is the user's own file")
    assert cli("build -o after/game.tap").status == 0
    assert Path("after/game.tap").read_bytes() == Path("before/game.tap").read_bytes()
