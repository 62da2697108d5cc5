"""Each 24-bit routine against Python, and the cost that is written beside it."""

from functools import partial

import pytest

EDGES = [0, 1, 2, 15, 16, 127, 128, 255, 256, 32767, 32768, 65535, 65536, 2**23, 2**24 - 1]


def long(number):
    return {"c": number >> 16, "de": number & 0xFFFF}


def products(call, operands, first_bits, second_bits, second):
    for a, b in operands(first_bits, second_bits):
        result = call(**long(a), **{second: b})
        assert result.carry == (a * b >= 2**24), (a, b)
        assert result.carry or result.a << 16 | result.hl == a * b, (a, b)


def long_quotients(call, operands, second_bits, second, remainder):
    for a, b in operands(24, second_bits):
        if b:
            result = call(**long(a), **{second: b})
            assert (result.c << 16 | result.de, getattr(result, remainder)) == divmod(a, b), (a, b)


def step_quotients(call, operands):
    for a, b in operands(15, 7):
        if a >> 8 < b:
            result = call(a=a >> 8, e=a & 255, l=b, preserves="bc d l")
            assert (result.e, result.a) == divmod(a, b), (a, b)


def byte_quotients(call, operands):
    for a, b in operands(8, 7):
        if b:
            result = call(a=a, l=b, preserves="c e l")
            assert (result.d, result.a) == divmod(a, b), (a, b)


CHECKS = {
    "multiply_long": lambda call, operands: products(call, operands, 24, 16, "hl"),
    "multiply_long_byte": lambda call, operands: products(call, operands, 24, 8, "b"),
    "multiply_word_byte": lambda call, operands: products(call, operands, 16, 8, "l"),
    "divide_long": lambda call, operands: long_quotients(call, operands, 15, "hl", "hl"),
    "divide_long_byte": lambda call, operands: long_quotients(call, operands, 7, "l", "a"),
    "divide_step": step_quotients,
    "divide_bytes": byte_quotients,
}


@pytest.mark.parametrize("name", CHECKS)
def test_results_and_stated_cost(routine, pairs, name):
    call = routine(name, ["divide", "divide_long", "multiply_long"])
    CHECKS[name](call, partial(pairs, EDGES, count=1000))
    call.assert_stated_cost()
