"""DeZog's ASSERTION and WPMEM comments are guards, on every machine."""

from dataclasses import replace

import pytest

from zxbench import InputError, Program, ProgramError, assemble_text
from zxbench.formats.dezog import directives_in
from zxbench.formats.locations import located

MACHINES = {"fast": {"contended": False}, "48k": {}, "128k": {"machine": "128k"}}
on_each_machine = pytest.mark.parametrize("machine", MACHINES.values(), ids=MACHINES)


@pytest.fixture(scope="module")
def asserting():
    """Makes a program that starts with any comment, without assembling it each time."""
    image = assemble_text("go: ret ; ASSERTION\ntable: db 0x34,0x12\nzero equ 7")
    (directive,) = image.directives

    def make(comment):
        found = tuple(replace(directive, text=text) for text in directives_in(f"; {comment}"))
        return Program(replace(image, directives=found), contended=False)

    return make


def headline(program, routine="go", **registers):
    with pytest.raises(ProgramError) as raised:
        program.call(routine, **registers)
    return str(raised.value).partition("\n")[0]


@pytest.mark.parametrize(
    "truth",
    [
        "A == 5 && hl != 0 && H == 0x80 && a' == $12 && BC' === 3",
        "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 9 - 3 - 2 == 4",
        "1 || 0 && 0",
        "(A & 4 == 4) == 1",
        "A > 9/2 && 9/2 > 4 && -7 % 4 == -3",
        "1 << 4 == 10h && -8 >> 1 == -4 && -1 >>> 28 == Fh && ~0 == -1 && (6 ^ 3 | 8) == 1101b",
        "b@(table) == '4' && w@(HL) == 0x1234 && b@(@table + 1) == 18",
        "zero == 7 && PC == go && true && !false",
        "A == 5 || 1/0",
    ],
)
def test_expressions_have_the_values_that_dezog_gives_them(asserting, truth):
    registers = {"a": 5, "hl": "table", "alt_af": 0x1200, "alt_bc": 3}
    assert asserting(f"ASSERTION {truth} ; why").call("go", **registers).tstates == 10
    assert " is false" in headline(asserting(f"ASSERTION !({truth})"), **registers)


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("ASSERTION A = 5", "compare with =="),
        ("ASSERTION: A == 5", "':' is not a value"),
        ("ASSERTION A == _1", "no global label"),
        ("ASSERTION A ==", "a value is missing"),
        ("ASSERTION (A", r"a \) is missing"),
        ("ASSERTION hl == tabel", "did you mean 'table'"),
        ("ASSERTION __import__('os')", "no global label"),
        ("ASSERTION b@hl", "in brackets"),
        ("ASSERTION " + "(" * 5000, "more than 200 parts"),
        ("WPMEM table, 2, x", "r, w or rw"),
        ("WPMEM table, 2, w, a == 1", "no condition"),
        ("WPMEM hl", "not a constant"),
        ("WPMEM 1/0", "division by zero"),
        ("WPMEM 0xFFFF, 2", "within the 64 KB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_comment_that_cannot_be_read_is_refused_with_its_line(asserting, comment, cause):
    with pytest.raises(InputError, match=f":1: cannot read .*{cause}"):
        asserting(comment)


def test_a_bare_assertion_fails_and_so_does_a_division_by_zero(asserting):
    assert headline(asserting("ASSERTION")).endswith(":1 is false")
    assert "has no value (division by zero): A = 0" in headline(asserting("ASSERTION 1/A"), a=0)


@pytest.mark.parametrize(
    "comment", ["ASSERTION(A == 5)", "ASSERTION A == 5 ; ASSERTION A == 1", "ASSERTION; never"]
)
def test_every_assertion_in_a_comment_counts_whatever_follows_its_keyword(asserting, comment):
    assert " is false" in headline(asserting(comment), a=1)


@pytest.mark.parametrize("rest", ["", "db 0"])
def test_an_assertion_that_no_instruction_follows_is_refused(rest):
    with pytest.raises(InputError, match=":2 would never be checked"):
        Program(assemble_text(f"ret\n; ASSERTION A == 5\n{rest}"))
    Program(assemble_text(f"ret\n; ASSERTION\n{rest}")).call()


def test_a_failure_names_the_line_the_macro_call_and_the_values(cli, put):
    put(a_asm="same macro\nnop ; ASSERTION A == b@(it)\nendm\nld a,4\nsame\nret\nit: db 200")
    ran = cli("run a.asm")
    assert ran.status == 1
    assert ran.err.splitlines()[0] == (
        "error: a.asm: ASSERTION A == b@(it) at a.asm:2 (in the macro called at a.asm:5) "
        "is false: A = 4, it = 32772 ($8004), b@(it) = 200 ($C8)"
    )


@on_each_machine
def test_an_assertion_is_checked_before_its_instruction_each_time_and_costs_nothing(machine):
    source = "org 0x6000\ngo: dec hl ; {} HL != DE\nld a,h\nor l\njr nz,go\nret"
    program, plain = (
        Program(assemble_text(source.format(word)), **machine) for word in ("ASSERTION", "note")
    )
    assert program.call("go", hl=4000, de=0).tstates == plain.call("go", hl=4000, de=0).tstates
    for last in (4000, 1234, 1):
        assert f"is false: HL = {last}" in headline(program, hl=4000, de=last)


def test_an_assertion_holds_where_a_routine_is_timed_from_other_starts():
    # Only while the picture is being drawn does the floating bus give anything but 255.
    program = Program(assemble_text("go: in a,(0xFF)\nret ; ASSERTION A == 255"))
    program.call("go")
    with pytest.raises(ProgramError, match="is false"):
        program.time("go", [{}])


@on_each_machine
def test_a_watchpoint_forbids_its_kind_of_access_to_its_bytes_alone(machine):
    source = """
        get:    ld a,(hl)
                ret
        put:    ld (hl),a
                ret
        data:   db 0
                dw 0    ; WPMEM
                dw 0    ; WPMEM, 2, r
                db 0,0  ; WPMEM data+6, 1, W
                        ; WPMEM 0x1000
    """
    program = Program(assemble_text(source), **machine)

    def is_refused(routine, address):
        program.try_call(program.address(routine), {"hl": address}, 1000)
        return "WPMEM" in (program.fault or "")

    addresses = [*range(program.address("data"), program.address("data") + 8), 0x1000]
    assert [is_refused("get", one) for one in addresses] == [0, 1, 0, 1, 1, 0, 0, 0, 1]
    assert [is_refused("put", one) for one in addresses] == [0, 1, 0, 0, 0, 0, 1, 0, 1]


@on_each_machine
def test_a_read_late_in_a_long_run_is_placed_exactly(machine):
    source = "go: ld hl,0x4000\nld de,0x4000\nld bc,0x4000\ncopy: ldir\nret\n; WPMEM 0x7000,2,r"
    program = Program(assemble_text(source), **machine)
    assert "a read of 0x7000 (watched by WPMEM 0x7000,2,r at " in (text := headline(program))
    assert ":6) at copy " in text
    assert program.spectrum.engine.registers().hl == 0x7001


@on_each_machine
def test_the_read_of_an_interrupt_vector_is_watched(machine):
    source = "go: ld a,0x90\nld i,a\nim 2\nei\nhalt\nret\n; WPMEM 0x9100"
    assert "a read of 0x9100" in headline(Program(assemble_text(source), **machine))


def test_comments_in_a_bank_apply_to_that_bank_alone():
    source = "go: ld bc,0x7FFD\nout (c),a\nld a,0xC9\nld (0xC000),a\nld a,(hl)\njp 0xC000\n"
    image = assemble_text(source + "; ASSERTION\n; WPMEM")
    places = located(0xC000, 3), located(0xC001, 4)
    moved = (replace(one, location=at) for one, at in zip(image.directives, places, strict=True))
    program = Program(replace(image, directives=tuple(moved)), machine="128k")
    program.call("go", a=0x11, hl=0xC001)
    assert "ASSERTION at" in headline(program, a=0x13, hl=0xC001)
    assert "a read of 4:0xc001" in headline(program, a=0x14, hl=0xC001)


def test_a_tapes_loader_may_touch_what_its_program_may_not(cli, put):
    put(a_asm="org 32768\ngo: nop\nld a,(5)\nret\n; WPMEM 0,0x4000\nend go")
    assert cli("build a.asm -o a.tap --sld a.sld").status == 0
    assert "a read of 0x0005" in cli("run a.tap --symbols a.sld").err


@pytest.mark.parametrize("command", ["run", "profile", "frames --loop go"])
def test_every_command_fails_on_them(cli, put, command):
    loop = "ld hl,0x9000\ngo: ei\nhalt\ninc l\nld a,(hl)\njr go ; "
    put(a_asm=loop + "ASSERTION L < 5", b_asm=loop + "WPMEM 0x9005")
    for file, cause in (("a.asm", "is false: L = 5"), ("b.asm", "a read of 0x9005")):
        ran = cli(f"{command} {file}")
        assert ran.status == 1
        assert cause in ran.out + ran.err
