import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbench import BasicProgram, InputError
from zxbench.formats.tap import (
    MAX_TAPE_BYTES,
    Block,
    FileKind,
    TapeFile,
    code_blocks,
    program_blocks,
    read_tape,
    scan_tape,
    tape_bytes,
    tape_files,
)

CLS = b"\0\x0a\2\0\xfb\r"
BLOCKS = program_blocks("menu", BasicProgram(CLS, autostart=10)) + code_blocks(
    "game", 32768, b"\xc9"
)
TAPE = tape_bytes(BLOCKS)


def test_the_bytes_of_a_code_file():
    header = b"\x13\0" + b"\0\3a         \1\0\0\x80\0\x80" + b"\x43"
    assert tape_bytes(code_blocks("a", 32768, b"\xc9")) == header + b"\3\0\xff\xc9\x36"


def test_files_are_found_among_headerless_blocks():
    assert tape_files([Block(255, b"x"), BLOCKS[0], *BLOCKS, Block(7, b"")]) == [
        TapeFile(FileKind.PROGRAM, "menu", 10, CLS),
        TapeFile(FileKind.CODE, "game", 32768, b"\xc9"),
    ]


def test_a_program_comes_without_its_variables():
    header, _ = program_blocks("a", BasicProgram(CLS))
    (file,) = tape_files([header, Block(255, CLS + b"a\0\0\1\0\0")])
    assert (file.start, file.data) == (None, CLS)


def test_names_are_made_to_fit():
    assert tape_files(code_blocks("déjà £漢 and more", 0, b"x"))[0].name == "deja £? an"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TAPE[:-1], r'block 4 \(the data of "game"\) is truncated'),
        (TAPE[:15], r'block 1 \(the header of "menu"\) is truncated'),
        (TAPE.replace(b"\xfb", b"\xfc"), r'block 2 \(the data of "menu"\) has a bad checksum'),
        (b"ZXTape!\x1a\1\x14", "this is a TZX tape; convert it"),
        (b"", "the tape is empty"),
        (bytes(MAX_TAPE_BYTES + 1), "the file is larger than the limit"),
    ],
    ids=range(6),
)
def test_bad_tapes(tmp_path, data, message):
    (tmp_path / "a.tap").write_bytes(data)
    with pytest.raises(InputError, match=rf"a\.tap: {message}"):
        read_tape(tmp_path / "a.tap")


@pytest.mark.parametrize(
    ("tail", "fault"),
    [(b"\1", "is truncated"), (b"\1\0x", "is too short"), (b"\3\0\xff\1\0", "has a bad checksum")],
)
def test_damage_outside_the_files_is_an_error(tmp_path, tail, fault):
    (tmp_path / "a.tap").write_bytes(TAPE + tail)
    with pytest.raises(InputError, match=rf"a\.tap: block 5 {fault}"):
        read_tape(tmp_path / "a.tap")


def parse_tape(data):
    tape = scan_tape(data, "a.tap")
    tape.check(tape.faults)
    return tape.blocks


def test_padding_and_bytes_that_the_rom_never_hears_are_no_damage():
    assert parse_tape(b"\x14" + TAPE[1:21] + b"\xff" + TAPE[21:] + bytes(5)) == BLOCKS


@pytest.mark.parametrize(("address", "size"), [(65535, 2), (-1, 1), (0, 65534)])
def test_code_that_cannot_be_saved(address, size):
    with pytest.raises(InputError, match=r"^big: "):
        code_blocks("big", address, bytes(size))


@given(st.lists(st.builds(Block, st.integers(0, 255), st.binary()), min_size=1))
def test_round_trip(blocks):
    assert parse_tape(tape_bytes(blocks)) == blocks


@given(st.integers(0, len(TAPE)), st.binary(), st.integers(0, len(TAPE)))
def test_any_bytes_give_blocks_or_an_input_error(cut, noise, resume):
    data = TAPE[:cut] + noise + TAPE[resume:]
    try:
        blocks = parse_tape(data)
    except InputError:
        return
    assert all(tape_bytes([block])[2:] in data for block in blocks)
    assert len(tape_files(blocks)) <= len(blocks) // 2
