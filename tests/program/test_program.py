import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbench import InputError, Program, ProgramError, Timing, tokenise_text


@pytest.fixture(scope="module")
def adder(zx):
    return zx.snippet("add16: add hl,de\nret\ntotal: dw 0x1234")


@given(a=st.integers(0, 65535), b=st.integers(0, 65535))
def test_it_works_with_hypothesis(adder, a, b):
    result = adder.call("add16", hl=a, de=b, preserves="de bc")
    assert (result.carry, result.hl, result.tstates) == (*divmod(a + b, 65536), 21)


def test_memory_by_symbol(adder):
    assert (adder.peek("total", 2), adder.read("total", 2)) == (0x1234, b"\x34\x12")
    adder.poke("total", -2, size=2)
    assert adder.peek("total", 2) == 0xFFFE
    adder.write("total", [1, 2])
    assert adder.peek("total", 2) == 513
    adder.reset()
    assert adder.peek("total", 2) == 0x1234


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda program: program.call("add61"), "did you mean 'add16'"),
        (lambda program: program.call("add16", hk=1), "no register 'hk'"),
        (lambda program: program.call("add16", preserves="bk"), "no register 'bk'"),
        (lambda program: program.call("add16", b=1, bc=0x300), "bc would overwrite b"),
        (lambda program: program.call("add16", carry=1, f=0), "f would overwrite carry"),
        (lambda program: program.call("add16", hl=1, HL=2), "hl is given twice"),
        (lambda program: program.call("add16", limit=2.5), "limit must be a whole number"),
        (lambda program: program.call("add16", watch="add16"), "watch takes a"),
        (lambda program: program.poke("total", 1.9), "must be a whole number"),
        (lambda program: program.spectrum.load_tape("game.tap"), "read_tape"),
        (lambda _: Program(tokenise_text("1 CLS"), stack=2), "BASIC's writes are not watched"),
        (lambda program: program.peek("_1"), "no global label '_1'"),
        (lambda program: program.call(70000), "70000"),
        (lambda program: program.poke("total", 256), "does not fit"),
        (lambda program: program.write(100, b"x"), "ROM"),
        (lambda program: program.read(65535, 2), "64 KB"),
        (lambda program: program.time("add16", []), "no inputs"),
        (lambda program: program.call("add16", hl="totl"), "did you mean 'total'"),
        (lambda program: program.call("add16", hl=1.5), "hl takes a whole number"),
        (lambda program: program.call("add16", pc=5), "pc cannot be set"),
        (lambda program: program.call("ADD16"), "did you mean 'add16'"),
        (lambda program: program.write("total", [256]), "0 to 255"),
        (lambda program: program.write("total", "text"), "must be bytes"),
        (lambda program: program.spectrum.call(82, phase=69_888), "outside a frame"),
        (lambda program: Program(program.image, writable=["total"]), r"\(start, size\) pairs"),
        (lambda program: Program("add.asm"), "what assemble or tokenise gives"),
    ],
)
def test_misuse_names_the_cause(adder, misuse, cause):
    with pytest.raises(InputError, match=cause):
        misuse(adder)


def test_timing_over_many_inputs(zx):
    timing = zx.snippet("wait: djnz wait\nret").time("wait", ({"b": b} for b in (1, 3, 2)))
    assert timing == Timing(18, 31, 44, {"b": 3}, 0)


@pytest.mark.parametrize(
    ("body", "keywords", "cause", "place", "last"),
    [
        ("nop\nspin: jr spin", {"limit": 100_000}, "limit of 100,000", "spin (<snippet>:2)", "jr"),
        ("di\nhalt\nret", {}, "HALT with interrupts disabled", "work+1 (<snippet>:2)", "halt"),
        ("ld bc,0\npush bc\nret", {}, "2 bytes below", "work+4 (<snippet>:3)", "ret"),
        ("pop bc\nret", {}, "2 bytes above", "work+1 (<snippet>:2)", "ret"),
        ("pop hl\npush bc\npush bc\njp (hl)", {}, "4 bytes below", "work+3 (<snippet>:4)", "jp"),
        ("pop hl\npop bc\njp (hl)", {}, "2 bytes above", "work+2 (<snippet>:3)", "jp (hl)"),
        ("call work", {"stack": 64}, "overflows its 64 bytes", "work (<snippet>:1)", "call"),
        ("push af\njr work", {}, "stack overflows", "work (<snippet>:1)", "push af"),
        ("ld sp,16384\npush af", {}, "runs into the ROM", "work+3 (<snippet>:2)", "push af"),
        ("ld (5),a\nret", {}, "write to the ROM at 0x0005", "work (<snippet>:1)", "ld (5),a"),
        (
            "ld (cell),hl\nret\ncell: dw 0",
            {"writable": [("cell", 1)]},
            "write to 0x8005, outside",
            "work (<snippet>:1)",
            "ld (cell),hl",
        ),
        ("push hl\nret", {}, "2 bytes below", "work+1 (<snippet>:2)", "ret"),
        ("jr work", {"limit": 1e4}, "limit of 10,000 T", "work (<snippet>:1)", "jr"),
        ("nop\nrst 0", {}, "resets the Spectrum", "work+1 (<snippet>:2)", "rst 0"),
        ("nop\nld a,1", {}, "off the end of the code", "work+1 (<snippet>:2)", "ld a,1"),
        ("rst 8\ndb 200", {}, "? Unknown error 200", "work (<snippet>:1)", ""),
        ("rst 8\ndb 10", {}, "B Integer out of range", "work (<snippet>:1)", ""),
    ],
)
def test_a_fault_gives_its_cause_place_and_last_instructions(
    zx, body, keywords, cause, place, last
):
    with pytest.raises(ProgramError) as failure:
        zx.snippet(f"work: {body}", **keywords).call("work")
    headline, *instructions = str(failure.value).splitlines()
    assert headline.startswith("work: ")
    assert cause in headline
    assert headline.endswith(f"at {place}")
    assert last in instructions[-1]


@pytest.mark.parametrize(
    ("body", "register"),
    [("ld b,0", "bc"), ("ld ix,0", "ix"), ("exx\nld l,a\nexx", "hl'"), ("xor a", "a")],
)
def test_a_preserved_register_that_changes_is_a_fault(zx, body, register):
    program = zx.snippet(f"work: {body}\nret")
    program.call("work", preserves=["de", "iy"])
    with pytest.raises(ProgramError, match="is declared preserved, but went from"):
        program.call("work", preserves=f"de {register}")


def test_a_fault_long_after_its_cause_is_traced_back(zx):
    source = "work: ld bc,9000\nturn: dec bc\nld a,b\nor c\njr nz,turn\npush bc\nleave: ret"
    with pytest.raises(ProgramError, match=r"RET went to 0x0000 at leave(.*\n)+.*push bc"):
        zx.snippet(source).call("work")


def test_the_stack_and_the_roms_interrupt_are_always_writable(zx):
    program = zx.snippet(
        "work: push hl\nhalt\npop hl\nld (cell),hl\nret\ncell: dw 0", writable=[("cell", 2)]
    )
    program.call("work", hl=7)
    assert program.peek("cell", 2) == 7


def test_the_roms_own_writes_to_rom_are_no_fault(zx):
    square_root = "call 0x2D2B\nrst 0x28\ndb 0x28,0x38\njp 0x2DA2"
    assert zx.snippet(square_root).call(bc=144).bc == 12


def test_a_program_is_usable_after_a_fault(zx):
    program = zx.snippet("bad: ld (0),a\ngood: ret")
    with pytest.raises(ProgramError):
        program.call("bad")
    assert program.call("good").tstates == 10


def test_stack_depth_is_the_deepest_so_far(zx):
    program = zx.snippet("down: dec a\ncall nz,down\nret")
    depths = [(program.call("down", a=levels), program.stack_depth)[1] for levels in (1, 200, 3)]
    assert depths == [2, 400, 400]


def test_a_stack_of_exactly_the_declared_size_is_enough(zx):
    program = zx.snippet("down: dec a\ncall nz,down\nret", stack=10)
    program.call("down", a=5)
    with pytest.raises(ProgramError, match="overflows"):
        program.call("down", a=6)


def test_faults_are_explained_without_contention_too(zx):
    with pytest.raises(ProgramError, match="2 bytes above"):
        zx.snippet("pop bc\nret", contended=False).call()


def test_basic_fails_with_its_source_line(zx, tmp_path):
    (tmp_path / "half.bas").write_text("10 LET h=1/n\n\n20 LET g=1/(n-2)")
    program = zx.load(tmp_path / "half.bas")
    program.enter("LET n=4: GO TO 10")
    assert program.spectrum.variables()["h"] == 0.25
    with pytest.raises(ProgramError, match=r"half.bas:3: .*6 Number too big, 20:1"):
        program.enter("LET n=2: GO TO 10")


def test_the_stack_guard_follows_the_sp_of_the_call(zx):
    source = "down: dec a\ncall nz,down\nret\nds 20\nstack_top:"
    program = zx.snippet(source, stack=10, writable=[])
    for sp in (0xC000, 0xFF00, 0, program.address("stack_top")):
        program.call("down", a=5, sp=sp)
        with pytest.raises(ProgramError, match="overflows its 10 bytes"):
            program.call("down", a=6, sp=sp)
    program.enter("CLEAR 30000")
    program.call("down", a=5)
    assert program.stack_depth == 10


def test_a_listed_stack_just_below_the_callers_is_no_overflow(zx):
    source = "ld (back+1),sp\nld sp,0xFF00\npush hl\nback: ld sp,0\nret"
    program = zx.snippet(source, stack=8, writable=[("back", 3), (0xFEF0, 16)])
    program.call()
    assert program.stack_depth == 2


@pytest.mark.parametrize("press", ["hold", "type_keys"])
def test_a_fault_that_follows_a_key_is_explained_with_that_key(zx, press):
    program = zx.snippet("wait: ld a,0xFE\nin a,(254)\nand 2\njr nz,wait\ndi\nstuck: halt")
    getattr(program.spectrum, press)("z")
    with pytest.raises(ProgramError, match="never ends at stuck"):
        program.call("wait")


@pytest.mark.parametrize("origin", [32768, 40000])
def test_a_call_starts_with_the_registers_of_usr_but_for_hl(zx, origin):
    program = zx.snippet("ret", default_origin=origin)
    called = program.spectrum.call(origin, stop_at=origin).registers
    program.reset()
    used = program.spectrum.enter(f"RANDOMIZE USR {origin}", stop_at=origin).registers
    names = ("af", "bc", "de", "ix", "iy", "alt_af", "alt_bc", "alt_de", "alt_hl")
    assert [getattr(called, name) for name in names] == [getattr(used, name) for name in names]
    assert called.bc == origin


def test_a_part_may_be_set_after_its_whole(adder):
    assert adder.call("add16", hl=0x1234, l=0, de=0).hl == 0x1200


def test_results_that_differ_only_in_time_are_unequal(zx):
    quick, slow = zx.snippet("nop\nret").call(), zx.snippet("jr $+2\nret").call()
    assert quick != slow
    assert quick == zx.snippet("nop\nret").call()
    assert (quick.as_dict()["tstates"], slow.as_dict()["tstates"]) == (14, 22)


def test_the_fixture_takes_the_keywords_of_the_builders(zx, tmp_path):
    (tmp_path / "pound.bas").write_text('10 PRINT "{(C)}"')
    (tmp_path / "value.inc").write_text("ld a,7\nret")
    assert b'"\x7f"' in zx.load(tmp_path / "pound.bas", braces=True).built.code
    assert zx.snippet("include value.inc", include_dirs=str(tmp_path)).call().a == 7


def test_a_held_key_may_be_named_as_a_typed_one(zx):
    program = zx.snippet("ld a,0xBF\nin a,(254)\nret")
    program.spectrum.hold("{enter}")
    assert program.call().a & 1 == 0


def test_a_file_with_no_org_goes_at_the_origin_that_is_asked_for(zx, tmp_path):
    (source := tmp_path / "f.asm").write_text("f: ret")
    assert zx.load(source).address("f") == 0x8000
    assert zx.load(source, default_origin=0x6000).address("f") == 0x6000
