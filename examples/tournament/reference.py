"""Round-robin tournaments in Python, to judge the Z80 by.

A round is a row of seats, paired in order: (1, 4, 2, 3) is 1-4 and 2-3.
"""

from collections.abc import Iterator, Sequence

Round = tuple[int, ...]
Pairing = frozenset[frozenset[int]]
"""Who meets whom, whatever the order of the matches and their sides."""


def berger(players: int) -> list[Round]:
    """The Berger table. For an odd count, whoever meets player `players + 1` rests."""
    last = players + players % 2
    seats = [player for low in range(1, last // 2 + 1) for player in (low, last + 1 - low)]
    table = []
    for _ in range(last - 1):
        table.append(tuple(seats))
        seats = [p if p == last else (p + last // 2 - 1) % (last - 1) + 1 for p in seats]
        seats[:2] = seats[1], seats[0]
    return table


def matches(seats: Round) -> list[tuple[int, int]]:
    return list(zip(seats[::2], seats[1::2], strict=True))


def pairing(seats: Round) -> Pairing:
    return frozenset(map(frozenset, matches(seats)))


def every_round(players: Sequence[int]) -> Iterator[Round]:
    """Each distinct round once: the first player meets each of the others in turn."""
    if not players:
        yield ()
    for opponent in players[1:]:
        for rest in every_round([player for player in players[1:] if player != opponent]):
            yield (players[0], opponent, *rest)
