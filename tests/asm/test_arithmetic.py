"""Each 16-bit routine against Python, and the cost that is written beside it."""

import pytest

EDGES = [0, 1, 2, 3, 127, 128, 255, 256, 257, 32767, 32768, 32769, 65534, 65535]


def product_is_right(result, a, b):
    return result.carry if a * b > 0xFFFF else (result.carry, result.hl) == (0, a * b)


def quotient_is_right(result, a, b):
    return result.carry if b == 0 else (result.carry, result.bc, result.hl) == (0, *divmod(a, b))


# File, routine, the register of its second operand, what it preserves, its judge.
ROUTINES = [
    ("multiply", "multiply", "de", "bc ix", product_is_right),
    ("multiply", "multiply_byte", "a", "bc ix", product_is_right),
    ("multiply_repeated", "multiply_repeated", "a", "bc ix", product_is_right),
    ("divide", "divide", "de", "ix", quotient_is_right),
    ("divide_repeated", "divide_repeated", "de", "de ix", quotient_is_right),
]


@pytest.mark.parametrize(
    ("file", "name", "second", "preserves", "is_right"), ROUTINES, ids=[r[1] for r in ROUTINES]
)
def test_results_and_stated_cost(routine, pairs, file, name, second, preserves, is_right):
    call = routine(name, [file])
    for a, b in pairs(EDGES, 16, 8 if second == "a" else 16, count=1500):
        result = call(preserves=preserves, hl=a, **{second: b})
        assert is_right(result, a, b), (a, b, result)
    call.assert_stated_cost()
