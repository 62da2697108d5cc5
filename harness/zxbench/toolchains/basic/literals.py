"""The value that the ROM gives to typed digits, with every one of its rounding errors.

Programs can tell the difference: on a Spectrum, 0.5 is less than 1/2.
"""

from typing import NamedTuple

from zxbench.toolchains.basic.numbers import (
    EXPONENT_BIAS,
    MANTISSA_BITS,
    MAX_SMALL_INTEGER,
    encode_number,
    pack_float,
)
from zxbench.toolchains.basic.refusal import LineError

_TOO_BIG = "number too big: the ROM takes up to 1.7E38, with an exponent from -63"
_MAX_TYPED_EXPONENT = 127


class _Float(NamedTuple):
    """mantissa * 2 ** (exponent - 32), where the mantissa has exactly 32 bits."""

    exponent: int
    mantissa: int


_Number = int | _Float  # An int stands for the short form.


def decimal_literal(whole: str, fraction: str, exponent: str, *, negative_exponent: bool) -> bytes:
    """The hidden number for the digits before the point, after it, and after the E."""
    value = _whole_number(whole)
    place: _Number = 1
    for digit in fraction:
        place = _divide(place, 10)
        value = _add(value, _multiply(int(digit), place))
    value = _scale(value, _whole_number(exponent), down=negative_exponent)
    if isinstance(value, int):
        return encode_number(value)
    return pack_float(value.mantissa, value.exponent)


def binary_literal(digits: str) -> bytes:
    value = int(digits or "0", 2)
    if value > MAX_SMALL_INTEGER:
        raise LineError("number too big: BIN takes up to 16 bits")
    return encode_number(value)


def _whole_number(digits: str) -> _Number:
    value: _Number = 0
    for digit in digits:
        value = _add(int(digit), _multiply(value, 10))
    return value


def _scale(value: _Number, exponent: _Number, *, down: bool) -> _Number:
    if not isinstance(exponent, int) or exponent > _MAX_TYPED_EXPONENT:
        raise LineError(_TOO_BIG)
    power: _Number = 10
    while exponent:
        if exponent & 1:
            value = _divide(value, power) if down else _multiply(value, power)
        exponent >>= 1
        if exponent:
            power = _multiply(power, power)
    return value


def _add(a: _Number, b: _Number) -> _Number:
    if isinstance(a, int) and isinstance(b, int) and a + b <= MAX_SMALL_INTEGER:
        return a + b
    if a == 0 or b == 0:
        return a or b
    small, large = sorted((_as_float(a), _as_float(b)))
    total = large.mantissa + _shift_rounding(small.mantissa, large.exponent - small.exponent)
    return _normalise(total, large.exponent)


def _multiply(a: _Number, b: _Number) -> _Number:
    if isinstance(a, int) and isinstance(b, int) and a * b <= MAX_SMALL_INTEGER:
        return a * b
    if a == 0 or b == 0:
        return 0
    x, y = _as_float(a), _as_float(b)
    return _normalise(x.mantissa * y.mantissa, x.exponent + y.exponent - MANTISSA_BITS)


def _divide(a: _Number, b: _Number) -> _Number:
    if a == 0:
        return 0
    x, y = _as_float(a), _as_float(b)
    # The ROM loses the quotient's 34th bit, so a quotient of mantissas below 1 is never rounded up.
    return _normalise((x.mantissa << MANTISSA_BITS) // y.mantissa, x.exponent - y.exponent)


def _as_float(number: _Number) -> _Float:
    if isinstance(number, _Float):
        return number
    return _Float(number.bit_length(), number << (MANTISSA_BITS - number.bit_length()))


def _normalise(mantissa: int, exponent: int) -> _Number:
    excess = mantissa.bit_length() - MANTISSA_BITS
    mantissa, exponent = _shift_rounding(mantissa, excess), exponent + excess
    if exponent < -EXPONENT_BIAS:
        return 0
    if exponent == -EXPONENT_BIAS:  # Just too small: the ROM gives its smallest number.
        return _Float(exponent + 1, 1 << (MANTISSA_BITS - 1))
    if mantissa >> MANTISSA_BITS:
        mantissa, exponent = mantissa >> 1, exponent + 1
    if exponent >= EXPONENT_BIAS:
        raise LineError(_TOO_BIG)
    return _Float(exponent, mantissa)


def _shift_rounding(value: int, places: int) -> int:
    return (value + (1 << places >> 1)) >> places
