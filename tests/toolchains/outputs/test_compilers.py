"""SDCC and Boriel's compiler are run for real. z88dk has no package, so its map is written here."""

import subprocess
from pathlib import Path

import pytest

from zxbench import InputError, ProgramError, load_image
from zxbench.formats.intel_hex import read_hex
from zxbench.observe.coverage import Coverage

MAIN_C = """\
unsigned bonus = 500;
int other(int x);
static unsigned twice(unsigned x) {
    return x + x;
}
unsigned total(unsigned char count, unsigned step) {
    unsigned sum = bonus;
    while (count--)
        sum += twice(step) * count;
    if (step == 9)
        for (;;);
    return sum;
}
"""
OTHER_C = "static int twice(int x) { return x + x + 1; }\nint other(int x) { return twice(x) + 1; }"
LINK = "--no-std-crt0 --code-loc 0x8000 --data-loc 0"


@pytest.fixture
def sdcc(installed, tmp_path):
    program = installed("sdcc", "Debian: sdcc")
    (tmp_path / "out").mkdir()
    (tmp_path / "my-main.c").write_text(MAIN_C)
    (tmp_path / "other.c").write_text(OTHER_C)
    for line in ("-c other.c -o out/", f"{LINK} my-main.c out/other.rel -o out/a.ihx"):
        subprocess.run([program, "-mz80", "--debug", *line.split()], cwd=tmp_path, check=True)


@pytest.mark.usefixtures("sdcc")
@pytest.mark.parametrize("symbols", ["out/a.noi", "out/a.cdb", ["out/a.cdb", "out/a.noi"]])
def test_sdcc_gives_names_and_lines_of_c(load, symbols, tmp_path):
    program = load("out/a.ihx", symbols=symbols, limit=100_000)
    coverage = Coverage(program)
    program.poke("_bonus", program.peek("_bonus", 2) or 500, 2)
    assert program.call("_total", a=3, de=10).de == 500 + 20 * (2 + 1)
    assert program.call("other._twice", hl=4).de == 9
    lines = coverage.lines()[str(tmp_path / "my-main.c")]
    assert lines[4] and lines[9]  # noqa: PT018
    with pytest.raises(ProgramError, match=r"no end .* _total\+\d+ \(.*my-main\.c:1[0-3]\)"):
        program.call("_total", a=0, de=9)


@pytest.mark.usefixtures("sdcc")
def test_variables_of_c_have_their_first_values(load):
    assert load("out/a.ihx", symbols="out/a.noi").peek("_bonus", 2) == 500


@pytest.mark.usefixtures("sdcc")
def test_a_profile_of_c_names_statics_and_the_library(profile):
    routines, lines = profile("out/a.ihx --symbols out/a.noi --call _total --set a=5 --set de=1")
    assert {"_total", "my_main._twice", "__mulint"} <= set(routines)
    assert lines["my-main.c:9"] == 5


@pytest.mark.usefixtures("sdcc")
def test_mistakes_with_sdcc_get_advice(cli, tmp_path):
    subprocess.run(["sdcc", "-mz80", "other.c"], cwd=tmp_path, check=False, capture_output=True)
    assert "--no-std-crt0" in cli("run other.ihx").err
    assert "does not compile C" in cli("run other.c").err
    assert "written for SDCC's assembler" in cli("run other.asm").err
    assert "SDCC's .noi" in cli("run out/a.ihx --symbols out/a.map").err


def test_boriels_compiler(installed, put, cli, profile, tmp_path):
    zxbc = installed("zxbc", "PyPI: zxbasic")
    put(
        squares_bas="""
        FUNCTION square(n AS UINTEGER) AS UINTEGER
            RETURN n * n
        END FUNCTION
        DIM total AS UINTEGER
        FOR i = 1 TO 10
            total = total + square(i)
        NEXT i
        PRINT total
        """
    )
    flags = ["-f", "tzx", "--BASIC", "--autorun", "-M", "squares.map"]
    subprocess.run([zxbc, *flags, "squares.bas"], cwd=tmp_path, check=True)
    assert "385" in "".join(cli("run squares.tzx --json").records[0]["screen"])
    routines, _ = profile("squares.tzx --symbols squares.map")
    assert {"_square", "core.__MAIN_PROGRAM__"} <= set(routines)
    assert not [name for name in routines if "__leave" in name or "__LABEL" in name]
    assert "written for Boriel's compiler" in cli("run squares.bas").err


Z88DK_MAP = """\
WIDTH           = $0020 ; const, local, , main_c, , C:\\a,b\\main.c:1
__C_LINE_1_m    = $0000 ; addr, local, , main_c, , main.c:1
__C_LINE_1_m_f  = $8000 ; addr, local, , main_c, code_compiler, main.c::main::0::0:1
__C_LINE_2_m_f  = $8000 ; addr, local, , main_c, code_compiler, main.c::main::1::1:2
__C_LINE_3_m_f  = $8004 ; addr, local, , main_c, code_compiler, main.c::x::10000\t:3
__CDBINFO__F    = $0001 ; const, public, , main_c, code_compiler, main.c:1
_main           = $8000 ; addr, public, , main_c, code_compiler, main.c::main::0::0:1
i_2             = $8004 ; addr, local, , main_c, code_compiler, main.c::main::1::1:3
l_wait          = $8005 ; addr, public, , l_wait, code_l, lib/l_wait.asm:4
loop            = $8007 ; addr, local, , l_wait, code_l, lib/l_wait.asm:6
_far            = $03C010 ; addr, public, , far_c, BANK_3, far.c:1
__code_compiler_tail = $8005 ; const, public, def, , ,
"""


def test_a_z88dk_map(put, profile, tmp_path):
    put(main_map=Z88DK_MAP, main_c="void main(void) {\n    wait();\n}\n")
    # nop, call l_wait, ret; then ld b,2, djnz to itself, ret.
    (tmp_path / "main").write_bytes(bytes.fromhex("00 cd0580 c9 0602 10fe c9"))
    routines, lines = profile("main --origin 32768 --symbols main.map")
    assert routines == {"_main": 31, "l_wait": 38}
    assert lines == {"main.c:2": 1, "main.c:3": 1}
    image = load_image(tmp_path / "main", origin=32768, symbols=tmp_path / "main.map")
    assert (image.symbols["WIDTH"], image.labels[-1].bank, image.address("_far")) == (32, 3, 0xC010)
    assert [(span.address, span.size) for span in image.spans] == [(0x8000, 4), (0x8004, 1)]


def test_sdcc_variables_get_their_values_in_a_binary_that_has_filling_in_their_place(
    load, put, tmp_path
):
    (tmp_path / "c.bin").write_bytes(bytes.fromhex("3a0480 c9 ff 2a"))
    areas = "DEF s__INITIALIZED 0x8004\nDEF s__INITIALIZER 0x8005\nDEF l__INITIALIZER 0x1"
    put(c_noi=f"DEF _get 0x8000\n{areas}")
    assert load("c.bin", origin=0x8000, symbols="c.noi").call("_get").a == 42


def test_a_label_that_a_compiler_has_decorated_is_suggested(cli, put):
    Path("b.bin").write_bytes(b"\xc9\xc9")
    put(b_map="8000: .LABEL._top\n8001: ._stop")
    ran = cli("frames b.bin --origin 32768 --symbols b.map --loop top")
    assert "did you mean 'LABEL._top'?" in ran.err


STATICS_C = """\
unsigned char hits;
unsigned char step = 2;
unsigned next(void) {
    static unsigned id = 500;
    hits += step;
    return id++ + hits;
}
"""


def test_c_starts_with_all_three_kinds_of_variable_set(installed, put, load, cli, tmp_path):
    put(s_c=STATICS_C)
    flags = ["-mz80", "--debug", *LINK.split(), "s.c"]
    subprocess.run([installed("sdcc", "Debian: sdcc"), *flags], cwd=tmp_path, check=True)
    subprocess.run(["makebin", "-s", "65536", "-p", "s.ihx", "all"], cwd=tmp_path, check=True)
    Path("s.bin").write_bytes(Path("all").read_bytes()[0x8000:])
    for file, origin, symbols in [
        ("ihx", None, "noi"),
        ("bin", 0x8000, "noi"),
        ("ihx", None, "cdb"),
    ]:
        program = load(f"s.{file}", origin=origin, symbols=f"s.{symbols}")
        assert [program.call("_next").de for _ in range(2)] == [502, 505]
    linked = read_hex(Path("s.ihx")).size
    assert load_image("s.ihx", symbols="s.noi").size == linked + 1  # That is `step`.
    assert "first values only from s.noi" in cli("run s.ihx").err
    Path("s.noi").unlink()
    assert "give s.noi too" in cli("run s.ihx --symbols s.cdb").err


@pytest.fixture
def mapped(put, load, tmp_path):
    """LD A,1 and RET at 0x8000, and LD A,2 and RET at 0x8003, with these lines for a map."""

    def load_with(*lines, **keywords):
        (tmp_path / "g.bin").write_bytes(bytes.fromhex("3e01c9 3e02c9"))
        put(g_map="\n".join(lines))
        return load("g.bin", origin=0x8000, symbols="g.map", **keywords)

    return load_with


@pytest.mark.parametrize(
    "lines",
    [
        ("_f = $8000 ; addr, local, , a_c, code, a.c:1", "_f = $8003 ; addr, public, , b_c, code,"),
        ("_f = $0005 ; const, local, , a, , a.asm:1", "_f = $8003 ; addr, local, , b, , b.asm:1"),
        ("_f = $8000 ; L a_c", "_f = $8003 ; G b_c", "__code_size = $0006 ; G "),
        ("_f   = 8000, L: a", "_f   = 8003, G: ", "", "_f   = 8003, G: "),
        ("_f = $8003",),
    ],
)
def test_a_public_label_wins_in_each_version_of_the_map(mapped, lines):
    assert mapped(*lines).call("_f").a == 2


def test_statics_of_one_name_need_their_module(mapped):
    program = mapped("_f = $8000 ; addr, local, , a_c, code,", "_f = $8003 ; addr, local, , b_c, ,")
    assert (program.call("a_c._f").a, program.call("b_c._f").a) == (1, 2)
    with pytest.raises(InputError, match=r"several meanings; choose one of a_c\._f, b_c\._f"):
        program.call("_f")


@pytest.mark.filterwarnings("ignore:.*cannot find the source")
def test_z88dks_banks_data_and_constants(mapped):
    image = mapped(
        "_f = $8000 ; addr, public, , a_c, code_compiler, a.c:1",
        "__C_LINE_1_a = $8000 ; addr, local, , a_c, code_compiler, a.c:1",
        "__code_compiler_tail = $8003 ; const, public, def, , ,",
        *(f"__C_LINE_2_a = $8003 ; addr, local, , a_c, {one}, a.c:2" for one in ("data_", "BSS_3")),
        "__C_LINE_3_a = $8004 ; addr, local, , a_c, rodata_compiler, a.c:3",
        "_music = $4C000 ; addr, public, , b_c, tunes, b.c:1",
        "_zero = $C000 ; addr, public, , c_c, BANK_00, c.c:1",
        "LESS = $FFFFFFFF ; const, public, , a_c, , a.c:1",
        "__BSS_head = $8005 ; const, public, def, , ,",
        "__BSS_END_tail = $8008 ; const, public, def, , ,",
    ).built
    assert [(span.line.number, span.size) for span in image.spans] == [(1, 3)]
    assert (image.symbol_banks, image.symbols["LESS"]) == ({"_music": 4, "_zero": 0}, -1)
    assert (image.size, [image.byte_at(at) for at in range(0x8004, 0x8008)]) == (6, [2, 0xC9, 0, 0])


def test_a_z88dk_map_for_the_next_is_refused(mapped):
    with pytest.raises(InputError, match="Next, which is not emulated"):
        mapped("__ZXNEXT = $0001 ; const, public, , crt, ,")
