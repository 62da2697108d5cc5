"""DeZog's ASSERTION and WPMEM comments reach the image, from source and from SLD files."""

from dataclasses import replace
from pathlib import Path

from zxbench import assemble, assemble_text, load_image
from zxbench.formats.banks import loaded_into, without_banks
from zxbench.formats.locations import located

SOURCE = """\
; SLDOPT COMMENT WPMEM, LOGPOINT, ASSERTION
check   macro
        ; ASSERTION a == 1 || b == 2
        nop
        endm
        org 0xC000
start:  ld a,';'  ; Is it set? ASSERTION hl != 0 ; it must be
        check
        check
        if 0
        ; ASSERTION false
        endif
        ret       ; no ASSERTIONS, no assertion
        db "; WPMEM"
table:  dw 0      ; WPMEM, 2
        incbin "b.bin" ; WPMEM
        ; ASSERTION
"""
EXPECTED = [
    (0xC000, 7, "ASSERTION hl != 0", []),
    (0xC002, 3, "ASSERTION a == 1 || b == 2", [8]),
    (0xC003, 3, "ASSERTION a == 1 || b == 2", [9]),
    (0xC00C, 15, "WPMEM, 2", []),
    (0xC00E, 16, "WPMEM", []),
    (0xC011, 17, "ASSERTION", []),
]


def summary(image):
    return [
        (one.location, one.line.number, one.text, [call.number for call in one.expanded_from])
        for one in image.directives
    ]


def test_source_its_cached_build_and_its_sld_file_agree(cli, put):
    put(a_asm=SOURCE, b_bin="abc")
    assert cli("build a.asm -o a.bin --sld a.sld").status == 0
    source = assemble("a.asm")
    assert summary(source) == EXPECTED
    assert summary(load_image("a.bin", origin=0xC000, symbols="a.sld")) == EXPECTED
    assert Path("a.sld").read_text().splitlines()[1] == "||K|KEYWORDS|WPMEM,LOGPOINT,ASSERTION"


def test_each_round_of_a_loop_has_its_own():
    image = assemble_text("rept 3\n; ASSERTION a\nnop\nendm")
    assert [one.location for one in image.directives] == [0x8000, 0x8001, 0x8002]


def test_they_follow_their_code_into_a_bank_and_out_again():
    image = assemble_text("org 0xBFFF\nnop ; ASSERTION a\nnop ; ASSERTION b")
    banked = loaded_into(image, 3)
    assert [one.location for one in banked.directives] == [0xBFFF, located(0xC000, 3)]
    assert without_banks(replace(image, directives=banked.directives)) == image


def test_a_local_label_before_any_global_has_a_main_label_in_our_sld(cli, put):
    put(a_asm="org 32768\nproc\nlocal spin\nspin: jr spin\nendp")
    assert cli("build a.asm --sld a.sld").status == 0
    assert "|32768|L|,_,spin" in Path("a.sld").read_text()
