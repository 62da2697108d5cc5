import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbench import list_program, tokenise_text

LIKELY_CODES = st.sampled_from(b'\xf5\xf1\xea\xcc\xa7\x10\x0ePITO a1=:;"\\')


def line(body, number=10):
    return number.to_bytes(2, "big") + (len(body) + 1).to_bytes(2, "little") + body + b"\r"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (b'\xf5"\x90\x80\x8f\x10A\\\x60\xf5"', r'PRINT "\a\{128}█\{16}\{65}\\£\{PRINT}"'),
        (b"\xf50.5\x0e\x80\0\0\0\0", r"PRINT 0.5\{=8000000000}"),
        (b"\xf5PI", r"PRINT \{80}\{73}"),
        (b"\xf5 a \xc5b", r"PRINT \{32}a\{32}OR b"),
        (b"\xea a ", r"REM  a\{32}"),
        (b"\xea", "REM"),
        (b'\xef*"m"', r'\{raw}\{LOAD}*"m"'),
    ],
)
def test_what_plain_text_would_lose_is_escaped(body, text):
    assert list_program(line(body)) == f"10 {text}\n"
    assert tokenise_text(f"10 {text}").code == line(body)


def test_listing_stops_at_the_variables():
    assert list_program(line(b"\xfb") + b"a\0\0\1\0\0") == "10 CLS\n"


@given(st.lists(st.binary() | st.lists(LIKELY_CODES).map(bytes), min_size=1, max_size=4))
def test_any_lines_come_back_the_same(bodies):
    code = b"".join(line(body, number) for number, body in enumerate(bodies))
    assert tokenise_text(list_program(code)).code == code


@given(st.binary())
def test_any_bytes_list_as_numbered_lines(code):
    assert all(text.split()[0].isdigit() for text in list_program(code).splitlines())
