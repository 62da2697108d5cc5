import gc
import hashlib
import weakref
from pathlib import Path

import numpy as np
import pytest

from zxbench import (
    Ending,
    InputError,
    Program,
    Spectrum,
    assemble_text,
    loading_tape,
    tokenise_text,
)
from zxbench.machine.rom import read_rom


def test_the_rom_has_the_documented_checksum():
    documented = (Path(__file__).parents[2] / "roms" / "README.md").read_text()
    assert hashlib.sha1(read_rom()).hexdigest() in documented


def test_a_users_rom_is_the_one_that_runs(tmp_path):
    (tmp_path / "own.rom").write_bytes(read_rom().replace(b"O\xcbNEXT", b"J\xc1NEXT"))
    assert Spectrum(rom=tmp_path / "own.rom").enter("REM").report == "0 JA, 0:1"


@pytest.mark.parametrize(
    ("content", "cause"), [(b"\0" * 100, "has 16,384 bytes"), (b"\x76" * 16384, "does not start")]
)
def test_a_file_that_is_no_rom_is_refused(tmp_path, content, cause):
    (tmp_path / "bad.rom").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.rom.*{cause}"):
        Spectrum(rom=tmp_path / "bad.rom")


@pytest.mark.parametrize(
    ("command", "report"),
    [
        ("PRINT 1", "0 OK, 0:1"),
        ("REM", "0 OK, 0:1"),
        ("CLS: PRINT 1/0", "6 Number too big, 0:2"),
        ("PRINT SQR -1", "A Invalid argument, 0:1"),
    ],
)
def test_reports(spectrum, command, report):
    assert spectrum.enter(command).report == report


def test_a_command_that_the_rom_refuses_is_an_error(spectrum):
    with pytest.raises(InputError, match="refuses"):
        spectrum.enter("PRINT 1+")
    assert spectrum.enter("PRINT 1").report == "0 OK, 0:1"


def test_every_kind_of_variable_is_read(spectrum):
    spectrum.enter(
        'LET a=1.5: LET Long Name=-7: LET b$="hi": DIM c(2,3): LET c(2,1)=70000: '
        'DIM d$(2,2): LET d$(2)="xy": DIM e$(3): FOR i=4 TO 9: LET z=1'
    )
    assert spectrum.variables() == {
        "a": 1.5,
        "longname": -7,
        "b$": "hi",
        "c()": [[0, 0, 0], [70000, 0, 0]],
        "d$()": ["  ", "xy"],
        "e$()": "   ",
        "i": 4,
        "z": 1,
    }


def test_the_screen_as_text(spectrum):
    spectrum.enter('PRINT "a£©▚"; INVERSE 1;"b": PRINT AT 21,31;"z": PLOT 3,100')
    rows = spectrum.screen_text()
    assert [len(row) for row in rows] == [32] * 24
    assert (rows[0].rstrip(), rows[21].lstrip(), rows[9][0]) == ("a£©▚b", "z", "\ufffd")


@pytest.mark.parametrize("contended", [False, True])
def test_the_picture_has_the_border(contended):
    pictures = []
    for colour in (1, 2):
        spectrum = Spectrum(contended=contended)
        spectrum.enter(f"OUT 254,{colour}")
        pictures.append(spectrum.screen_png())
    assert pictures[0].startswith(b"\x89PNG")
    assert pictures[0] != pictures[1]


@pytest.mark.parametrize("contended", [False, True])
def test_typing_waits_for_a_busy_program(contended):
    spectrum = Spectrum(contended=contended)
    spectrum.load_basic(tokenise_text("10 FOR i=1 TO 300: NEXT i: INPUT LINE a$: CLS: INPUT n"))
    spectrum.type_keys('Aa11+"x{delete}\n6*7{enter}')
    assert spectrum.enter("RUN").report == "0 OK, 10:5"
    assert (spectrum.variables()["a$"], spectrum.variables()["n"]) == ('Aa11+"', 42)


def test_typing_reaches_inkey_pause_and_the_editor_after_a_report(spectrum):
    spectrum.load_basic(tokenise_text('10 PAUSE 0\n20 LET k$=INKEY$: IF k$<>"q" THEN GO TO 20'))
    spectrum.type_keys("xq")
    assert spectrum.enter("RUN").report == "0 OK, 20:2"
    spectrum.type_keys("1234")
    assert spectrum.run().ending is Ending.NEEDS_KEY
    assert spectrum.screen_text()[23].startswith("1234")


def test_held_keys_show_on_their_half_rows(spectrum):
    spectrum.load(assemble_text("in a,(c)\nret"))
    spectrum.hold("A", "g")
    rows = [
        spectrum.call(0x8000, {"bc": port}).registers.a & 31 for port in (0xFEFE, 0xFDFE, 0xFBFE)
    ]
    assert rows == [0b11110, 0b01110, 0b11111]


def test_an_unknown_key_is_named(spectrum):
    with pytest.raises(InputError, match="'entre'"):
        spectrum.type_keys("{entre}")


def test_a_tape_that_runs_out_ends_the_run(spectrum):
    blocks = loading_tape("short", [assemble_text("ret")], start=0x8000)
    spectrum.load_tape(blocks[:-1])
    assert spectrum.run().ending is Ending.NEEDS_TAPE


def test_code_where_the_stack_was_still_works_with_basic(spectrum):
    spectrum.load(assemble_text("org 65000\nds 500\nld bc,42\nret"))
    assert spectrum.call(65000).registers.bc == 42
    spectrum.enter("LET n=USR 65000")
    assert spectrum.variables()["n"] == 42


def test_registers_take_any_spelling_and_numpy_numbers(spectrum):
    spectrum.load(assemble_text("ret"))
    given = {"HL'": np.uint16(513), "b": -1, "c": np.uint8(3), "carry": 1}
    registers = spectrum.call(0x8000, given).registers
    assert (registers.alt_hl, registers.bc, registers.carry) == (513, 0xFF03, 1)


@pytest.mark.parametrize(("given", "cause"), [({"hk": 1}, "no register 'hk'"), ({"a": 256}, "fit")])
def test_bad_registers_are_refused(spectrum, given, cause):
    with pytest.raises(InputError, match=cause):
        spectrum.call(0x8000, given)


def test_memory_outlives_its_machine_and_machines_are_freed():
    program = Program(assemble_text("db 1,2,3"), contended=False)
    memory, cpu = program.spectrum.memory, weakref.ref(program.spectrum.engine._cpu)
    del program
    gc.collect()
    assert bytes(memory[0x8000:0x8003]) == b"\1\2\3"
    assert cpu() is not None
    del memory
    gc.collect()
    assert cpu() is None


@pytest.mark.parametrize("machine", ["48k", "128k"])
def test_a_contended_machine_is_freed_with_its_scout(machine):
    program = Program(assemble_text("push hl\n in a,(254)\n pop hl\n ret"), machine=machine)
    program.call()
    scout = weakref.ref(program.spectrum.engine._scout._cpu)
    del program
    gc.collect()
    assert scout() is None
