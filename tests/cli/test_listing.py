"""A listing builds back to what was saved, or says what it leaves out."""

import io
import struct
import sys
from pathlib import Path

import pytest

from zxbench import Block, tokenise_text, write_tape

CLS = tokenise_text("10 CLS").code


def saved(name, code, variables=b"", autostart=0x8000):
    data = code + variables
    header = struct.pack("<B10sHHH", 0, name.encode().ljust(10), len(data), autostart, len(code))
    return [Block(0, header), Block(0xFF, data)]


@pytest.mark.parametrize(
    ("code", "variables", "loss"),
    [
        (CLS + b"\xf3\xfb\xc9", b"", "what follows the last line (3 bytes)"),
        (CLS + b"\1", b"", "what follows the last line (1 byte)"),
        (CLS, b"a\0\0\7\0\0", "the saved variables (6 bytes)"),
        (b"", b"a\0\0\7\0\0", "the saved variables (6 bytes)"),
        (CLS + CLS, b"", "line 10 is repeated or out of order"),
        (b"\0\x0a\xff\xff\xfb\r", b"", "line 10 has a false length"),
        (b"\0\x0a\1\0\xfb", b"", "line 10 has a false length or no end"),
    ],
)
def test_what_is_left_out_is_said_in_the_listing_and_on_stderr(cli, code, variables, loss):
    write_tape("t.tap", saved("t", code, variables))
    ran = cli("list t.tap")
    assert ran.status == 0
    assert loss in ran.out.splitlines()[-1]
    assert loss in ran.err


def test_a_line_over_9999_builds_back(cli):
    code = CLS + b"\x31\x87" + tokenise_text("10 PRINT 7").code[2:]
    write_tape("t.tap", saved("t", code, autostart=12679))
    ran = cli("list t.tap")
    program = tokenise_text(ran.out)
    assert (program.code, program.autostart, ran.err) == (code, 12679, "")


def test_one_of_several_programs_can_be_chosen(cli):
    stop = tokenise_text("10 STOP").code
    write_tape("t.tap", [*saved("one", CLS), *saved("two", stop), *saved("one", stop)])
    assert '--program: 1 ("one"), 2 ("two"), 3 ("one")' in cli("list t.tap").err
    assert cli("list t.tap --program two") == (0, "# Program: two\n10 STOP\n", "")
    assert cli("list t.tap --program 1").out == "# Program: one\n10 CLS\n"
    assert "several programs are named 'one'" in cli("list t.tap --program one").err
    assert cli("list t.tap --program 4").status == 2


def test_graphics_survive_a_windows_code_page(cli, monkeypatch):
    code = tokenise_text('10 PRINT "▚£©";2↑3: REM █').code
    write_tape("t.tap", saved("t", code))
    with Path("t.bas").open("wb") as file, monkeypatch.context() as patch:
        stdout = io.TextIOWrapper(file, "cp1252")
        patch.setattr(sys, "stdout", stdout)
        cli("list t.tap")
    assert tokenise_text(Path("t.bas").read_text("cp1252")).code == code
