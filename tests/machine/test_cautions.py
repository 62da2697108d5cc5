"""A count that is not a real Spectrum's comes with a warning, and no other does."""

import pytest

from zxbench import Spectrum, assemble_text

LOOP = "ld de,{turns}\nturn: {body}\ndec de\nld a,d\nor e\njr nz,turn\nret"


@pytest.mark.parametrize(
    ("origin", "body", "is_contended"),
    [
        (26000, "nop", True),
        (32768, "ld a,(16384)", True),
        (32768, "out (254),a", True),
        (32768, "ld a,(40000)", False),
    ],
)
def test_run_and_check_give_the_true_count(cli, routine, origin, body, is_contended):
    routine(f"org {origin}\n" + LOOP.format(turns=9000, body=body), "cases = [{ in = {a=0} }]")
    true = cli("run f.asm --contended --json").records[0]["tstates"]
    for command in ("run f.asm", "profile f.asm", "check --no-baseline", "check --case a=0"):
        err = cli(command).err
        assert (
            (f" to {true:,} T-states" in err and "--contended" in err) if is_contended else not err
        )
        assert cli(f"{command} --contended").err == ""


@pytest.mark.parametrize(("reads", "warns"), [(600, False), (1000, True)])
def test_half_a_percent_is_tolerated(cli, put, reads, warns):
    reading = LOOP.format(turns=reads, body="ld a,(16384)").removesuffix("ret")
    put(f_asm=reading + "ld bc,2000\nwait: dec bc\nld a,b\nor c\njr nz,wait\nret")
    plain, true = (cli(f"run f.asm --json {flag}") for flag in ("", "--contended"))
    rise = true.records[0]["tstates"] / plain.records[0]["tstates"] - 1
    assert 0 < rise < 0.01
    assert (rise > 0.005, bool(plain.err)) == (warns, warns)


def test_check_looks_beyond_the_slowest_case(cli, routine):
    slow = "ld bc,0\nwait: dec bc\nld a,b\nor c\njr nz,wait\nret"
    source = f"or a\njr nz,reads\n{slow}\nreads: " + LOOP.format(turns=2000, body="ld a,(16384)")
    routine(source, "inputs = { a = [0, 1] }")
    assert "contention raises case a=1 from" in cli("check --json").records[0]["warnings"][0]


@pytest.mark.parametrize("flag", ["", "--contended"])
@pytest.mark.parametrize(
    ("source", "warning"),
    [("ld (0),a", "a write to the ROM at 0x0000"), ("ld bc,$7ffd\nout (c),a", "port 0x7FFD")],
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
