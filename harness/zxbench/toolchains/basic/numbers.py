"""The ROM's five-byte numbers."""

import math

from zxbench.errors import InputError

NUMBER_BYTES = 5
MAX_SMALL_INTEGER = 0xFFFF
MANTISSA_BITS = 32
EXPONENT_BIAS = 128
_SIGN_BIT = 1 << (MANTISSA_BITS - 1)  # It takes the place of the mantissa's leading 1.


def encode_number(value: int | float) -> bytes:
    """The nearest five-byte number: the short form for whole numbers up to 65535 in size."""
    if not abs(value) < 2**127 - 2**94:
        raise InputError("the number is too big for a Spectrum, which stops at 1.7E38")
    if value == int(value) and abs(value) <= MAX_SMALL_INTEGER:
        sign = 0xFF if value < 0 else 0
        return bytes([0, sign, *(int(value) & 0xFFFF).to_bytes(2, "little"), 0])
    fraction, exponent = math.frexp(abs(value))
    mantissa = round(math.ldexp(fraction, MANTISSA_BITS))
    if mantissa >> MANTISSA_BITS:
        mantissa, exponent = mantissa >> 1, exponent + 1
    if exponent <= -EXPONENT_BIAS:
        return bytes(NUMBER_BYTES)
    return pack_float(mantissa, exponent, negative=value < 0)


def decode_number(five_bytes: bytes) -> int | float:
    """The exact value: an int if it is whole, whichever form holds it."""
    if len(five_bytes) != NUMBER_BYTES:
        raise InputError(f"a Spectrum number has {NUMBER_BYTES} bytes, not {len(five_bytes)}")
    if five_bytes[0] == 0:
        return int.from_bytes(five_bytes[2:4], "little") - (0x10000 if five_bytes[1] else 0)
    stored = int.from_bytes(five_bytes[1:], "big")
    size = math.ldexp(stored | _SIGN_BIT, five_bytes[0] - EXPONENT_BIAS - MANTISSA_BITS)
    value = -size if stored & _SIGN_BIT else size
    return int(value) if value.is_integer() else value


def pack_float(mantissa: int, exponent: int, *, negative: bool = False) -> bytes:
    """The long form of mantissa * 2 ** (exponent - 32), for a mantissa of exactly 32 bits."""
    stored = mantissa if negative else mantissa ^ _SIGN_BIT
    return bytes([exponent + EXPONENT_BIAS]) + stored.to_bytes(4, "big")
