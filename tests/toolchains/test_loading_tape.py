import random
import re

import pytest
from skoolkit import tap2sna
from skoolkit.snapshot import Snapshot

from zxbench import Image, InputError, loading_tape, tokenise_text, write_tape
from zxbench.formats.tap import tape_files

PICTURE = random.Random(1).randbytes(6912)
SCREEN = slice(16384, 23296)
RETURNS_42 = b"\x01\x2a\x00\xc9"
CODE = Image(32768, RETURNS_42)


def play(spectrum, blocks, **options):
    spectrum.load_tape(blocks)
    return spectrum.run(**options)


def play_on_128k(folder, blocks, stop_at):
    """The memory, as SkoolKit's 128K machine has it after its Tape Loader."""
    tape, snapshot = folder / "a.tap", folder / "a.z80"
    write_tape(tape, blocks)
    options = ["-c", "machine=128", "-c", "timeout=200", "--start", str(stop_at)]
    tap2sna.main([*options, str(tape), str(snapshot)])
    machine = Snapshot.get(str(snapshot))
    assert machine.pc == stop_at
    return bytes(16384) + bytes(machine.ram())


def lowest_origin(**options):
    with pytest.raises(InputError) as refusal:
        loading_tape("a", [Image(23760, RETURNS_42)], start=23760, **options)
    return int(re.search(r"ORG of (\d+)", str(refusal.value))[1])


@pytest.mark.parametrize("origin", [16384, 23296, 23548, 24000, 32768, 65300, 65532])
def test_code_loads_starts_and_returns(spectrum, origin):
    blocks = loading_tape("a", [Image(origin, RETURNS_42)], start=origin)
    assert play(spectrum, blocks).report.startswith("0 OK")
    assert spectrum.memory[23670] == 42  # RANDOMIZE keeps the result as its seed.
    assert spectrum.memory[origin : origin + 4] == RETURNS_42


def test_the_lowest_origin_that_is_offered_works(spectrum, tmp_path):
    origin = lowest_origin(screen=PICTURE)
    blocks = loading_tape("a", [Image(origin, RETURNS_42)], start=origin, screen=PICTURE)
    assert play(spectrum, blocks).report.startswith("0 OK")
    assert spectrum.memory[23670] == 42
    memory = play_on_128k(tmp_path, blocks, origin)
    assert (memory[SCREEN], memory[origin : origin + 4]) == (PICTURE, RETURNS_42)


def test_the_screen_is_unspoilt_and_printing_works_afterwards(spectrum):
    prints_x = Image(40000, b"\x3e\x02\xcd\x01\x16\x3eX\xd7\xc9")
    blocks = loading_tape("a", [prints_x, CODE], start=40000, screen=PICTURE)
    play(spectrum, blocks, stop_at=40000)
    assert spectrum.memory[SCREEN] == PICTURE
    spectrum.run()
    assert spectrum.screen_text()[0][0] == "X"


def test_without_a_start_the_code_only_loads(spectrum):
    assert play(spectrum, loading_tape("a", [CODE], start=None)).report.startswith("0 OK")
    assert spectrum.memory[23670] != 42
    assert spectrum.memory[32768:32772] == RETURNS_42


def test_128_basic_is_told_of_code_in_the_printer_buffer(spectrum, tmp_path):
    blocks = loading_tape("a", [Image(23296, RETURNS_42)], start=23296)
    stop_command = 0x1CEE
    spectrum.memory[SCREEN] = play_on_128k(tmp_path, blocks[:2], stop_command)[SCREEN]
    assert "Load this tape in 48 BASIC" in "".join(spectrum.screen_text())


@pytest.mark.parametrize(("header", "total"), [("", 3), ("#autostart 20", 2)])
def test_a_program_alone_starts_by_itself(spectrum, header, total):
    program = tokenise_text(f"{header}\n10 POKE 40000,1\n20 LET t=2+PEEK 40000")
    play(spectrum, loading_tape("a", [], start=None, program=program))
    assert spectrum.variables() == {"t": total}


@pytest.mark.parametrize(
    ("first_line", "files"),
    [
        ('REM LOAD "" CODE', 3),
        ('CLEAR 32767: LOAD "" CODE', 2),
        ('CLEAR 32767: IF 1 THEN LOAD "engine" CODE 32768', 2),
    ],
)
def test_a_program_with_code(spectrum, first_line, files):
    program = tokenise_text(f"10 {first_line}\n20 LET r=USR 32768")
    blocks = loading_tape("a", [CODE], start=32768, program=program)
    assert play(spectrum, blocks).report == "0 OK, 20:1"
    assert spectrum.variables() == {"r": 42}
    assert len(tape_files(blocks)) == files


@pytest.mark.parametrize("first_line", ["REM", 'LOAD "" SCREEN$'])
def test_a_program_with_code_and_a_screen(spectrum, first_line):
    program = tokenise_text(f"10 {first_line}\n20 LET r=USR 32768")
    play(spectrum, loading_tape("a", [CODE], start=None, program=program, screen=PICTURE))
    assert spectrum.variables() == {"r": 42}
    assert spectrum.memory[18432:22528] == PICTURE[2048:6144]


def test_a_program_gets_its_files_in_the_order_it_asks(spectrum):
    program = tokenise_text('10 CLEAR 32767: LOAD "c" CODE: LOAD "s" SCREEN$: LET r=USR 32768')
    blocks = loading_tape("a", [CODE], start=None, program=program, screen=PICTURE)
    assert [file.name for file in tape_files(blocks)] == ["a", "c", "s"]
    play(spectrum, blocks)
    assert (spectrum.variables(), spectrum.memory[SCREEN]) == ({"r": 42}, PICTURE)


def test_a_program_fits_just_below_its_code(spectrum, tmp_path):
    program = tokenise_text("10 STOP: REM " + "x" * 5000)
    origin = lowest_origin(program=program)
    blocks = loading_tape("a", [Image(origin, RETURNS_42)], start=None, program=program)
    assert play(spectrum, blocks).report == "9 STOP statement, 10:1"
    assert play_on_128k(tmp_path, blocks, 0x1CEE)[origin : origin + 4] == RETURNS_42


@pytest.mark.parametrize(
    ("images", "options", "message"),
    [
        ([Image(0, b"x")], {}, "in the ROM"),
        ([Image(23550, b"xyz")], {}, "memory that the loader needs"),
        ([CODE, Image(32771, b"x")], {}, "32768-32771 overlaps the code at 32771-32771"),
        ([Image(65535, b"xy")], {}, "do not fit"),
        ([CODE], {"screen": b"x"}, "6,912"),
        ([CODE], {"start": 65536}, "cannot start"),
        ([Image(16400, b"x")], {"program": tokenise_text("1 CLS")}, "in the screen"),
        ([CODE], {"program": tokenise_text('1 LOAD "" CODE'), "screen": PICTURE}, "SCREEN"),
        ([], {}, "nothing"),
    ],
)
def test_tapes_that_could_not_load_are_refused(images, options, message):
    with pytest.raises(InputError, match=f"^a: .*{message}"):
        loading_tape("a", images, **{"start": None} | options)
