"""Fuse is an emulator that shares no code with ours."""

import pytest

from compte.rules import Game
from zxbench import Program, Spectrum, Variant, assemble
from zxbench.machine.timing import STOCK_FRAME
from zxbench.numbers_game import block
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver

SOLVER = 32768
NOW = ["print spectrum:frames", "print ula:tstates"]
INTERRUPT = 895


def on_break(number, where, *commands):
    return [f"tbreak {where}", f"commands {number}", *commands, "end"]


def elapsed(frames, phase, end_frames, end_phase):
    return (end_frames - frames) * STOCK_FRAME + end_phase - phase


@pytest.mark.parametrize(
    ("solver", "game"),
    [("classic", Game([25, 50, 75, 100, 3, 6], 456)), ("fast", Game([25, 50, 75, 100, 3, 6], 340))],
)
def test_the_built_tape_gives_the_same_answer_and_count(cli, fuse, tmp_path, solver, game):
    assert cli(f"build --solver {solver}").status == 0
    variant = Variant(Z80Solver(SOLVERS[solver]))
    ours = variant.measure(game)
    inputs = block.pack_inputs(game, variant.workload.limit_frames)
    pokes = [f"set {SOLVER + block.INPUTS + n} {byte}" for n, byte in enumerate(inputs)]
    peeks = [f"print [{SOLVER + block.OUTPUTS + n}]" for n in range(block.OUTPUTS_SIZE)]
    # Once the tape has loaded, call the solver in place of the game, with 0x3CF0 to return to.
    usr = 0x34BB
    call = ["set 0xFF00 0xF0", "set 0xFF01 0x3C", "set z80:sp 0xFF00", f"set z80:pc {SOLVER}"]

    printed = fuse(
        tmp_path / "compte.tap",
        on_break(1, usr, *pokes, *call, *NOW, "continue")
        + on_break(2, 0x3CF0, *NOW, *peeks, "exit 0"),
    )

    assert block.unpack_outputs(bytes(printed[4:])) == ours.answer
    assert ours.verdict.is_optimal
    # Fuse starts in mid-frame, which may add an interrupt, and it changes the delay at each
    # reading of the frame counter, which is in contended RAM. That stays well under 0.1%.
    assert abs(elapsed(*printed[:4]) - ours.tstates) <= INTERRUPT + ours.tstates / 1000


CONTENDED = """
        org 28000
start:  ld (stack),sp
        ld sp,27990
        ld b,12
frame:  push bc
        ld hl,16384
        ld de,16385
        ld bc,2000
        ld (hl),b
        ldir
        ld ix,22528
inner:  inc (ix + 5)
        in a,(254)
        out (254),a
        djnz inner
        pop bc
        bit 0,b
        jr z,awake
        halt
awake:  djnz frame
        ld sp,(stack)
done:   ret
stack:  dw 0
"""


def test_the_contended_engine_equals_fuse_to_the_tstate(cli, fuse, tmp_path):
    (tmp_path / "busy.asm").write_text(CONTENDED)
    assert cli("build busy.asm").status == 0
    image = assemble(tmp_path / "busy.asm")

    printed = fuse(
        tmp_path / "busy.tap",
        on_break(1, image.origin, *NOW, "continue")
        + on_break(2, image.address("done"), *NOW, "exit 0"),
    )

    def count(contended):
        spectrum = Spectrum(contended=contended)
        spectrum.load(image)
        return spectrum.call(image.origin, stop_at=image.address("done"), phase=printed[1]).tstates

    assert count(contended=True) == elapsed(*printed)
    assert count(contended=False) < elapsed(*printed)


READS = 90
PORT_READER = f"""
        org {{origin}}
        ld hl,16384             ; Each byte of the screen gets a value of its own.
paint:  ld a,l
        xor h
        ld (hl),a
        inc hl
        ld a,h
        cp 91
        jr nz,paint
        halt
        di
        ld bc,540               ; On to the top of the picture.
wait:   dec bc
        ld a,b
        or c
        jr nz,wait
start:  ld hl,values
        ld d,{READS // 6}
next:   ld a,d
        in a,(255)
        ld (hl),a
        inc hl
        ld bc,$40FF             ; A contended port.
        in e,(c)
        ld (hl),e
        inc hl
        ini
        ld bc,$03FF
        ld b,2
        inir
        in a,({{port}})
        ld (hl),a
        inc hl
        dec d
        jr nz,next
done:   ret
values: ds {READS}
"""


@pytest.mark.parametrize(
    ("machine", "origin", "port", "kempston"),
    [
        ("48", 32768, 31, True),
        ("48", 28000, 30, True),
        ("48", 32768, 31, False),
        ("128", 32768, 31, True),
        ("128", 28000, 95, True),
    ],
)
def test_the_floating_bus_and_the_joystick_equal_fuses(
    cli, fuse, tmp_path, machine, origin, port, kempston
):
    (tmp_path / "f.asm").write_text(PORT_READER.format(origin=origin, port=port))
    assert cli("build f.asm").status == 0
    image = assemble(tmp_path / "f.asm")
    start, done, values = map(image.address, ("start", "done", "values"))
    peeks = [f"print [{values + n}]" for n in range(READS)]
    script = on_break(1, start, "print ula:tstates", "continue")
    script += on_break(2, done, "print ula:tstates", *peeks, "exit 0")

    phase, end, *read = fuse(tmp_path / "f.tap", script, machine, "--kempston" * kempston)

    program = Program(image, machine=f"{machine}k", kempston=kempston)
    program.call(stop_at=start)
    assert program.call(start, phase=phase, stop_at=done).tstates == end - phase
    assert list(program.read(values, READS)) == read
    assert len(set(read)) > 5
    assert (set(read[5::6]) == {0}) == (kempston and port < 32)
