"""The guards of `run` and `frames`, and what they say after a crash."""

import re
from pathlib import Path

import pytest

from zxbench import InputError, Program, ProgramError, assemble_text, load_image
from zxbench.observe.frames.play import is_stack_growing

GAME = """
        org 32768
start:  {start}
main:   halt
        call tick
        jr main
tick:   ld hl,(passes)
        inc hl
        ld (passes),hl
        ld de,{when}
        or a
        sbc hl,de
        call z,slip
        ret
slip:   {slip}
        ret
passes: dw 0
score:  dw 0
table:  db 0,0,0,0,$C7
"""
OWN_STACK = "ld sp,40000"
IM_2 = """ld hl,$9B9B
        ld ($9EFF),hl
        ld hl,$C9FB             ; The handler is EI and RET.
        ld ($9B9B),hl
        ld a,$9E
        ld i,a
        im 2"""
SLIDE = "ld hl,65000\n ld (hl),$C7\n ld h,$A0\n jp (hl)"
"""Through empty memory, for longer than a frame, to an RST 0."""


@pytest.fixture
def game(put, cli):
    def write(slip, start="ei", when=5):
        put(g_asm=GAME.format(start=start, slip=slip, when=when))
        assert cli("build g.asm --sld g.sld").status == 0

    return write


FILES = ["g.asm", "g.tap --symbols g.sld"]
COMMANDS = ["run {} --limit 1s", "frames {} --loop main --count 20"]


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("slip", "flags", "cause"),
    [
        ("jp 0", "", "resets the Spectrum at slip (g.asm:15)"),
        (
            "ld (score + 1),a",
            "--readonly score:2",
            "in score, which is read-only at slip (g.asm:15)",
        ),
        (
            "ld (tick + 1),a",
            "--readonly code",
            "in the code, which is read-only at slip (g.asm:15)",
        ),
        ("ld (score),a", "--writable passes:2", "outside the writable ranges at slip (g.asm:15)"),
        (
            "ld b,9\nagain: push af\n djnz again\n ld sp,39996",
            "--stack 20",
            "overflows its 20 bytes",
        ),
    ],
)
def test_a_guard_fails_the_run_and_names_the_line(cli, game, file, command, slip, flags, cause):
    game(slip, OWN_STACK if "--stack" in flags else "ei")
    ran = cli(f"{command.format(file)} {flags}")
    assert (ran.status, cause in ran.err) == (1, True), ran.err
    if flags:
        assert cli(command.format(file)).status == 0


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("start", ["ei", OWN_STACK])
def test_the_deepest_stack_is_reported(cli, game, file, start):
    game("ld b,20\ndown: push af\n djnz down\n ld b,20\nup: pop af\n djnz up", start)
    depths = [cli(f"{one.format(file)} --json").records[0]["stack_depth"] for one in COMMANDS]
    is_called = (file, start) == ("g.asm", "ei")
    assert depths == [44 + 2 * is_called] * 2


def test_an_overflow_of_a_new_stack_is_put_in_the_pass_that_made_it(cli, game):
    game("rept 10\n push af\n endm", OWN_STACK, when=3)
    assert "pass 2 did not end" in cli("frames g.asm --loop main --count 20 --stack 20").err


def test_a_stack_pointer_that_draws_is_not_taken_for_the_stack(cli, put):
    fill = "ld sp,22528\n ld b,0\nfill: rept 12\n push hl\n endm\n djnz fill"
    put(f_asm=f"org 32768\n di\nmain: ld sp,40000\n call nothing\n {fill}\n jr main\nnothing: ret")
    ran = cli("run f.asm --limit 3s --stack 4 --json")
    assert (ran.status, ran.records[0]["stack_depth"]) == (0, 2)


def test_a_write_to_the_rom_fails_a_play_unless_it_is_listed(cli, game):
    game("ld (9),a")
    ran = cli("frames g.asm --loop main --count 20")
    assert (ran.status, "the ROM at 0x0009, near slip (g.asm:15)" in ran.err) == (1, True)
    assert cli("frames g.asm --loop main --count 20 --writable 9:1").status == 0
    assert cli("frames g.asm --loop main --count 20 --writable 0:9").status == 1


def test_a_stack_that_keeps_growing_fails_a_play(cli, put):
    put(f_asm="org 32768\nmain: halt\n push hl\n jr main")
    for flags in ("--loop main --count 4", "--count 50"):
        ran = cli(f"frames f.asm {flags}")
        assert (ran.status, "the stack keeps growing" in ran.err) == (1, True)


@pytest.mark.parametrize(
    ("sps", "grows"),
    [
        ([90] * 50 + [88] * 50 + [86] * 50, False),
        ([90, 88, 86, 84, 82] * 20, False),
        ([90] * 50 + [88, 86, 84] + [84] * 50, True),
        ([sp - n // 10 * 2 for n, sp in enumerate([90, 70] * 50)], True),
    ],
)
def test_a_leak_is_told_from_a_loop_that_is_reached_at_several_depths(sps, grows):
    assert is_stack_growing(sps) == grows


@pytest.mark.parametrize("start", [OWN_STACK, IM_2])
@pytest.mark.parametrize(("slip", "target"), [("jp table", "0x80"), (SLIDE, "0xa0e8")])
def test_a_late_crash_is_traced_to_where_the_program_left_its_code(cli, game, start, slip, target):
    game(slip, start, when=2_000)
    error = cli("frames g.asm --loop main --count 3000").err
    assert re.search(
        f"pass 1999 did not end: .* it left its own code for {target}.* at slip", error
    )
    assert re.search(r"main\+1 \S+ to tick\n +tick\+13 \S+ to slip\n +slip.* to ", error)


def test_the_trace_and_the_snapshot_end_where_it_left(cli, game):
    game(SLIDE, IM_2, when=100)
    assert cli("run g.asm --limit 60s --trace t.txt --snapshot s.szx").status == 1
    assert " jp (hl) " in Path("t.txt").read_text().splitlines()[-1]
    assert load_image("s.szx").snapshot.registers["pc"] == 0xA0E8


def test_a_routine_takes_readonly_too(zx):
    program = zx.snippet("f: ld (f),a\n ret\ng: ld (n),a\n ret\nn: db 0", readonly="code")
    program.call("g")
    with pytest.raises(ProgramError, match=r"in the code, which is read-only at f \("):
        program.call("f")
    with pytest.raises(InputError, match="which part of a snapshot is code"):
        Program(program.spectrum.snapshot(), readonly="code")


def test_on_a_128k_readonly_is_of_one_bank():
    source = "org 32768\nf: ld bc,$7FFD\n out (c),a\n ld ($C000),a\n ret"
    program = Program(assemble_text(source), machine="128k", readonly=[("3:0xC000", 1)])
    program.call("f", a=0x11)
    with pytest.raises(ProgramError, match="a write to 3:0xc000"):
        program.call("f", a=0x13)


def test_a_routine_of_a_project_takes_readonly(cli, routine):
    routine("f: ld (f),a\n ret", 'readonly = "code"', "cases = [{ in = { a = 1 } }]")
    assert "in the code, which is read-only" in cli("check").out
