"""How the bench plays and judges the two programs."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from reference import Round, berger, every_round, pairing

from zxbench import Image, InputError, Option, Program, Verdict, Workload

RULES = ("lower_first", "in_order", "no_gap")


class Tournament(Workload[int, list[Round]]):
    """A case is the count of players."""

    def parse_case(self, text: str) -> int:
        space = self.space()
        if not text.isdecimal() or int(text) not in space:
            raise InputError(f"{text!r} players: use {space[0]}, {space[1]} ... {space[-1]}")
        return int(text)


class Berger(Tournament):
    source = "berger.asm"

    def space(self) -> Sequence[int]:
        return range(2, 33)

    def play(self, program: Program, case: int) -> list[Round]:
        program.poke("players", case)
        schedule = program.call("berger").bc
        seats = case + case % 2
        return [tuple(program.read(schedule + n * seats, seats)) for n in range(seats - 1)]

    def judge(self, case: int, answer: list[Round]) -> Verdict:
        for number, (made, right) in enumerate(zip_longest(answer, berger(case)), 1):
            if made != right:
                return Verdict(fault=f"round {number} is {made}, not {right}")
        return Verdict()


class Rounds(Tournament):
    """To miss a round is a fault. To list one again is a loss."""

    source = "rounds.asm"
    options = tuple(Option(rule, {"off": 0, "on": 1}, "on", symbol=rule.upper()) for rule in RULES)
    unit = "calls"

    def fixed_cases(self) -> Sequence[int]:
        return (4, 6, 8)

    def space(self) -> Sequence[int]:
        return range(2, 13, 2)

    def play(self, program: Program, case: int) -> list[Round]:
        listed: list[Round] = []

        def note_round(_: object) -> None:
            listed.append(tuple(program.read("seats", case)))

        program.call("rounds", a=case, watch=("found", note_round))
        return listed

    def judge(self, case: int, answer: list[Round]) -> Verdict:
        listed = set(map(pairing, answer))
        right = set(map(pairing, every_round(range(1, case + 1))))
        if listed != right:
            return Verdict(fault=f"{len(right - listed)} missing, {len(listed - right)} illegal")
        return Verdict(loss=len(answer) - len(right))

    def counters(self, image: Image) -> Mapping[str, Sequence[int]]:
        return {"calls": [image.address("seat_next")], "rounds": [image.address("found")]}
