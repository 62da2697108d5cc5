"""What pasmo accepts in silence. In these sources, ` / ` separates lines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zxbench import InputError, assemble, assemble_text
from zxbench.toolchains.pasmo import process
from zxbench.toolchains.pasmo.expression import evaluate
from zxbench.toolchains.pasmo.tokens import tokenise

WIDE = "does not fit in a byte"
SIGN = "leading - or ~"
WARNED = [
    ("nop / retz", 2, "'retz' is no instruction"),
    ("nopp ; idle / ret", 1, "'nopp' is no instruction"),
    ("ld a,300", 1, f"300 {WIDE}, so it became 44"),
    *[
        (line, 1, WIDE)
        for line in (
            *("ld (hl),256", "ld (ix+1),300", "ld ixl,300", "cp 300", "sbc a,300", "and 1FFh"),
            *("out (300),a", "in a,(0x7FFE)", "db 1,'ab',300", "defm 300", "ds 2,300"),
            *("ld a,-129", "ld a,-300", "ld a,0xFFFE", "ld a,200+100", "ld c,$", "x1: ld a,x1"),
            *("ld a,N / N equ 300", "ld a,N / N equ -200", "ld a,N / N equ 0xFF00"),
        )
    ],
    ("rept 3,n,100,100 / db n / endm", 2, f"n (300) {WIDE}"),
    ("irp n,1,300 / db n / endm", 2, WIDE),
    ("irp reg,hl,a / ld reg,300 / endm", 2, WIDE),
    ("n defl 1 / db n / n defl 300 / db n / n defl 2", 4, WIDE),
    ("n equ 1 / proc / local n / n equ 300 / db n / endp / db n", 5, WIDE),
    ("put macro x / db x / .shift / db x / endm / put 1,300", 4, "called at main.asm:6"),
    ("ld a,(ix+200)", 1, "became -56"),
    ("set 1,(iy+N) / N equ 128", 1, "became -128"),
    ("ld b,(40000)", 1, "cannot read memory, so (40000) became the number 64"),
    ("cp (score) / score db 0", 1, "cannot read memory"),
    ("add a,(4)", 1, "cannot read memory"),
    ("ld hl,70000", 1, "does not fit in 16 bits"),
    ("dw 3500000/50", 1, "does not fit in 16 bits"),
    ("db -1+2", 1, "-1+2 is -3, not 1"),
    *[
        (line, 1, SIGN)
        for line in ("ld de,-32-1", "N equ -1+2 / nop", "dw ~1+1", "ld a,(ix-3+1)", "dw 2*(-1+2)")
    ],
    ("put macro x / dw x+2 / endm / put -1", 2, SIGN),
    ('db "£"', 1, "'£' became 2 bytes"),
    ("defm 'ok','©'", 1, "'©' became 2 bytes"),
    ("nop / .warning déjà vu", 2, "déjà vu"),
]
# Later versions make a third pass: see test_versions.py.
WARNED_AFTER_TWO_PASSES = [
    ("db A1 / A1 equ B1+1 / B1 equ 5", 1, "A1 was taken as 1 here but ends up as 6"),
    ("A1 equ B1 / B1 equ C1 / C1 equ 5 / db A1", 1, "B1 was taken as 0"),
    ("jp go / N equ M1 / ds N / go: ret / M1 equ 3", 1, "go was taken as 32771"),
]
if process.version() == "0.5.3":
    WARNED += WARNED_AFTER_TWO_PASSES
if process.version() != "0.5.5":  # Which reads it correctly.
    WARNED += [("if 0 / rept 2 / rept 2 / nop / endm / endm / endif / nop", 3, "run by itself")]
CORRECT = [
    "ld a,-1 / ld a,-128 / ld a,255 / db -1,'a'+128,\"long text\" / ds 300,-1",
    "ld a,(ix-3) / ld a,(ix-128) / ld a,(iy+127) / ld a,(ix) / jp (ix) / ld (ix+0),200",
    "BACK equ -3 / ld a,(ix+(low BACK)) / ld a,(ix+(BACK & 255)) / ld a,BACK",
    "and ~4 / and ~128 / and not 0xF0 / MASK equ ~0x80 / and MASK / ld a,1=1",
    "x: ld a,low x / ld a,high x / ld a,x>>8 / ld a,x/256 / ld a,x & 255 / ld a,x mod 256",
    "ld a,(40000) / ld (40000),a / ld hl,(40000) / ld bc,300 / add hl,de / push af / rst 56",
    "ld b,(2*3) / cp ('a') / in a,(254) / out (c),a / jr $",
    "ld hl,65536-5 / ld bc,65536 / dw 100000 & 0xFFFF",
    "dw -(1+2),(-1)+2,2-1,-2*3,-7/2,-1 & 3,-1+0,~(1+1) / ld de,-32",
    "used / djnz used / spare: / ret / shared / public shared",
    "ld a,N / jp on / N equ 5 / on: ret",
    "SIZE equ last-first / first: ld bc,SIZE / last: ret",
    "db A1 / B1 equ 5 / A1 equ B1+1",
    "if not defined N / N equ last / endif / dw N / last: nop",
    "load macro x,y / ld x,y / endm / load hl,300 / load a,(hl) / load a,3",
    "n equ 300 / put macro n / db n / endm / put 1 / rept 2,n / db n / endm",
    "if 0 / ld a,300 / retz / endif / nop ; £",
    "if 0 / rept 2 / ds 0 / rept 2 / nop / endm / endm / endif / nop",
    "org 0xFFFF / ret / after:",
    "org 10 / nop / org 9 / nop / org 11 / nop",
]
REFUSED = [
    ("org 0xFFFF / ld a,1", "main.asm:2: this runs past the end of memory"),
    ("org 0xFFFF / nop / nop", "main.asm:3: this runs past the end of memory"),
    ("ds 0x8001", "main.asm:1: this runs past the end of memory"),
    ("nop / ds 0x8000-$", "main.asm:2: .* may be -1"),
    ("org 10 / dw 1 / org 11 / nop", "main.asm:4: this overwrites 0x000B, which main.asm:2"),
    ("org 11 / nop / org 5 / ds 99", "main.asm:4: this overwrites 0x000B, which main.asm:2"),
    ("", "main.asm: the source makes no bytes"),
    ("if 0 / nop / endif", "main.asm: the source makes no bytes"),
    ("retz", "makes no bytes.*\nmain.asm:1: 'retz'"),
]


@pytest.fixture
def build(save):
    def build(lines):
        path = save("main.asm", " " + lines.replace(" / ", "\n "))
        return assemble(path, default_origin=0x8000)

    return build


@pytest.mark.parametrize(("lines", "number", "cause"), WARNED, ids=[row[0] for row in WARNED])
def test_warned(build, lines, number, cause):
    (warning,) = build(lines).warnings
    assert warning.startswith(f"main.asm:{number}: ")
    assert cause in warning


@pytest.mark.parametrize("lines", CORRECT)
def test_no_false_alarm(build, lines):
    assert build(lines).warnings == ()


@pytest.mark.parametrize(("lines", "message"), REFUSED)
def test_refused(build, lines, message):
    with pytest.raises(InputError, match=message):
        build(lines)


@pytest.mark.parametrize("origin", ["100+SIZE", "0xFFFF-SIZE", "-SIZE"])
def test_bytes_left_by_the_first_pass_are_reported(build, bare_pasmo, origin):
    if process.version() == "0.5.5" and origin != "100+SIZE":
        pytest.skip("it cannot write all 64 KB; test_versions.py has the message")
    image = build(f"SIZE equ LATER / org {origin} / dw 1,2 / LATER equ 4")
    assert image.code == bare_pasmo("main.asm")[0]
    assert image.code[image.spans[0].address - image.origin :][:4] == b"\1\0\2\0"
    (warning,) = image.warnings
    assert warning.startswith("main.asm:3: this line moved between pasmo's passes")


def test_a_stray_label_in_a_snippet_is_judged_by_its_column():
    assert assemble_text("    start\n        ret").warnings == ()
    assert "'retz'" in assemble_text("    nop\n    retz").warnings[0]


@pytest.mark.parametrize(
    ("word", "is_warned"),
    [*((label, False) for label in ("start", "init", "loop")), ("retz", True), ("nopp", True)],
)
def test_where_all_is_at_the_margin_a_lone_word_is_judged_by_its_spelling(save, word, is_warned):
    image = assemble(save("flat.asm", f"org 32768\n{word}\nld b,8\nret"))
    assert len(image.warnings) == is_warned


def test_warnings_are_few_and_short(build):
    warnings = build(" / ".join([f".warning {'long ' * 999}end", *["db 300"] * 99])).warnings
    assert len(warnings) == 51
    assert len(warnings[0]) < 420
    assert warnings[0].endswith("long end")
    assert warnings[-1] == "main.asm: only the first 50 of 100 warnings are shown"


def test_an_option_that_the_source_never_reads_is_an_error():
    text = "if FAST\n db DEPTH\n endif\nSLOW2 nop ; SLOW"
    assert assemble_text(text, defines={"FAST": 0, "DEPTH": 1}).code == b"\0"
    with pytest.raises(InputError, match="never reads the option DEPHT; did you mean 'DEPTH'"):
        assemble_text(text, defines={"FAST": 0, "DEPHT": 1})
    with pytest.raises(InputError, match="never reads the option SLOW"):
        assemble_text(text, defines={"FAST": 0, "SLOW": 1})


LITERALS = st.sampled_from(
    [
        "0",
        "1",
        "7",
        "300",
        "65535",
        "0FFh",
        "$1F",
        "#ab",
        "&C",
        "&h10",
        "&o17",
        "0x8000",
        "%101",
        "11b",
        "17q",
        "12d",
        "1$000",
        "'a'",
        "0BH",
    ]
)
INFIX = ["+", "-", "*", "&", "and", "|", "or", "xor", "=", "!=", "<", ">=", "gt", "&&", "||"]


def compound(inner):
    primary = LITERALS | inner.map("({})".format)
    chain = st.builds("{} {} {} {} {}".format, *[primary, st.sampled_from(INFIX)] * 2, primary)
    prefixed = st.builds(
        "{} {}".format, st.sampled_from(["-", "~", "!", "not", "high", "low"]), chain
    )
    scaled = st.builds("{} {} 3".format, chain, st.sampled_from(["/", "mod", "%", "<<", "shr"]))
    return chain | prefixed | scaled | st.builds("{} ? {} : {}".format, chain, primary, primary)


@settings(max_examples=20)
@given(st.lists(st.recursive(LITERALS, compound, max_leaves=8), min_size=8, max_size=8))
def test_operands_are_read_as_pasmo_reads_them(expressions):
    symbols = assemble_text(
        "".join(f"v{n} equ {text}\n" for n, text in enumerate(expressions)) + " nop"
    ).symbols
    values = [evaluate(tokenise(f"({text})"), {}) for text in expressions]
    assert values == list(symbols.values())
