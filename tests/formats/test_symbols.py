from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zxbench import Image, InputError
from zxbench.formats.symbols import read_symbols
from zxbench.toolchains.labelling import labelled

# For each format: its first lines, and the line for a label.
FORMATS = {
    "sjasmplus": ("; Exported\n", "_{0}: EQU 0x{1:08X}\n"),
    "pasmo": ("", "_{0}\t\tEQU 0{1:04X}H\n"),
    "sld": (
        "|SLD.data.version|1\na.asm|2|a.asm|1|2|32769|T|\n",
        "a.asm|1||0|2|{1}|L|,_{0},,+used\n",
    ),
    "z88dk": (
        "__C_LINE_2_a = $8001 ; addr, local, , a_c, code_compiler, a.c::f::0::0:2\n",
        "_{0:20} = ${1:04X} ; addr, public, , a_c, code_compiler, a.c:1\n",
    ),
    "noi": ("LOAD a.ihx\nDEF C$a.c$2$1_0$1 0x8001\nDEF A$a$9 0x8001\n", "DEF _{0} 0x{1:X}\n"),
    "cdb": ("M:a\nL:C$a.c$2$1_0$1:8001\nL:A$a$9:8001\n", "L:G${0}$0$0:{1:X}\n"),
    "boriel": ("", "{1:04X}: ._{0}\n"),
}
NAMES = st.dictionaries(
    st.text("abcXYZ019_", min_size=1, max_size=30), st.integers(0x4000, 0xFFFF), min_size=1
)
each_format = pytest.mark.parametrize("kind", FORMATS)


def text_of(kind, names):
    start, line = FORMATS[kind]
    return start + "".join(line.format(*pair) for pair in names.items())


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("symbols") / "a.map"


@each_format
@settings(max_examples=25)
@given(NAMES, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_names_come_back_however_the_file_was_saved(path, kind, names, line_end, encoding):
    path.write_text(text_of(kind, names), encoding, newline=line_end)
    found = {symbol.name: symbol.value for symbol in read_symbols(path).names}
    assert found == {f"_{name}": value for name, value in names.items()}


@each_format
@settings(max_examples=60)
@given(st.integers(0, 200), st.text("019AF|$:,;=-./ \nLTx", max_size=8), st.integers(0, 8))
def test_any_change_gives_a_sound_image_or_an_input_error(path, kind, place, noise, dropped):
    text = text_of(kind, {"f": 0x8000, "g": 0xFFFF})
    place %= len(text)
    path.write_text(text[:place] + noise + text[place + dropped :])
    try:
        image = labelled(Image(0x8000, bytes(8)), [path], [])
    except InputError:
        return
    assert all(0x4000 <= label.address <= 0xFFFF for label in image.labels)
    assert all(0x4000 <= one.address < one.address + one.size <= 0x10000 for one in image.spans)
    assert all(one.address + one.size <= later.address for one, later in pairwise(image.spans))


@each_format
def test_a_stray_line_is_named(path, kind):
    text = text_of(kind, {"f": 0x8000})
    path.write_text(f"{text}<<<<<<< HEAD\n")
    with pytest.raises(InputError, match=rf"a\.map:{text.count(chr(10)) + 1}: '<<<<<<< HEAD'"):
        read_symbols(path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("Dear reader,", "format is not supported"),
        ("x" * 1_000_000, "format is not supported"),
        ("|SLD.data.version|1\n", "only after a DEVICE line"),
        ("a equ 1\nb equ a+1\n", ":2: 'b equ a"),
    ],
    ids=range(5),
)
def test_bad_files(path, text, cause):
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        read_symbols(path)


def test_a_name_of_hexadecimal_letters_and_a_negative_constant(path):
    path.write_text("DEADBEEF: EQU 0x00008025\nless: EQU 0xFFFFFFFF\n0000000A EQU 08000H")
    found = {symbol.name: symbol.value for symbol in read_symbols(path).names}
    assert found == {"DEADBEEF": 0x8025, "less": -1}
