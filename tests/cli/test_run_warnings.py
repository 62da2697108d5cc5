"""What `run` warns of, and goes on after."""

import pytest

from zxbench import Spectrum, assemble_text


@pytest.mark.parametrize("flag", ["", "--no-contended"])
@pytest.mark.parametrize(
    ("source", "warning"),
    [("ld (0),a", "a write to the ROM at 0x0000"), ("ld bc,$7efd\nout (c),a", "port 0x7EFD")],
)
def test_run_warns_and_goes_on(cli, put, flag, source, warning):
    put(f_asm=f"org 32768\n{source}\nld a,7\nret")
    ran = cli(f"run f.asm --json {flag}")
    assert (ran.status, ran.records[0]["registers"]["a"], warning in ran.err) == (0, 7, True)
    cli("build f.asm")
    assert warning in cli(f"run f.tap {flag}").err


@pytest.mark.parametrize("contended", [False, True])
@pytest.mark.parametrize(("written", "read"), [(0x17, 0xFF), (0x0F, 0xBF)])
def test_the_speaker_reads_back_as_on_an_issue_3_board(contended, written, read):
    spectrum = Spectrum(contended=contended)
    spectrum.load(assemble_text("out (254),a\nin a,(254)\nret"))
    assert spectrum.call(0x8000, {"a": written}).registers.a == read
