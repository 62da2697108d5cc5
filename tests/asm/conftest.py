"""A routine's cost is its own bytes, and min/mean/max T-states over its test's operands."""

import random
import re
from itertools import product
from pathlib import Path

import pytest

from zxbench import Program, assemble_text

ARITHMETIC = Path(__file__).parents[2] / "asm" / "arithmetic"


class Routine:
    """Calls one routine, with interrupts off and no memory to write, and keeps its counts."""

    def __init__(self, name, files):
        self.name, self.counts = name, []
        self.source = "\n".join((ARITHMETIC / f"{file}.asm").read_text() for file in files)
        self.program = Program(assemble_text(self.source), writable=[])

    def __call__(self, **registers):
        result = self.program.call(self.name, iff=0, **registers)
        self.counts.append(result.tstates)
        return result

    def assert_stated_cost(self):
        stated = {name: cost for cost, name in re.findall(r"; Cost: +(.*)\n(\w+):", self.source)}
        start = self.program.address(self.name)
        later = [at for at in map(self.program.address, stated) if at > start]
        size = min(later, default=self.program.image.end) - start
        low, mean, high = min(self.counts), sum(self.counts) / len(self.counts), max(self.counts)
        assert stated[self.name] == f"{size} bytes, {low}/{round(mean)}/{high} T"


@pytest.fixture
def routine():
    return Routine


@pytest.fixture
def pairs():
    def pairs(edges, first_bits, second_bits, count):
        """All pairs of edge values that fit, then random ones whose width in bits is uniform."""
        uniform = random.Random(1).random

        def draw(bits):
            return int(uniform() * 2 ** (1 + int(uniform() * bits)))

        fit = [(a, b) for a, b in product(edges, edges) if a < 2**first_bits and b < 2**second_bits]
        return fit + [(draw(first_bits), draw(second_bits)) for _ in range(count)]

    return pairs
