import shlex
import subprocess
import tempfile
from pathlib import Path

import pytest

SLOW = "double: call shift\n ret\nshift: sla a\n ret\n"
QUICK = "double: add a,a\n ret\n"
INPUTS = "inputs = { a = [1, 2, 200] }", 'outputs = ["a", "carry"]', "interrupts = false"
GAME = """
        org 32768
        ld hl,16384
loop:   halt
        call draw
        jr loop
draw:   nop
        ld (hl),255
        inc l
        ret
"""
WORKLOAD = """
from zxbench import Verdict, Workload

class Double(Workload):
    source = "f.asm"
    def fixed_cases(self): return [1, 2]
    def play(self, program, case): return program.call(a=case).a
    def judge(self, case, answer): return Verdict(None if answer == 2 * case else "wrong")
"""


def git(*arguments):
    author = "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"
    subprocess.run(["git", *author, *arguments], check=True, capture_output=True)


@pytest.fixture
def commit(cli, installed, monkeypatch, tmp_path_factory):
    installed("git", "Debian: git")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("scratch")))
    git("init")

    def commit_all():
        git("add", "--all")
        git("commit", "--allow-empty", "--message", "Change it")

    return commit_all


def every_file():
    files = (one for one in Path().rglob("*") if one.is_file())
    return {one: (one.read_bytes(), one.stat().st_mtime_ns) for one in files}


def test_a_speed_up_passes_and_nothing_is_touched(cli, routine, commit):
    routine(SLOW, *INPUTS)
    commit()
    routine(QUICK, *INPUTS)
    before = every_file()
    [record] = cli("check --against HEAD --json").records
    assert (record["passed"], record["lapses"], record["max_tstates"]) == (True, {}, 14)
    assert (record["baseline"]["worst_tstates"], record["baseline"]["bytes"]) == (45, 7)
    assert every_file() == before
    assert not list(Path(tempfile.gettempdir()).glob("zxbench-*"))


def test_a_slowdown_and_another_answer_fail_with_replays(cli, routine, commit):
    routine(QUICK, *INPUTS)
    commit()
    routine("rlc a\n ret", *INPUTS)
    failures = cli("check --against HEAD --json").records[0]["failures"]
    assert failures[0]["message"] == "case a=200: a is 145, not 144"
    assert "worst T-states: up from 14 to 18" in failures[1]["message"]
    commit()  # The replay names the commit, and not HEAD.
    assert cli(shlex.join(shlex.split(failures[0]["replay"])[1:])).status == 1


def test_no_baseline_still_compares_the_outputs(cli, routine, commit):
    routine(QUICK, *INPUTS)
    commit()
    routine(SLOW, *INPUTS)
    assert cli("check --against HEAD --no-baseline").status == 0
    routine("rlca\n ret", *INPUTS)
    assert cli("check --against HEAD --no-baseline").status == 1


def test_compare_names_the_routines_that_changed(cli, routine, commit):
    routine(SLOW, *INPUTS)
    commit()
    routine(QUICK, *INPUTS)
    out = cli("compare --against HEAD --markdown - --html page.html").out
    assert "| shift | 18 | 0 | -18 |\n| double | 27 | 14 | -13 |" in out
    assert "f takes 0.311 times the T-states of f at HEAD, and is 5 bytes smaller." in out
    assert "The routines whose time changed most" in Path("page.html").read_text()


def test_the_revision_has_its_own_command_in_its_own_subfolder(cli, write, commit):
    table = 'version = 1\n[programs.f]\nsource = "f.bin"\norigin = 32768\n' + "\n".join(INPUTS)
    Path("slow").write_bytes(bytes.fromhex("cb27 c9"))
    write("z80/zxbench.toml", table + '\ncommand = ["cp", "../slow", "f.bin"]')
    commit()
    Path("slow").unlink()
    Path("quick").write_bytes(bytes.fromhex("87 c9"))
    write("z80/zxbench.toml", table + '\ncommand = ["cp", "../quick", "f.bin"]')
    [record] = cli("check --config z80 --against HEAD --json").records
    assert (record["passed"], record["bytes"], record["baseline"]["bytes"]) == (True, 2, 3)


def test_code_that_is_older_than_its_project_is_still_the_reference(cli, put, routine, commit):
    put(f_asm=QUICK)
    commit()
    routine("rlca\n ret", *INPUTS)
    assert "a is 145, not 144" in cli("check --against HEAD").out


def test_a_submodule_is_taken_as_it_was(cli, routine, write, commit):
    write("lib/double.asm", QUICK)
    for command in ("init", "add .", "commit --message Double"):
        git("-C", "lib", *command.split())
    routine(' include "lib/double.asm"', *INPUTS)
    commit()
    write("lib/double.asm", "rlca\n ret")
    assert "a is 145, not 144" in cli("check --against HEAD").out


def test_a_python_workload_plays_both_builds(cli, put, commit):
    put(f_asm=QUICK, w_py=WORKLOAD, zxbench_toml='version=1\nprograms.f.workload="w.py:Double"')
    commit()
    put(f_asm=SLOW)
    assert "worst T-states: up from 14 to 45" in cli("check --against HEAD").out


def test_a_game_is_held_to_its_screens(cli, routine, edit, commit):
    routine(GAME, 'loop = "loop"', "count = 8", "skip = 2")
    commit()
    edit("f.asm", "nop", "")
    assert cli("check --against HEAD").status == 0
    assert "Every pass leaves the same screen" in cli("compare --against HEAD").out
    edit("f.asm", "inc l", "inc l\n res 2,l")
    for command in ("check", "compare"):
        out = cli(f"{command} --against HEAD").out
        assert "pass 2 is the first whose screen differs from f at HEAD" in out
        assert ".diff.png" in out
    assert cli("check --against HEAD --case 'pass 2'").status == 1


def test_a_new_program_is_reported_as_new(cli, routine, commit):
    commit()
    routine(QUICK, *INPUTS)
    for command in ("check", "compare"):
        ran = cli(f"{command} --against HEAD")
        assert (ran.status, "f is new since HEAD" in ran.out) == (0, True)


def test_an_earlier_crash_is_no_pass(cli, routine, commit):
    routine("di\n halt", INPUTS[0])
    commit()
    routine(QUICK, INPUTS[0])
    ran = cli("check --against HEAD")
    assert (ran.status, "f at HEAD fails in case a=1" in ran.out) == (1, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--against nowhere", "--against nowhere: git knows no such commit"),
        ("--against=--all", "git knows no such commit"),
        ("--against=", "git knows no such commit"),
        ("--against HEAD", "f does not build as it was then: f.asm:1"),
        ("--against HEAD --update-baseline", "cannot be used with --update-baseline"),
    ],
)
def test_a_bad_revision_is_named(cli, routine, commit, flags, message):
    routine(" ld a,missing", *INPUTS)
    commit()
    routine(QUICK, *INPUTS)
    ran = cli(f"check {flags}")
    assert ran.status == 2
    assert message in ran.err


def test_a_shallow_clone_is_explained(cli, routine, commit, tmp_path):
    routine(QUICK, *INPUTS)
    commit()
    commit()
    git("clone", "--depth", "1", tmp_path.as_uri(), "shallow")
    assert "git fetch --unshallow" in cli("check --config shallow --against HEAD^").err


def test_todays_file_cannot_stand_for_the_earlier_one(cli, routine, edit, commit, tmp_path):
    routine(QUICK, *INPUTS)
    edit("zxbench.toml", "f.asm", (tmp_path / "f.asm").as_posix())
    commit()
    assert "it would use today's" in cli("check --against HEAD").err


@pytest.mark.parametrize(
    ("source", "command"),
    [
        (' include "{here}/double.asm"', None),
        (' incbin "{here}/double.bin"', None),
        ("", '["cp", "{here}/double.bin", "f.bin"]'),
        ("", '["sh", "-c", "cd {here} && cp double.bin $OLDPWD/f.bin"]'),
        ("cp {here}/double.bin f.bin", '["sh", "f.asm"]'),
    ],
)
def test_no_absolute_path_leads_to_todays_files(cli, put, commit, tmp_path, source, command):
    build = (
        f'source = "f.bin"\norigin = 32768\ncommand = {command}' if command else 'source="f.asm"'
    )
    table = "\n".join(["version = 1", "[programs.f]", build, *INPUTS])
    put(f_asm=source.format(here=tmp_path), zxbench_toml=table.replace("{here}", str(tmp_path)))
    put(double_asm=QUICK)
    Path("double.bin").write_bytes(bytes.fromhex("87 c9"))
    commit()
    ran = cli("check --against HEAD")
    assert (ran.status, f"it would use today's {tmp_path}" in ran.err) == (2, True)


def test_other_absolute_paths_are_harmless(cli, put, commit, tmp_path):
    table = 'version = 1\n[programs.f]\nsource = "f.bin"\norigin = 32768\n' + "\n".join(INPUTS)
    put(zxbench_toml=table + '\ncommand = ["/bin/sh", "make.sh"]', README_md=f"cd {tmp_path}")
    put(make_sh=f"cp double.bin f.bin >/dev/null # not {tmp_path}-old, nor lib{tmp_path}")
    Path("double.bin").write_bytes(bytes.fromhex("87 c9"))
    commit()
    assert cli("check --against HEAD").status == 0


@pytest.mark.parametrize(
    ("variable", "message"), [("PWD", "a is 145, not 144"), ("TOP", "it would use today's")]
)
def test_no_variable_leads_to_todays_files(
    cli, write, commit, installed, monkeypatch, tmp_path, variable, message
):
    installed("make", "Debian: make")
    monkeypatch.setenv(variable, str(tmp_path))
    table = 'version = 1\n[programs.f]\nsource = "f.bin"\norigin = 32768\ncommand = ["make"]\n'
    write("zxbench.toml", table + "\n".join(INPUTS))
    write("Makefile", f"f.bin:\n\tcp $({variable})/double.bin f.bin\n")
    Path("double.bin").write_bytes(bytes.fromhex("87 c9"))
    commit()
    Path("double.bin").write_bytes(bytes.fromhex("07 c9"))
    ran = cli("check --against HEAD")
    assert message in ran.out + ran.err
