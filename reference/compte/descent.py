"""A model of the `descent` solver: the same operations in the same order as the Z80."""

from compte.model import Option, Search, Settings, settle
from compte.rules import Answer, Game, Step, combine

OPTIONS: tuple[Option, ...] = ()

_WAY_BACK = {"/": "*", "-": "+", "+": "-"}
"""The operations of a descent, in the order they are tried, each with its inverse."""


def search(game: Game, settings: Settings | None = None) -> Search:
    """Descend to zero from the target, or else from one above it, or else from one below."""
    settle(OPTIONS, settings)
    descent = _Descent()
    for value in (game.target, game.target + 1, game.target - 1):
        if value > 0 and descent.descend(value, game.tiles):
            return Search((Answer(value, tuple(descent.steps)),), descent.operations)
    return Search((), descent.operations)


class _Descent:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.operations = 0

    def descend(self, value: int, hand: tuple[int, ...]) -> bool:
        """True once zero is reached. The steps are then written from the deepest up."""
        if value in hand:
            return True
        return len(hand) > 1 and any(
            self.operate(value, tile, hand[:slot] + hand[slot + 1 :])
            for slot, tile in enumerate(hand)
            if hand.index(tile) == slot
        )

    def operate(self, value: int, tile: int, hand: tuple[int, ...]) -> bool:
        for operator, inverse in _WAY_BACK.items():
            if operator == "/" and tile == 1:
                continue
            self.operations += 1
            result = combine(value, operator, tile)
            if result is not None and self.descend(result, hand):
                self.steps.append(Step(max(result, tile), inverse, min(result, tile), value))
                return True
        return False
