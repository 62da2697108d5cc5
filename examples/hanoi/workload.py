"""How the bench plays and judges the two programs."""

from collections.abc import Mapping, Sequence
from itertools import product, zip_longest
from typing import Any

from reference import PEGS, Move, distances, fault, tower

from zxbench import Image, InputError, Option, Program, Registers, Verdict, Workload

PEG_NUMBERS = {"A": 1, "B": 2, "C": 3}
PEG_NAMES = {number: name for name, number in PEG_NUMBERS.items()}
METHODS = {"recursive0": 0, "recursive1": 1, "iterative": 2, "binary": 3}
MAX_DISCS = 16
MAX_SEARCHED_DISCS = 10
"""Breadth-first search visits all 3^n positions."""


def moves_made(program: Program, routine: str, **registers: Any) -> list[Move]:
    seen: list[Registers] = []
    program.call(routine, watch=("move", seen.append), **registers)
    return [Move(at.b, PEG_NAMES.get(at.d, "?"), PEG_NAMES.get(at.e, "?")) for at in seen]


class Tower(Workload[int, list[Move]]):
    """A case is the count of discs."""

    source = "hanoi.asm"
    options = (Option("method", METHODS, default="recursive0", symbol="METHOD"),)
    unit = "moves"

    def fixed_cases(self) -> Sequence[int]:
        return (1, 2, 3, 4, 9, MAX_DISCS)

    def play(self, program: Program, case: int) -> list[Move]:
        return moves_made(program, "hanoi", b=case)

    def judge(self, case: int, answer: list[Move]) -> Verdict:
        for number, (made, right) in enumerate(zip_longest(answer, tower(case)), 1):
            if made != right:
                return Verdict(fault=f"move {number} is {made}, not {right}")
        return Verdict()

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        entry = "tower" if "tower" in image.symbols else "hanoi"
        return {"moves": [image.address("move")], "calls": [image.address(entry)]}

    def parse_case(self, text: str) -> int:
        if not text.isdecimal() or not 1 <= int(text) <= MAX_DISCS:
            raise InputError(f"{text!r} is not a count of discs from 1 to {MAX_DISCS}")
        return int(text)


class AnyPosition(Workload[str, list[Move]]):
    """A case is a position. A legal answer that is longer than the shortest has a loss."""

    source = "position.asm"
    unit = "moves"

    def fixed_cases(self) -> Sequence[str]:
        return ("A", "C", "CCCCCC", "ACCCCC", "AAAAAA", "CCCCCB")

    def space(self) -> Sequence[str]:
        return ["".join(pegs) for pegs in product(PEGS, repeat=6)]

    def play(self, program: Program, case: str) -> list[Move]:
        program.write("pegs", [PEG_NUMBERS[peg] for peg in case])
        return moves_made(program, "gather", b=len(case), e=PEG_NUMBERS["C"])

    def judge(self, case: str, answer: list[Move]) -> Verdict:
        return Verdict(fault(case, answer), loss=len(answer) - distances(len(case))[case])

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        return {"moves": [image.address("move")]}

    def format_case(self, case: str) -> str:
        return case

    def parse_case(self, text: str) -> str:
        if not 1 <= len(text) <= MAX_SEARCHED_DISCS or set(text) - set(PEGS):
            raise InputError(f"{text!r} is not a position: 1 to {MAX_SEARCHED_DISCS} of A, B and C")
        return text
