"""Every byte leads back to the line that made it."""

import pytest

from zxbench import assemble, assemble_text
from zxbench.formats.image import Label

MAIN = """\
        org 0x8000
        include macros.asm
start:  twice 3
        proc
        local again
again:  rept 2
        inc a
        endm
        irp register,b,c
        dec register
        endm
        if 0
        halt
        else
        jr again
        endif
        endp
SIZE    equ $-start
        org 0x9000
table:  db "hello",1
        dw 1,2,3
        ds 300
        db ""
        incbin font.bin
        bit 0,(ix+1)
        end start
        nop
"""
MACROS = """\
pause   macro count
        local loop
        ld b,count
loop:   djnz loop
        endm
        macro twice,count
        pause count
        pause count+1
        endm
"""
AWKWARD = """\
        org 40000
bytes   macro first
        rept 99
        if nul first
        exitm
        endif
        db first
        .shift
        endm
        endm
named   macro tail,value
item##tail  db value
inner##tail equ value
        rept 0
        halt
        endm
        if value > 1
        exitm
        endif
        nop
        endm
outer   macro
made    macro value
        ld a,value
        endm
        endm
10 one  bytes 1,2,"a,b"
_loop   named x,1
        named y,2
two$$   outer
_loop   jr _loop
        made ';'
step    defl 0
        rept 3,row,10,-2
        irp column,1,2
step    defl step+1
        db row*column,step
        if step = 5
        endm
        endm
        ex af,af' ; it's
a_name_of_more_than_sixteen_letters equ $
"""


@pytest.fixture
def image(save):
    save("src/macros.asm", MACROS)
    save("src/font.bin", bytes(7))
    return assemble(save("src/main.asm", MAIN))


def test_spans(image):
    main, macros = "src/main.asm", "src/macros.asm"
    assert [
        (span.address, span.size, span.is_code, str(span.line), *map(str, span.expanded_from))
        for span in image.spans
    ] == [
        (0x8000, 2, True, f"{macros}:3", f"{main}:3", f"{macros}:7"),
        (0x8002, 2, True, f"{macros}:4", f"{main}:3", f"{macros}:7"),
        (0x8004, 2, True, f"{macros}:3", f"{main}:3", f"{macros}:8"),
        (0x8006, 2, True, f"{macros}:4", f"{main}:3", f"{macros}:8"),
        (0x8008, 1, True, f"{main}:7"),
        (0x8009, 1, True, f"{main}:7"),
        (0x800A, 1, True, f"{main}:10"),
        (0x800B, 1, True, f"{main}:10"),
        (0x800C, 2, True, f"{main}:15"),
        (0x9000, 6, False, f"{main}:20"),
        (0x9006, 6, False, f"{main}:21"),
        (0x900C, 300, False, f"{main}:22"),
        (0x9138, 7, False, f"{main}:24"),
        (0x913F, 4, True, f"{main}:25"),
    ]
    assert image.span_at(0x800D).line.text == "        jr again"


def test_labels_are_told_from_equates_and_locals_keep_their_names(image):
    assert image.labels == (
        Label("start", 0x8000, is_local=False),
        Label("loop", 0x8002, is_local=True),
        Label("loop", 0x8006, is_local=True),
        Label("again", 0x8008, is_local=True),
        Label("table", 0x9000, is_local=False),
    )
    assert image.symbols == {"start": 0x8000, "SIZE": 14, "table": 0x9000}
    assert image.warnings == ()


def test_the_markers_change_no_byte(image, bare_pasmo):
    assert (image.code, image.symbols) == bare_pasmo("main.asm", cwd="src")


def test_awkward_macros_agree_with_pasmo(save, bare_pasmo):
    image = assemble(save("main.asm", AWKWARD), auto_local=True)
    code, symbols = bare_pasmo("--alocal", "main.asm")
    # pasmo's table leaves out DEFL.
    assert (image.code, image.symbols, image.warnings) == (code, symbols | {"step": 6}, ())
    assert [
        (span.line.number, *(call.number for call in span.expanded_from)) for span in image.spans
    ] == [*[(7, 27)] * 3, (12, 28), (20, 28), (12, 29), (31,), (24, 32), *[(37,)] * 6, (41,)]
    assert [label.name for label in image.labels if label.is_local] == ["_loop", "_loop"]


def test_a_snippet_keeps_its_own_line_numbers():
    image = assemble_text("""
        double:

            add a,a
    """)
    assert [(str(span.line), span.address) for span in image.spans] == [("<snippet>:4", 0x8000)]
