"""A program that the user's own command builds."""

import json
import os
import select
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from zxbench import load_project

# It stands for any toolchain. The routine is N NOPs, then LD A,7 and RET.
BUILD = """
import sys
from pathlib import Path
Path("f.bin").write_bytes(bytes(int(sys.argv[1])) + bytes([0x3E, 7, 0xC9]))
Path("f.sym").write_text("seven: EQU 0x8000")
Path("f.lst").write_text(" ".join(sys.argv[1:]))
"""


@pytest.fixture
def project(put):
    def write(*lines, build=BUILD, arguments=("{N}",), options="{ N = [1, 3] }"):
        command = json.dumps([sys.executable, "-S", "build.py", *arguments])
        table = f"""
            version = 1
            [programs.f]
            command = {command}
            source = "f.bin"
            origin = "$8000"
            symbols = "f.sym"
            routine = "seven"
            options = {options}
            cases = [{{ out = {{ a = 7 }} }}]
        """
        put(build_py=build, zxbench_toml=table + "\n".join(lines))

    return write


def test_each_variant_is_measured_from_its_own_build(project, cli):
    project()
    assert [one["max_tstates"] for one in cli("compare --vary N --json").records] == [21, 29]
    for line in ("check", "sweep --workers 1", "profile --program f"):
        assert cli(line).status == 0


def test_a_project_is_told_of_an_unused_symbol_file(project, cli, edit):
    project()
    edit("zxbench.toml", 'symbols = "f.sym"\n', "\n")
    edit("zxbench.toml", 'routine = "seven"', "")
    assert "f.sym is not used" in cli("check").err


def test_builds_at_the_same_time_take_turns(project, tmp_path):
    project(build=BUILD + "import time; time.sleep(0.1)")
    (workload,) = load_project(tmp_path).workloads
    with ThreadPoolExecutor() as pool:
        images = pool.map(workload.build, [{"N": "1"}, {"N": "3"}])
    assert [len(image.code) for image in images] == [4, 6]


def test_an_option_is_passed_as_its_number_or_its_name(project, cli, tmp_path):
    arguments = ["{fast}", "-{fast.name}-", "{FAST}", "{SIZE}", "${HOME}", "{{x}}", "{}", "a b;*"]
    options = '{ fast = { values = ["off", "on"], default = "on", symbol = "FAST" } }'
    project("defines = { SIZE = 9 }", arguments=arguments, options=options)
    assert cli("check").status == 0
    assert (tmp_path / "f.lst").read_text() == "1 -on- 1 9 ${HOME} {x} {} a b;*"


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (
            "raise SystemExit('f.c:3: syntax error')",
            "failed with status 1\n    f.c:3: syntax error",
        ),
        (BUILD + "sys.exit(2)", "failed with status 2"),
        ("pass", "did not write"),
        (BUILD.replace('"f.sym"', '"g.sym"'), "f.sym; the command must write"),
        ("print('noise\\n' * 500, end=''); raise SystemExit(1)", "and 460 more lines"),
    ],
    ids=range(5),
)
def test_an_old_output_is_never_measured_nor_lost(project, cli, tmp_path, build, cause):
    project()
    assert cli("check").status == 0
    project(build=build)
    ran = cli("check")
    assert ran.status == 2
    assert cause in ran.err
    assert (tmp_path / "f.sym").stat().st_mtime > time.time() - 3600


def test_a_hung_build_is_ended_with_its_children(project, cli, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    hang = "import os, time\npipe = open('pipe', 'w')\nos.fork()\ntime.sleep(60)"
    project("command_seconds = 0.5", build=hang)
    assert "ran past its limit of 0.5 s" in cli("check").err
    # The pipe ends once no process holds it.
    assert select.select([reader], [], [], 10)[0]
    os.close(reader)


def test_a_build_ends_with_zxbench(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    script = (
        "from pathlib import Path\nfrom zxbench.toolchains.command import freshly_built\n"
        "with freshly_built(['sh', '-c', 'sleep 60 > pipe; true'], Path(), [], 99): pass"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as bench:
        reader = os.open(tmp_path / "pipe", os.O_RDONLY)  # This waits for the build to start.
        bench.kill()
    assert select.select([reader], [], [], 10)[0]
    os.close(reader)


def test_make_does_not_reuse_an_object_file_of_another_variant(project, cli, edit, installed):
    project()
    python = json.dumps([sys.executable, "-S", "build.py", "{N}"])
    edit("zxbench.toml", python, json.dumps([installed("make", "Debian: make"), "N={N}"]))
    link = f"f.bin: f.obj\n\t{sys.executable} -S build.py `cat f.obj`\n"
    Path("Makefile").write_text(f"{link}f.obj:\n\techo $(N) > f.obj\n")
    assert [one["max_tstates"] for one in cli("compare --vary N --json").records] == [21, 29]


def test_the_lock_is_the_projects_and_not_the_caches(project, cli):
    probe = "from filelock import FileLock\nFileLock('.zxbench-build.lock').acquire(timeout=0)"
    project(build=f"import site; site.main()\n{probe}")
    assert "Timeout" in cli("check").err


@pytest.mark.parametrize("name", ["f.bin", "f.sym", "f.lst", "input.c"])
def test_no_report_replaces_a_file_of_the_build(project, cli, put, tmp_path, name):
    project(arguments=["{N}", "input.c"])
    put(input_c="int x;")
    ran = cli(f"check --junit {name}")
    assert ran.status == 2
    assert b"testsuite" not in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('command = "make all"', 'command: "make all" is not a list of arguments'),
        ('command = ["make", "{M}"]\noptions = { N = [1] }', "there is no option 'M'"),
        ('command = ["make"]\noptions = { N = [1] }', "it has no {N}"),
        ('command = ["no-such-compiler"]', "'no-such-compiler' was not found"),
        ('command = ["make"]\ncommand_seconds = 0', "give more than 0"),
        ("command_seconds = 5", "there is no `command`"),
        ("options = { N = [1] }", "built already; add a `command`"),
        ('symbols = "g.sym"', "symbols: there is no file"),
        (r'symbols = "out\tiles.sym"', r"'out\tiles.sym'; in double quotes a backslash starts"),
    ],
)
def test_mistakes(cli, put, lines, cause):
    table = 'version = 1\n[programs.f]\nsource = "f.bin"\norigin = 32768\ncases = [{}]\n'
    put(f_bin="x", zxbench_toml=table + lines)
    ran = cli("check")
    assert ran.status == 2
    assert cause in ran.err
