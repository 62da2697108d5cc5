"""Programs whose times can be added up by hand. Code and stack lie in uncontended memory."""

import pytest

from zxbench import Hardware, Program, assemble_text

# The handler costs 19 to enter, then 11 + 13 + 4 + 13 + 10 + 4 + 14.
IM_2 = """
        org $8000
start:  di
        ld sp,$9F00
        ld a,$90
        ld i,a
        ld hl,handler
        ld ($90FF),hl
        im 2
        ei
        jp main
handler:
        push af
        ld a,(ticks)
        inc a
        ld (ticks),a
        pop af
        ei
        reti
ticks:  db 0
; With the CALL it takes 17 + 26 * BC - 5 + 10.
burn:   dec bc
        ld a,b
        or c
        jr nz,burn
        ret
wait:   ld hl,ticks
        ld a,(hl)
poll:   cp (hl)
        jr z,poll
        ret
"""

# Every eighth pass from the fourth on burns SLOW times, and the others 100 times.
GAME = """
        if not defined SLOW
SLOW    equ 3000
        endif
main:   halt
        ld bc,100
        ld hl,step
        inc (hl)
        ld a,(hl)
        and 7
        cp 4
        call z,explode
        call burn
        jr main
explode:
        ld de,SLOW
spin:   dec de
        ld a,d
        or e
        jr nz,spin
        ld a,255
        ld ($4000),a
        ret
step:   db 0
"""


@pytest.fixture(scope="session")
def with_im_2():
    """The source of a program that sets up IM 2 and jumps to `main`."""
    return lambda main: IM_2 + main


@pytest.fixture
def load(with_im_2):
    def program(main, machine="48k", **defines):
        image = assemble_text(with_im_2(main), defines=defines)
        return Program(image, hardware=Hardware(contended=True, machine=machine))

    return program


@pytest.fixture
def game_source():
    return GAME


@pytest.fixture
def game(put):
    """Writes game.asm."""
    put(game_asm=IM_2 + GAME)


@pytest.fixture
def tape_with_loader(cli, put):
    """Writes p.tap, whose code starts with data. Its loop is at 32770, and counts at 40000."""
    loop = "main: halt\n ld hl,40000\n inc (hl)\n jr main"
    put(p_asm=f" org 32768\n db 201\nstart: ei\n{loop}\n end start")
    assert cli("build p.asm").status == 0
