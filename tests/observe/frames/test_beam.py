"""Frames as the ULA draws them, against times that are worked out by hand.

On a 48K the beam reaches the picture at T-state 14,336, takes 224 for a line and 4 for a cell, and
the ULA fetches two cells at a time. A 128K starts at 14,362 and takes 228.
"""

import re
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from zxbench import Spectrum, assemble_text, play_frames

WHITE, RED, GREEN = (205, 198, 205), (197, 0, 0), (0, 198, 0)
EDGE = 24


def picture(png):
    return Image.open(BytesIO(png)).convert("RGB")


def drawn(code, start, machine="48k", **registers):
    """The frame in which an instruction starts at this T-state, with all else still."""
    spectrum = Spectrum(machine=machine)
    spectrum.load(assemble_text(f"org 32768\nspin: jr spin\nnow: {code}\n jr spin"))
    spectrum.call(spectrum.image.address("now"), registers, limit=0, phase=start)
    spectrum.engine.next_interrupt = 0  # A frame is drawn from the end of its interrupt.
    spectrum.run(limit=spectrum.clock.frame - start)
    return picture(spectrum.screen_png(1, beam=True))


def cells(image, line, columns=range(32)):
    return [image.getpixel((EDGE + 8 * column, EDGE + line)) for column in columns]


@pytest.mark.parametrize(
    ("machine", "start", "line", "column"),
    [
        ("48k", 13_879, -2, -1),
        ("48k", 13_880, -2, 0),
        ("48k", 13_884, -2, 1),
        ("128k", 13_898, -2, 0),
    ],
)
def test_the_border_changes_in_the_cell_that_the_out_ends_in(machine, start, line, column):
    """An OUT that ends 3 to 6 T-states after the beam reaches a cell colours that cell."""
    image = drawn("out (254),a", start, machine, af=0x0200)
    assert cells(image, line, range(column - 1, column + 2)) == [WHITE, RED, RED]
    assert (cells(image, line - 1, [34]), cells(image, line + 1, [-3])) == ([WHITE], [RED])


@pytest.mark.parametrize(
    ("code", "start", "columns"),
    [
        # LD (HL),A writes from its fifth T-state. From 14,335 the ULA holds that back to 14,341.
        ("ld (hl),a", 14_330, [0]),
        ("ld (hl),a", 14_331, []),
        # PUSH writes column 3 at 14,341, just in time for its fetch, and column 2 at 14,349.
        ("push de", 14_331, [3]),
        ("push de", 14_325, [2, 3]),
        ("ld (22530),de", 14_322, [2]),
        # LDIR writes from its twelfth T-state, and is held up again for long after that.
        ("ex de,hl\n ld hl,40000\n ld (hl),a\n ld bc,2\n ldir", 14_323 - 31, [0]),
    ],
)
def test_a_write_shows_in_a_line_only_if_it_comes_before_the_fetch(code, start, columns):
    image = drawn(code, start, af=0x1000, hl=22_528, de=0x1010, sp=22_534)
    assert [n for n, colour in enumerate(cells(image, 0)) if colour == RED] == columns
    assert RED in cells(image, 1)


def test_a_128k_may_switch_screens_within_a_line():
    image = drawn("out (c),a", 14_362 + 228 * 10 + 40, "128k", af=0x1800, bc=0x7FFD)
    assert cells(image, 9) == [WHITE] * 32
    assert cells(image, 10)[::31] == [WHITE, (0, 0, 0)]


RASTER = """
        org 32768
main:   halt
        ld a,16
        ld (22528),a
        ld bc,548
wait:   dec bc
        ld a,b
        or c
        jr nz,wait
        ld a,32
        ld (22528),a
        jr main
"""


@pytest.mark.parametrize("flag", ["", "--no-contended"])
def test_run_saves_the_last_whole_frame_of_a_program_that_is_still_running(cli, put, flag):
    put(f_asm=RASTER)
    cli(f"run f.asm --limit 600000 --png f.png {flag}")
    image = picture(Path("f.png").read_bytes())
    assert [image.getpixel((48, 48 + 2 * y)) for y in range(8)] == [RED] * 4 + [GREEN] * 4


def test_a_still_screen_looks_the_same_with_the_beam_and_tests_ask_for_it(zx, tmp_path):
    program = zx.snippet(RASTER)
    program.write(16384, bytes(n * 7 % 251 for n in range(6912)))
    program.spectrum.call(program.address("wait"), {"bc": 0, "iff": 0}, limit=200_000)
    still, beam = (picture(program.spectrum.screen_png(beam=beam)) for beam in (False, True))
    assert still.tobytes() == beam.tobytes()
    play_frames(program, loop="main", count=3)
    (tmp_path / "s.png").write_bytes(program.spectrum.screen_png(beam=True))
    zx.assert_screen(program, tmp_path / "s.png", beam=True)
    with pytest.raises(AssertionError, match="row 0, column 0"):
        zx.assert_screen(program, tmp_path / "s.png")


SPRITES = """
main:   halt
        ld hl,turn
        inc (hl)
        ld a,(hl)
        cp 4
        ld bc,LATE
        call z,burn
        call paint
        jr main
paint:  ld a,(turn)             ; The same colour for the top row and the bottom one.
        rlca
        rlca
        rlca
        ld (22528),a
        ld (22528 + 767),a
        ret
turn:   db 0
"""


@pytest.mark.parametrize(("late", "torn"), [(100, []), (1_000, [3]), (2_400, [])])
@pytest.mark.parametrize("loop", ["main", None])
@pytest.mark.parametrize("machine", ["48k", "128k"])
def test_a_pass_tears_if_it_draws_while_the_beam_is_between_its_changes(
    load, late, torn, loop, machine
):
    program = load(SPRITES, machine, LATE=late)
    frames = play_frames(program, loop=loop, count=8, tearing=True)
    assert (frames.torn, bool(frames)) == (torn, True)
    assert all(frames.tear_culprit(index) == "paint was drawing" for index in torn)


def test_a_sprite_that_is_rubbed_out_as_the_beam_passes_tears_though_it_ends_as_it_began(load):
    source = "main: halt\n xor a\n ld (16384),a\n ld bc,600\n call burn\n call draw\n jr main\n"
    program = load(source + "draw: ld a,255\n ld (16384),a\n ret")
    frames = play_frames(program, loop="main", count=4, tearing=True)
    assert (frames.torn, frames.tear_culprit(1)) == ([1, 2, 3], "draw was drawing")


def test_the_page_shows_the_timeline_and_a_torn_frame(cli, put, with_im_2):
    put(f_asm=with_im_2(SPRITES))
    ran = cli("frames f.asm --equ LATE=1000 --loop main --count 8 --tearing --html f.html")
    assert "1 of 8 passes tears: pass 3. In pass 3, paint was drawing." in ran.out
    page = Path("f.html").read_text()
    assert 'alt="The torn frame of pass 3"' in page
    # The burn takes 26,000 T-states, which is 116 lines.
    assert re.findall(r"<title>burn: lines (\d+) to (\d+)<", page) == [("1", "116")]
