"""What pasmo writes when it is run by hand, and the SLD data that `build` writes."""

import subprocess

import pytest

from zxbench import assemble, load_image
from zxbench.toolchains.pasmo.process import find

SOURCE = """
COUNT   equ 3
twice   macro
        add hl,hl
        endm
        org 40000
start:  ld hl,1
        ld b,COUNT
        proc
        local again
again:  call double
        djnz again
        endp
        ret
table:  db 1,2
double: twice
        ret
"""


@pytest.fixture(autouse=True)
def _source(put):
    put(a_asm=SOURCE)


@pytest.mark.parametrize("kind", ["hex", "tap", "tzx"])
def test_its_formats_and_its_symbol_file(kind, load, profile, tmp_path):
    subprocess.run([find(), f"--{kind}", "a.asm", f"a.{kind}", "a.sym"], cwd=tmp_path, check=True)
    assert load(f"a.{kind}", symbols="a.sym").call("start").hl == 8
    assert profile(f"a.{kind} --symbols a.sym")[0] == profile("a.asm")[0]


def test_a_tape_keeps_its_labels_and_lines(cli, profile, tmp_path):
    assert cli("build a.asm --sld a.sld").status == 0
    assert profile("a.tap --symbols a.sld --call start") == profile("a.asm")
    source, tape = assemble("a.asm"), load_image("a.tap", symbols="a.sld")
    assert (tape.labels, tape.spans) == (source.labels, tuple(s for s in source.spans if s.is_code))
    assert source.symbols.items() <= tape.symbols.items()
    assert (tmp_path / "a.sld").read_text().startswith("|SLD.data.version|1\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build a.asm --sld a.asm", "choose another name"),
        ("build a.asm -o x.bin --sld x.bin", "a file of its own"),
        ("build b.txt --sld b.sld", "needs an assembly source"),
        ("build a.bin", "give its origin"),
        ("build a.bin --origin 32768 -o a.bin", "the build reads a.bin"),
        ("build a.asm --origin 32768", "drop the origin"),
        ("run a.asm --symbols a.sym", "drop the symbol files"),
        ("run a.bin --origin 65535", "do not fit in the RAM"),
        ("run a.bin --origin 0", "do not fit in the RAM"),
        ("run a.tap --origin 32768", "drop the origin"),
    ],
)
def test_mistakes(cli, put, line, cause):
    put(a_bin="xx", b_txt="10 CLS")
    ran = cli(line)
    assert ran.status == 2
    assert cause in ran.err


@pytest.mark.parametrize("ending", ["txt", "basic", "TXT"])
def test_a_listing_under_another_name(cli, put, ending):
    put(**{f"p_{ending}": "10 PRINT 6*7"})
    assert cli(f"build p.{ending}").status == 0
    assert "42" in "".join(cli("run p.tap --json").records[0]["screen"])


def test_a_z80_file_is_assembly_if_it_is_text(cli, put):
    put(a_z80=SOURCE)
    assert cli("run a.z80 --json").records[0]["registers"]["hl"] == 8
