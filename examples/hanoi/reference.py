"""The Towers of Hanoi in Python, to judge the Z80 by.

A position names each disc's peg, smallest first: in "CAA" the smallest disc has gone to peg C.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

PEGS = "ABC"


class Move(NamedTuple):
    disc: int
    start: str
    end: str

    def __str__(self) -> str:
        return f"{self.disc}{self.start}{self.end}"


def tower(discs: int, start: str = "A", end: str = "C", spare: str = "B") -> Iterator[Move]:
    if discs:
        yield from tower(discs - 1, start, spare, end)
        yield Move(discs, start, end)
        yield from tower(discs - 1, spare, end, start)


def legal_moves(position: str) -> dict[Move, str]:
    """Each move that can be made, with the position after it."""
    moves = {}
    for start, end in permutations(PEGS, 2):
        smaller, peg, larger = position.partition(start)
        if peg and end not in smaller:
            moves[Move(len(smaller) + 1, start, end)] = smaller + end + larger
    return moves


def fault(position: str, moves: Sequence[Move]) -> str | None:
    """Why these moves do not bring every disc to peg C."""
    for number, move in enumerate(moves, 1):
        allowed = legal_moves(position)
        if move not in allowed:
            return f"move {number}, {move}, cannot be made from {position}"
        position = allowed[move]
    return None if set(position) == {"C"} else f"the moves end at {position}"


@cache
def distances(discs: int) -> dict[str, int]:
    """The fewest moves to peg C from every position, by breadth-first search."""
    found = {"C" * discs: 0}
    queue = deque(found)
    while queue:
        position = queue.popleft()
        for neighbour in legal_moves(position).values():
            if neighbour not in found:
                found[neighbour] = found[position] + 1
                queue.append(neighbour)
    return found
