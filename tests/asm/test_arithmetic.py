"""Each routine against Python, and the cost that is written beside it.

A cost is the routine's own bytes, and min/mean/max T-states over OPERANDS.
"""

import random
import re
from itertools import product
from pathlib import Path

import pytest

from zxbench import Program, assemble

ARITHMETIC = Path(__file__).parents[2] / "asm" / "arithmetic"
EDGES = [0, 1, 2, 3, 127, 128, 255, 256, 257, 32767, 32768, 32769, 65534, 65535]


def operands(second_bits, count=1500):
    """All pairs of edge values, then random ones whose width in bits is uniform."""
    uniform = random.Random(1).random

    def draw(bits):
        return int(uniform() * 2 ** (1 + int(uniform() * bits)))

    edges = [(a, b) for a, b in product(EDGES, EDGES) if b < 2**second_bits]
    return edges + [(draw(16), draw(second_bits)) for _ in range(count)]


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
    ("file", "routine", "second", "preserves", "is_right"), ROUTINES, ids=[r[1] for r in ROUTINES]
)
def test_results_and_stated_cost(file, routine, second, preserves, is_right):
    source = ARITHMETIC / f"{file}.asm"
    program = Program(assemble(source, default_origin=0x8000), writable=[])
    counts = []
    for a, b in operands(8 if second == "a" else 16):
        # Interrupts are off so that a long run counts the routine alone.
        result = program.call(routine, preserves=preserves, iff=0, hl=a, **{second: b})
        assert is_right(result, a, b), (a, b, result)
        counts.append(result.tstates)

    stated = {name: cost for cost, name in re.findall(r"; Cost: +(.*)\n(\w+):", source.read_text())}
    start = program.address(routine)
    later = [program.address(name) for name in stated if program.address(name) > start]
    size = min(later, default=program.image.end) - start
    mean = round(sum(counts) / len(counts))
    assert stated[routine] == f"{size} bytes, {min(counts)}/{mean}/{max(counts)} T"
