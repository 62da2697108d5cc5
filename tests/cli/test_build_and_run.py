import os
import subprocess
import sys
from pathlib import Path

import pytest

from zxbench import write_tape
from zxbench.formats.tap import code_blocks

HELLO = """
        org 32768
start:  ld a,2
        call 0x1601
        ld a,'Z'
        rst 16
shown:  ld bc,42
        ret
double: add hl,hl
        ret
"""


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    write("hello.asm", HELLO)
    return write


def test_a_tape_loads_and_starts_with_its_screen(cli, write):
    write("stripes.scr", b"\x55" * 6144 + b"\x38" * 768)
    assert cli("build hello.asm --screen stripes.scr").status == 0
    (record,) = cli("run hello.tap --json").records
    assert record["report"].startswith("0 OK")
    assert "".join(record["screen"][:22]).replace("\ufffd", "") == "Z"


def test_basic_and_code_go_on_one_tape_and_list_back(cli, write):
    write("main.bas", "10 PRINT USR 32768\n")
    assert cli("build main.bas hello.asm -o both.tap").status == 0
    assert "Z42" in "".join(cli("run both.tap --json").records[0]["screen"])
    assert "10 PRINT USR 32768" in cli("list both.tap").out


def test_a_binary_takes_pasmos_flags(cli, write, tmp_path):
    write("lib/value.asm", "first:\n_x: db N\nsecond:\n_x: db FLAG & 7")
    write("top.asm", 'org 40000\ninclude "value.asm"')
    assert cli("build top.asm -I lib --equ N=0x10 --equ FLAG --alocal -o out/t.bin").status == 0
    assert (tmp_path / "out" / "t.bin").read_bytes() == b"\x10\x07"


def test_warnings_are_shown_with_file_and_line(cli, write):
    write("wide.asm", "org 32768\nld a,300\nret")
    assert "warning: wide.asm:2" in cli("build wide.asm").err
    assert "warning: wide.asm:2" in cli("run wide.asm").err


def test_a_failed_build_leaves_the_last_good_tape_and_nothing_else(cli, write, tmp_path):
    cli("build hello.asm")
    good = (tmp_path / "hello.tap").read_bytes()
    write("hello.asm", "org 32768\nld q,1")
    ran = cli("build hello.asm")
    assert (ran.status, (tmp_path / "hello.tap").read_bytes()) == (2, good)
    assert "hello.asm:2" in ran.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hello.asm", "hello.tap"]


def test_a_call_with_registers(cli, write):
    (record,) = cli("run hello.asm --call double --set HL=$15 --set de=shown --json").records
    assert (record["tstates"], record["report"], record["contended"]) == (21, None, True)
    assert (record["registers"]["hl"], record["registers"]["de"]) == (42, 32776)
    assert len(record["screen"]) == 24
    assert "hl=$002A" in cli("run hello.asm --call double --set hl=21").out


def test_a_call_into_a_tape_by_address(cli, write):
    cli("build hello.asm")
    assert cli("run hello.tap --call 32780 --set hl=4 --json").records[0]["registers"]["hl"] == 8


def test_stopping_at_a_label_or_a_limit_is_no_failure(cli, write):
    ran = cli("run hello.asm --stop-at shown --json")
    assert (ran.status, ran.records[0]["registers"]["pc"]) == (0, 32776)
    write("ask.bas", "10 INPUT n")
    ran = cli("run ask.bas --limit 5s --json")
    assert (ran.status, ran.records[0]["ending"]) == (0, "needs-key")
    write("spin.asm", "spin: jp spin")
    for limit, tstates in (("1000", 1000), ("0.001s", 3500)):
        ran = cli(f"run spin.asm --limit {limit} --json")
        assert (ran.status, ran.records[0]["tstates"]) == (0, tstates)


def test_basic_takes_keys_and_gives_a_picture(cli, write, tmp_path):
    write("square.bas", "10 INPUT n: PRINT n*n\n")
    ran = cli(r"run square.bas --keys '12\n' --png shot.png --json")
    assert (ran.status, ran.records[0]["report"]) == (0, "0 OK, 10:2")
    assert ran.records[0]["screen"][0].rstrip() == "144"
    assert (tmp_path / "shot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("bad.asm", "spin: jr spin", "--limit sets another) at spin (bad.asm:1)"),
        ("bad.asm", "di\nhalt", "HALT with interrupts disabled"),
        ("bad.asm", "pop bc\nret", "unbalanced"),
        ("bad.asm", "push hl\nret", "2 bytes below"),
        ("bad.asm", "pop hl\npop de\njp (hl)", "2 bytes above"),
        ("bad.asm", "jp 0", "resets the Spectrum"),
        ("bad.bas", "10 REM\n20 PRINT 1/0", "bad.bas:2: BASIC stopped with the report 6"),
        ("bad.bas", "10 INPUT n", "--keys"),
    ],
)
def test_a_program_that_fails_exits_1(cli, write, name, source, cause):
    write(name, source)
    ran = cli(f"run {name} --json")
    assert (ran.status, len(ran.records)) == (1, 1)
    assert cause in ran.err


def test_contention_is_on_unless_it_is_turned_off_or_the_clock_is_changed(cli, write):
    write("low.asm", "org 26000\nld bc,3000\nturn: dec bc\nld a,b\nor c\njr nz,turn\nret")
    runs = [cli(f"run low.asm --json {flags}") for flags in ("", "--no-contended", "--clock 7")]
    assert [ran.err for ran in runs] == ["", "", ""]
    assert [ran.records[0]["contended"] for ran in runs] == [True, False, False]
    assert [ran.records[0]["tstates"] for ran in runs[:2]] == [95_364, 78_910]


def test_a_damaged_tape_names_the_block(cli, write, tmp_path):
    cli("build hello.asm")
    tape = (tmp_path / "hello.tap").read_bytes()
    for damaged, cause in (
        (tape[:-3], "truncated"),
        (tape[:-1] + bytes([tape[-1] ^ 1]), "checksum"),
    ):
        write("bad.tap", damaged)
        ran = cli("run bad.tap")
        assert ran.status == 2
        assert "block 4" in ran.err
        assert cause in ran.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build missing.asm", "missing.asm"),
        ("build hello.c", "hello.c"),
        ("build hello.asm -o hello.asm", "extension must be .tap or .bin"),
        ("build hello.asm --equ TYPO=1", "TYPO"),
        ("build hello.asm --start strat", "did you mean 'start'"),
        ("build hello.asm --solver fast", "--solver"),
        ("build hello.asm --screen hello.asm", "6,912"),
        ("build hello.asm hello.asm -o two.bin", "one assembly source"),
        ("build --equ X=1", "needs a SOURCE"),
        ("run hello.asm --call dubble", "did you mean 'double'"),
        ("run hello.asm --set q=1", "no register 'q'"),
        ("run hello.asm --set a=256", "does not fit"),
        ("run hello.asm --set im=3", "im takes 0, 1 or 2"),
        ("run hello.asm --set im=-1", "im takes 0, 1 or 2"),
        ("run hello.asm --set HL=1 --set hl=2", "hl is given twice"),
        ("run hello.asm --set pc=1", "--call"),
        ("run hello.asm --limit soon", "--limit"),
        ("run hello.asm --limit 0.0000001s", "at least 1 T-state"),
        ("run hello.asm --limit 1e308s", "--limit"),
        ("run hello.dsk", ".tap"),
        ("run hello.tap --equ X=1", "drop --equ"),
        ("run hello.asm --png hello.asm", ".png"),
        ("run hello.asm --keys {nokey}", "nokey"),
        ("list hello.asm", "hello.asm"),
    ],
)
def test_bad_input_exits_2_with_one_line(cli, write, line, cause):
    ran = cli(line)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


def test_help_loads_nothing_heavy():
    script = "import sys, zxbench.cli as c; c.main(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"numpy", "rich", "skoolkit", "z80", "matplotlib", "distributed"}.isdisjoint(loaded)


def test_code_that_would_load_over_its_own_loader_is_refused(cli, write):
    write("loader.bas", '10 LOAD "" CODE\n')
    write("low.asm", "org 23760\nret")
    ran = cli("build loader.bas low.asm")
    assert ran.status == 2
    assert "memory that the BASIC program needs" in ran.err


def test_each_of_several_sources_may_read_its_own_equates(cli, write):
    write("one.asm", "org 32768\nld b,HIGH_BYTE\njp 40000")
    write("two.asm", "org 40000\nld c,LOW_BYTE\nret")
    write("show.bas", "10 PRINT USR 32768")
    line = "build show.bas one.asm two.asm --equ HIGH_BYTE=1 --equ LOW_BYTE=2"
    assert cli(line).status == 0
    assert "258" in "".join(cli("run show.tap --json").records[0]["screen"])
    assert "never reads the option TYPO" in cli(f"{line} --equ TYPO=3").err


def test_a_tape_of_code_alone_starts_after_its_picture(cli, write):
    blocks = code_blocks("picture", 16384, bytes(6912)) + code_blocks("code", 40000, b"\xc9")
    write_tape("bare.tap", blocks)
    assert cli("run bare.tap --json").records[0]["tstates"] == 10


def test_a_stop_that_is_never_reached_is_pointed_out(cli, write):
    assert "without reaching double" in cli("run hello.asm --stop-at double").err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--version >&-", "stdout is closed"),
        ("solve --games - <&-", "stdin is closed"),
        pytest.param(
            "--version >/dev/full",
            "cannot write the output",
            marks=pytest.mark.skipif(not Path("/dev/full").exists(), reason="no full device"),
        ),
    ],
)
def test_a_stream_that_cannot_be_used_gets_one_line(line, cause):
    command = ["sh", "-c", f'"$0" -m zxbench {line}', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


def test_a_build_never_writes_over_a_file_that_it_reads(cli, write, tmp_path):
    write("sprites.bin", b"drawn by hand")
    write("sprites.asm", 'org 32768\nret\nincbin "sprites.bin"')
    ran = cli("build sprites.asm -o sprites.bin")
    assert (ran.status, (tmp_path / "sprites.bin").read_bytes()) == (2, b"drawn by hand")
    assert "the build reads sprites.bin" in ran.err


def test_an_output_that_links_to_itself_is_replaced(cli, write, tmp_path):
    (tmp_path / "hello.tap").symlink_to("hello.tap")
    assert cli("build hello.asm").status == 0
    assert cli("list hello.tap").status == 0


def test_a_closed_pipe_is_no_failed_check():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-u", "-m", "zxbench", "--version"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
