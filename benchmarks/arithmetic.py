"""Min, mean and max T-states of the multiplications and divisions."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from zxbench import Program, assemble_text
from zxbench.report.terminal import print_table

FOLDER = Path(__file__).parents[1] / "asm" / "arithmetic"
FILES = ("multiply", "divide", "multiply_long", "divide_long")
CALLS = 20_000


def long(number: int) -> dict[str, int]:
    return {"c": number >> 16, "de": number & 0xFFFF}


# The bits of each operand, and the registers that they go in.
ROUTINES: dict[str, tuple[int, int, Callable[[int, int], dict[str, int]]]] = {
    "multiply": (16, 16, lambda a, b: {"hl": a, "de": b}),
    "multiply_word_byte": (16, 8, lambda a, b: {**long(a), "l": b}),
    "multiply_long_byte": (24, 8, lambda a, b: {**long(a), "b": b}),
    "divide": (16, 16, lambda a, b: {"hl": a, "de": b}),
    "divide_long_byte": (24, 7, lambda a, b: {**long(a), "l": b}),
    "divide_long": (24, 15, lambda a, b: {**long(a), "hl": b}),
}


def uniform_value(draw: random.Random, bits: int) -> int:
    return draw.randrange(1, 2**bits)


def uniform_width(draw: random.Random, bits: int) -> int:
    return uniform_value(draw, draw.randint(1, bits))


def rows() -> Iterator[list[str]]:
    source = "\n".join(f'include "{file}.asm"' for file in FILES)
    program = Program(assemble_text(source, include_dirs=[FOLDER]))
    for routine, (first, second, registers) in ROUTINES.items():
        cells = [routine, f"{first}, {second}"]
        for operand in (uniform_value, uniform_width):
            draw = random.Random(0)
            inputs = (registers(operand(draw, first), operand(draw, second)) for _ in range(CALLS))
            timing = program.time(routine, inputs)
            cells.append(f"{timing.min} / {timing.mean:.0f} / {timing.max}")
        yield cells


if __name__ == "__main__":
    print_table(["Routine", "Bits", "Uniform values", "Uniform widths"], rows(), align="<")
