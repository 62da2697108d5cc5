import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbench import InputError
from zxbench.toolchains.basic.numbers import decode_number, encode_number


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        (0, "0000000000"),
        (65535, "0000ffff00"),
        (-1, "00ffffff00"),
        (-65535, "00ff010000"),
        (65536, "9100000000"),
        (0.5, "8000000000"),
        (-0.75, "80c0000000"),
    ],
)
def test_known_numbers(value, stored):
    assert encode_number(value).hex() == stored
    decoded = decode_number(bytes.fromhex(stored))
    assert (decoded, type(decoded)) == (value, type(value))


@given(st.floats(-1.7e38, 1.7e38))
def test_encoding_keeps_32_bits(value):
    assert decode_number(encode_number(value)) == pytest.approx(value, rel=2**-32, abs=2**-128)


@pytest.mark.parametrize("value", [1.8e38, -(10**400), math.inf, math.nan], ids=range(4))
def test_numbers_out_of_range(value):
    with pytest.raises(InputError, match="too big"):
        encode_number(value)
