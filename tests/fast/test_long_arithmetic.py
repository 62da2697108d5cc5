"""Each 24-bit routine against Python, and the cost that is written beside it.

A cost is the routine's own bytes, and min/mean/max T-states over its operands.
"""

import random
import re
from itertools import product
from pathlib import Path

import pytest

from zxbench import Program, assemble

ARITHMETIC = Path(__file__).parents[2] / "asm" / "arithmetic"
FILES = [ARITHMETIC / f"{name}.asm" for name in ("divide", "divide_long", "multiply_long")]
EDGES = [0, 1, 2, 15, 16, 127, 128, 255, 256, 32767, 32768, 65535, 65536, 2**23, 2**24 - 1]


def operands(first_bits, second_bits, count=1000):
    """All pairs of edge values, then random ones whose width in bits is uniform."""
    uniform = random.Random(1).random

    def draw(bits):
        return int(uniform() * 2 ** (1 + int(uniform() * bits)))

    edges = [(a, b) for a, b in product(EDGES, EDGES) if a < 2**first_bits and b < 2**second_bits]
    return edges + [(draw(first_bits), draw(second_bits)) for _ in range(count)]


def long(number):
    return {"c": number >> 16, "de": number & 0xFFFF}


def products(call, first_bits, second_bits, second):
    for a, b in operands(first_bits, second_bits):
        result = call(**long(a), **{second: b})
        assert result.carry == (a * b >= 2**24), (a, b)
        assert result.carry or result.a << 16 | result.hl == a * b, (a, b)


def long_quotients(call, second_bits, second, remainder):
    for a, b in operands(24, second_bits):
        if b:
            result = call(**long(a), **{second: b})
            assert (result.c << 16 | result.de, getattr(result, remainder)) == divmod(a, b), (a, b)


def step_quotients(call):
    for a, b in operands(15, 7):
        if a >> 8 < b:
            result = call(a=a >> 8, e=a & 255, l=b, preserves="bc d l")
            assert (result.e, result.a) == divmod(a, b), (a, b)


def byte_quotients(call):
    for a, b in operands(8, 7):
        if b:
            result = call(a=a, l=b, preserves="c e l")
            assert (result.d, result.a) == divmod(a, b), (a, b)


CHECKS = {
    "multiply_long": lambda call: products(call, 24, 16, "hl"),
    "multiply_long_byte": lambda call: products(call, 24, 8, "b"),
    "multiply_word_byte": lambda call: products(call, 16, 8, "l"),
    "divide_long": lambda call: long_quotients(call, 15, "hl", "hl"),
    "divide_long_byte": lambda call: long_quotients(call, 7, "l", "a"),
    "divide_step": step_quotients,
    "divide_bytes": byte_quotients,
}


@pytest.mark.parametrize("routine", CHECKS)
def test_results_and_stated_cost(routine, tmp_path):
    source = tmp_path / "long.asm"
    source.write_text("\n".join(file.read_text() for file in FILES))
    program = Program(assemble(source, default_origin=0x8000), writable=[])
    counts = []

    def call(**registers):
        result = program.call(routine, iff=0, **registers)
        counts.append(result.tstates)
        return result

    CHECKS[routine](call)

    stated = {name: cost for cost, name in re.findall(r"; Cost: +(.*)\n(\w+):", source.read_text())}
    start = program.address(routine)
    later = [program.address(name) for name in stated if program.address(name) > start]
    size = min(later, default=program.image.end) - start
    mean = round(sum(counts) / len(counts))
    assert stated[routine] == f"{size} bytes, {min(counts)}/{mean}/{max(counts)} T"
