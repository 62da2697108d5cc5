"""Each kind of record of an SLD file, written here as sjasmplus writes it."""

import os
import time
from pathlib import Path

import pytest
from skoolkit.snapshot import write_snapshot

from zxbench import InputError, assemble_text, load_image

FOUR_SLOTS = "slots.count:4,slots.adr:0,16384,32768,49152"


def sld(*records, pages=4):
    """A record is the line, the page, the value, the type and the data."""
    rows = [f"p.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:{pages},{FOUR_SLOTS}"]
    rows += [
        one if isinstance(one, str) else "p.asm|{}||0|{}|{}|{}|{}".format(*one) for one in records
    ]
    Path("p.asm").touch()
    Path("p.sld").write_text("\n".join(["|SLD.data.version|1", *rows]))


def code(line, address, *offsets, page=2, name=None):
    """An instruction on each line, and a label on the first."""
    label = [(line, page, address, "L", f",{name},")] if name else []
    return label + [(line + n, page, address + at, "T", "") for n, at in enumerate(offsets)]


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def banked():
    """A 128K in which banks 0, 1 and 3 each have LD A,bank and RET at 0xC000."""
    ram = [[0x3E, n, 0xC9] * (n in (0, 1, 3)) for n in range(8)]
    ram = [bank + [0] * (0x4000 - len(bank)) for bank in ram]
    write_snapshot("p.szx", ram, ["sp=0xBF00"], ["7ffd=16", "iff=0"], "128K")


@pytest.mark.usefixtures("banked")
@pytest.mark.parametrize("pages", [8, 16, 512])
def test_labels_local_labels_and_equates_have_their_pages(load, pages):
    sld(
        *code(2, 0xC000, 0, 2, page=1, name="one"),
        (2, 1, 0xC000, "L", ",one,top,+local"),
        (5, 3, 0xC000, "L", ",music,,+equ"),
        pages=pages,
    )
    program = load("p.szx", symbols="p.sld")
    assert [program.call(name).a for name in ("one", "music", "one.top")] == [1, 3, 1]


@pytest.mark.usefixtures("banked")
def test_a_name_whose_bank_is_unknown_or_absent_is_no_place(load, put):
    sld(*code(2, 0xC000, 0, 2, page=9, name="far"), *code(5, 0x8000, 0, name="near"), pages=16)
    put(p_sym="some: EQU 0xC000\nblank: EQU 0xD000\nbig: EQU 0x1C000")
    program = load("p.szx", symbols=["p.sld", "p.sym"])
    for name, cause in [("far", "in bank 9"), ("some", "which bank some"), ("big", "not an add")]:
        with pytest.raises(InputError, match=cause):
            program.call(name)
    assert (program.peek("blank"), program.address("some")) == (0, 0xC000)


def test_the_pages_of_a_48k_are_not_banks(load):
    Path("p.bin").write_bytes(b"\x3e\7\xc9")
    sld(*code(2, 0xC000, 0, 2, page=3, name="f"))
    program = load("p.bin", origin=0xC000, symbols="p.sld", machine="128k")
    assert (program.built.labels[0].bank, program.call("f").a) == (None, 7)


def test_a_48k_does_not_run_one_banks_code_for_another(load):
    Path("p.bin").write_bytes(b"\x3e\7\xc9")
    zero, four = (code(2, 0xC000, 0, 2, page=page, name=f"f{page}") for page in (0, 4))
    sld(*zero, *four, pages=8)
    program = load("p.bin", origin=0xC000, symbols="p.sld")
    assert program.call("f0").a == 7
    with pytest.raises(InputError, match="f4 is in bank 4, and a 48K has no banks"):
        program.call("f4")


def test_names():
    Path("p.bin").write_bytes(b"\xc9")
    sld(
        (2, -1, 0x8000, "L", "gfx,,,+module"),
        (3, 2, 0x8000, "L", "gfx,sized,,+used,+sizeof"),
        (4, 2, 0x8000, "F", "Wait.spin"),
        (4, 2, 0x8000, "L", "gfx,Wait,spin,+local"),
        (5, 2, 0x8000, "F", "0>w"),
        (5, 2, 0x8000, "L", ",0,w,+local,+macro"),
        (6, -1, 2, "L", ",point,,+struct_def"),
        "|| A comment.",
    )
    symbols = load_image("p.bin", origin=0x8000, symbols="p.sld").symbols
    assert symbols == {"gfx.sized": 0x8000, "Wait.spin": 0x8000, "point": 2}


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("p.asm|1||0|-1|-1|Z|pages.size:8192,pages.count:224,slots.count:8", "Next, which is not"),
        ("|SLD.data.version|0", "version 0 of SLD data is not supported"),
        ((3, 2, 0x8001, "T", ""), "p.asm:3 has a Z80N instruction"),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(record, cause):
    Path("p.bin").write_bytes(b"\x3c\xed\x30\xc9")
    sld((2, 2, 0x8000, "T", ""), record)
    with pytest.raises(InputError, match=cause):
        load_image("p.bin", origin=0x8000, symbols="p.sld")


@pytest.mark.parametrize("mark", [";", "//"])
def test_an_assertion_that_the_assembler_dropped_is_refused(put, mark):
    Path("p.bin").write_bytes(b"\xc9")
    put(p_asm=f" device zxspectrum48\n ret {mark} ASSERTION a == 1")
    sld(*code(2, 0x8000, 0))
    with pytest.raises(InputError, match=r"p\.asm:2, which would go unchecked; add `SLDOPT"):
        load_image("p.bin", origin=0x8000, symbols="p.sld")
    sld(
        "||K|KEYWORDS|ASSERTION",
        f"p.asm|2||0|2|32768|K|{mark} ASSERTION a == 1",
        *code(2, 0x8000, 0),
    )
    (kept,) = load_image("p.bin", origin=0x8000, symbols="p.sld").directives
    assert kept.text == "ASSERTION a == 1"


@pytest.mark.parametrize(
    "record", ["p.asm|5||2", "p.asm|2||5", "p.asm|5|m.inc|2", "m.inc|2|p.asm|5"]
)
def test_a_macros_line_and_its_call_are_told_apart_in_either_order(put, record):
    Path("p.bin").write_bytes(b"\xc9")
    put(p_asm=" MACRO back\n ret\n ENDM\n\n back", m_inc="back macro\n ret\n endm")
    sld(f"{record}|2|32768|T|")
    (span,) = load_image("p.bin", origin=0x8000, symbols="p.sld").spans
    assert (span.line.text.strip(), span.expanded_from[0].text.strip()) == ("ret", "back")


def test_files_of_one_name_are_shown_with_their_folders(cli):
    Path("p.bin").write_bytes(b"\x3c\x3c\xc9")
    files = ["src/a/u.asm", "src/b/u.asm", "src/v.asm"]
    sld(*(f"{file}|1||0|2|{0x8000 + at}|T|" for at, file in enumerate(files)))
    out = cli("profile p.bin --origin 32768 --symbols p.sld").out
    assert {"a/u.asm:1", "b/u.asm:1", "v.asm:1"} <= set(out.split())


COPIER = """
        ld hl,first
        call run
        ld hl,second
run:    ld de,$9000
        ld bc,5
        ldir
        jp $9000
first:  ld b,200
        djnz $
        ret
second: ld b,COUNT
        djnz $
        ret
"""


@pytest.mark.parametrize("machine", ["48k", "128k"])
@pytest.mark.parametrize("has_overlay", [False, True])
def test_code_under_disp_is_profiled_where_it_runs(put, profile, machine, has_overlay):
    image = assemble_text(COPIER, defines={"COUNT": 20 if has_overlay else 200})
    Path("p.bin").write_bytes(image.code)
    put(p_asm="main:\n DISP $9000")
    sld(
        *code(2, 0x8000, 0, 3, 6, 9, 12, 15, 17, name="main"),
        *code(10, 0x9000, 0, 2, 4, name="slow"),
        *(code(20, 0x9000, 0, 2, 4, name="quick") if has_overlay else ()),
    )
    routines, hits = profile(f"p.bin --origin 32768 --symbols p.sld --machine {machine}")
    expected = {"slow": 2612, "quick": 272} if has_overlay else {"slow": 2 * 2612}
    assert {name: routines[name] for name in routines if not name.startswith(("main", "0x80"))} == (
        expected
    )
    assert (hits["p.asm:11"], hits.get("p.asm:21")) == ((200, 20) if has_overlay else (400, None))


OLD, NEW = (
    "org 32768\nf: ld hl,1\n ld b,2\n ret",
    "org 32768\n xor a\n ret\nf: ld hl,1\n ld b,2\n ret",
)


@pytest.mark.parametrize("output", ["p.bin --origin 32768", "p.tap"])
def test_the_sld_file_of_another_build_is_refused(cli, put, output):
    put(p_asm=OLD, new_asm=NEW)
    assert cli("build p.asm --sld p.sld").status == 0
    assert cli(f"build new.asm -o {output.split()[0]}").status == 0
    ran = cli(f"run {output} --symbols p.sld --call f")
    assert (ran.status, "p.asm:2 is not at 0x8000 in the program" in ran.err) == (2, True)


@pytest.mark.parametrize(("old", "new"), [("p.sym", "p.bin"), ("p.bin", "p.sym")])
def test_files_of_different_ages_are_refused(cli, put, old, new):
    Path("p.bin").write_bytes(b"\xc9")
    put(p_sym="f EQU 08000H", rom_sym="CLS EQU 0D6BH")
    line, yesterday = (
        "run p.bin --origin 32768 --symbols p.sym --symbols rom.sym",
        time.time() - 9e4,
    )
    os.utime("rom.sym", (0, 0))
    os.utime(old, (yesterday, yesterday))
    ran = cli(line)
    assert (ran.status, f"{old} is older than {new} by 1 day" in ran.err) == (2, True)
    os.utime(new, (yesterday, yesterday))
    assert cli(line).status == 0
