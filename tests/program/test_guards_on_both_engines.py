"""Contention changes the time that a call takes, and nothing about its guards."""

import random

import pytest

from zxbench import Image, InputError, Program, ProgramError, Spectrum, assemble_text, profiling
from zxbench.observe.coverage import Coverage

STEPS = [
    "push hl\npop hl",
    "push hl\npush de\npop de\npop hl",
    "ld (50000),a",
    "ld (50010),hl",
    "ld (16384),a",
    "ld b,0\ndjnz $",
    "ld bc,3000\ndec bc\nld a,b\nor c\njr nz,$-3",
    "halt",
    "ld (5),a",
]


def outcome(image, **keywords):
    program = Program(image, **keywords)
    try:
        program.call()
    except ProgramError as error:
        return str(error).partition("\n")[0]
    return program.stack_depth


def test_random_routines_have_one_verdict_and_one_depth():
    chance, outcomes = random.Random(1), set()
    for _ in range(40):
        # With no interrupt but at a HALT, since contention moves where one falls.
        steps = (f"ei\n{one}\ndi" if one == "halt" else one for one in chance.choices(STEPS, k=4))
        image = assemble_text("org 26000\ndi\n" + "\n".join(steps) + "\nei\nret")
        guards = {
            "stack": chance.choice([None, 4, 40]),
            "writable": chance.choice([None, [(50000, 11)]]),
        }
        outcomes.add(plain := outcome(image, contended=False, **guards))
        assert outcome(image, contended=True, **guards) == plain
    assert len(outcomes) > 8


@pytest.mark.parametrize("contended", [False, True])
def test_coverage_a_watch_and_a_profile_work_at_once(tmp_path, zx, contended):
    (tmp_path / "f.asm").write_text("f: ld b,3\nturn: djnz turn\nret\nnever: ret")
    program, seen = zx.load(tmp_path / "f.asm", contended=contended), []
    coverage = Coverage(program)
    with profiling(program) as profile:
        program.call("f", watch=("turn", lambda registers: seen.append(registers.b)))
    [lines] = coverage.lines().values()
    assert (lines, seen, profile.tstates) == ({1: True, 2: True, 3: True, 4: False}, [3, 2, 1], 51)


@pytest.mark.parametrize("contended", [False, True])
def test_a_hang_is_placed_without_being_counted_twice(zx, contended):
    program = zx.snippet("f: call g\njr f\ng: ret", limit=3_000_000, contended=contended)
    with pytest.raises(
        ProgramError, match=r"no end within the limit of 3,000,000 T-states at [fg]"
    ):
        program.call()
    assert 3_000_000 <= program.tstates < 3_001_000


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Program(Image(0x8000, b"\xc9"), stack=-1),
        lambda: Program(Image(0x8000, b"\xc9"), limit=0.5),
        lambda: Program(Image(0x8000, b"\xc9")).poke(40000, b"ab"),
        lambda: Program(Image(0xFFFF, b"\0\xc9")),
        lambda: Spectrum().load(Image(0xFFFF, b"\0\xc9")),
        lambda: Program(Image(0xC000, b"\xc9", bank=3)),
    ],
)
def test_a_wrong_argument_is_an_input_error(mistake):
    with pytest.raises(InputError):
        mistake()


@pytest.mark.parametrize("contended", [False, True])
def test_local_variables_count_as_stack_though_nothing_is_pushed(contended):
    move_sp = "ld hl,{}\nadd hl,sp\nld sp,hl\n"
    image = assemble_text(f"{move_sp.format(-100)}ld (hl),1\n{move_sp.format(100)}ret")
    assert outcome(image, contended=contended, writable=[]) == 102
    assert "overflows its 101 bytes" in outcome(image, contended=contended, stack=101)


@pytest.mark.parametrize("pair", ["hl", "ix", "iy"])
@pytest.mark.parametrize(("use", "depth"), [("ld ({}),1", 3002), ("push bc\npop bc", 3004)])
def test_a_large_stack_frame_counts_too(pair, use, depth):
    move_sp = f"ld {pair},{{}}\nadd {pair},sp\nld sp,{pair}\n"
    image = assemble_text(f"{move_sp.format(-3000)}{use.format(pair)}\n{move_sp.format(3000)}ret")
    assert outcome(image) == depth
    assert "overflows its 16 bytes" in outcome(image, stack=16)


def test_paging_a_48k_fails_unless_that_machine_was_chosen(zx):
    source = "page: ld bc,$7FFD\nout (c),a\nquiet: ret"
    program = zx.snippet(source)
    with pytest.raises(ProgramError, match=r"nothing was paged.*`machine`"):
        program.call("page")
    program.call("quiet")
    with pytest.raises(ProgramError, match="nothing was paged"):
        program.enter("OUT 32765,17")
    zx.snippet(source, machine="48k").call("page")


def test_a_stack_within_the_program_must_not_grow_into_its_code(zx):
    program = zx.snippet("two: push hl\npop hl\nret\nother: ret\nds 2\nsmall: ds 2\nenough:")
    program.call("two", sp="enough")
    with pytest.raises(ProgramError, match="the stack overflows its 2 bytes"):
        program.call("two", sp="small")


@pytest.mark.parametrize("named", ["2:0xD000", 0x9000])
@pytest.mark.parametrize("address", [0x9000, 0xD000])
def test_a_fixed_bank_is_guarded_at_both_of_its_addresses(named, address):
    image = assemble_text("ld bc,$7FFD\nout (c),a\nld (hl),a\nret")
    program = Program(image, machine="128k", readonly=[(named, 1)])
    program.call(a=0x11, hl=0xD000)
    with pytest.raises(ProgramError, match="which is read-only"):
        program.call(a=0x12, hl=address)
