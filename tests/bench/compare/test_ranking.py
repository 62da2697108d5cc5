"""Only counts that mean the same are ranked."""

import pytest

LDIR = "ld hl,16384\nld de,16385\nld bc,6143\nld (hl),0\nldir\nret"
LOOP = """
        ld hl,16384
        xor a
        ld c,24
page:   ld b,64
four:   rept 4
        ld (hl),a
        inc hl
        endm
        ds 6
        djnz four
        dec c
        jr nz,page
        ld bc,0
        ret
"""
JUDGED = "cases = [{ out = { bc = 0 } }]"


@pytest.fixture
def compare(cli, put):
    def run(flags="", **programs):
        tables = "".join(f"[programs.{name}]\n{lines}\n" for name, lines in programs.items())
        put(ldir_asm=LDIR, loop_asm=LOOP, stub_asm="ret", zxbench_toml=f"version = 1\n{tables}")
        return cli(f"compare {flags} " + " ".join(f"--program {name}" for name in programs))

    return run


def test_the_faster_fill_is_the_faster_with_contention(compare):
    fills = {name: f'source = "{name}.asm"\n{JUDGED}' for name in ("ldir", "loop")}
    records = compare("--phase 0 --json", **fills).records
    assert [one["max_tstates"] for one in records] == [163_695, 145_210]
    out = compare(**fills).out
    assert ("Fastest: loop" in out, "correct" in out, "optimal" in out) == (True, True, False)


@pytest.mark.parametrize(
    "line", ["contended = false", 'machine = "128k"', "phase = 5", "interrupts = false"]
)
def test_counts_made_under_different_conditions_are_not_ranked(compare, line):
    usual = f'source = "ldir.asm"\n{JUDGED}\n' + ("" if "phase" in line else "phase = 0\n")
    out = compare(one=usual + "phase = 0" * ("phase" in line), other=usual + line).out
    assert f"different settings of `{line.split()[0]}`" in out
    assert ("Fastest" in out, "best" in out, "ratio" in out) == (False, False, False)


def test_a_program_that_is_not_judged_cannot_beat_one_that_is(compare):
    programs = {
        "ldir": f'source = "ldir.asm"\n{JUDGED}',
        "stub": 'source = "stub.asm"\ncases = [{}]',
    }
    out = compare("--phase 0", **programs).out
    assert ("Not ranked: stub" in out, "Fastest: ldir" in out) == (True, True)
