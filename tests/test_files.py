"""Bytes become the text that was saved, even where a detector has little to go on."""

import codecs
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbench import InputError
from zxbench.formats.files import decode

ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"]
SHORT = ['10 PRINT "{}"', ' db "{}"', "; {}\n nop", "{}\n1 2 3", "10 REM caf{}", "# coding: {}"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_short_file_with_one_accented_letter(encoding):
    letters = [*"eéèàçñüßÉ£©\xa0€\N{RIGHT SINGLE QUOTATION MARK}œ°", "latin-1"]
    # Any file of an even length can also be read as UTF-16.
    texts = [form.format(one) + end for form in SHORT for one in letters for end in ("\n", "\r\n")]
    assert [decode(text.encode(encoding), "f") for text in texts] == texts


@given(st.text(st.characters(exclude_characters="\0\x1a\ufeff", codec="utf-8")))
def test_utf_8_and_marked_text_is_never_misread(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"\xe9", "é"),
        (b"\x80 \xa3", "€ £"),
        (b"caf\xe9\x1a", "café"),
        (codecs.BOM_UTF16_BE + '10 PRINT "▚▚█↑"\n'.encode("utf-16-be"), '10 PRINT "▚▚█↑"\n'),
        (b"a" * 9000 + b"\xe9", "a" * 9000 + "é"),
    ],
    ids=["one byte", "windows", "ctrl-z", "graphics", "a late accent"],
)
def test_odd_files(content, text):
    assert decode(content, "f") == text


@pytest.mark.parametrize("content", [bytes(64), bytes(range(256)), "10 CLS".encode("utf-16")[:-1]])
def test_what_is_not_text_is_refused(content):
    with pytest.raises(InputError, match=r"^f: not a text file"):
        decode(content, "f")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_its_mark(encoding):
    with pytest.raises(InputError, match="UTF-16 with no byte order mark; save it as UTF-8"):
        decode('10 PRINT "£"\n'.encode(encoding), "f")


def test_the_help_does_not_wait_for_the_library():
    script = "import sys; import zxbench.formats.files; from zxbench import cli; "
    script += "cli.main(['--help']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "zxbench.formats.files" in done.stdout
    assert "charset_normalizer" not in done.stdout


def test_a_file_name_in_another_encoding_keeps_its_bytes_in_a_report(cli):
    name = os.fsdecode(b"caf\xe9.asm")
    Path(name).write_text("go: ret")
    assert cli(f"profile {name} --callgrind out --json").status == 0
    assert b"caf\xe9.asm" in Path("out").read_bytes()
