import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbench import InputError
from zxbench.formats.intel_hex import read_hex


def record(kind, address=0, data=b""):
    body = bytes([len(data), *address.to_bytes(2), kind, *data])
    return f":{body.hex().upper()}{-sum(body) % 256:02X}\r\n"


END = record(1)
GOOD = record(0, 0x8000, b"\x3e\x01\xc9") + END


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("hex") / "a.hex"

    def read(text):
        path.write_bytes(text.encode())
        return read_hex(path)

    return read


@given(st.dictionaries(st.integers(0x8000, 0x8040), st.integers(0, 255), min_size=1))
def test_records_in_any_order_give_their_bytes_and_no_others(read, memory):
    image = read("".join(record(0, at, bytes([byte])) for at, byte in memory.items()) + END)
    found = {one.address + i: byte for one in image.segments for i, byte in enumerate(one.data)}
    assert (found, image.origin) == (memory, min(memory))
    assert len(image.segments) == sum(at - 1 not in memory for at in memory)


def test_a_base_and_a_start_address(read):
    image = read(record(2, 0, b"\x08\0") + record(0, 5, b"ab") + record(5, 0, b"\0\0\x80\6") + END)
    assert (image.origin, image.code, image.entry) == (0x8005, b"ab", 0x8006)


@pytest.mark.parametrize(
    ("ending", "start"),
    [
        (record(3, 0, b"\x08\0\0\2") + END, 0x8002),
        (record(1, 0x8002), 0x8002),
        (record(5, 0, bytes(4)) + END, 0x8000),
    ],
)
def test_each_way_to_give_the_start(read, ending, start):
    assert read(GOOD.removesuffix(END) + ending).start == start


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GOOD.replace("3E", "3F"), ":1: the record has a bad checksum"),
        (GOOD.replace("3E", ""), ":1: this is not a record"),
        (GOOD.removesuffix(END), ": it has no end record"),
        (GOOD + GOOD, ":3: this comes after the end record"),
        (record(5, 0, b"\0\1\x80\0") + GOOD, ":1: the start address 0x18000 is outside"),
        (record(2, 0, b"\x08") + GOOD, ":1: this is not a record"),
        (END, ": it holds no code"),
        (record(0, 0xFFFF, b"ab") + END, ":1: the bytes at 0xffff do not fit"),
        (record(4, 0, b"\0\1") + GOOD, ":2: the bytes at 0x18000 do not fit"),
        (record(0, 0x8001, b"x") + GOOD, ":2: 0x8001 has another value"),
    ],
)
def test_bad_files(read, text, cause):
    with pytest.raises(InputError, match=rf"a\.hex{cause}"):
        read(text)


@given(st.integers(1, GOOD.index("\r") - 1), st.characters(codec="ascii"))
def test_no_changed_character_passes(read, place, character):
    if character.upper() != GOOD[place]:
        with pytest.raises(InputError):
            read(GOOD[:place] + character + GOOD[place + 1 :])
