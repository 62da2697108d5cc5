"""The best answer so far, and the window that it leaves. The Z80's twin is best.asm."""

from compte.fast._publish import publish
from compte.fast._sets import Sets
from compte.fast._undo import Links, Window
from compte.rules import Answer, Game

FIRST_GAP = 1024
"""More than any tile's gap."""


class ExactError(Exception):
    """The target is reached, so the search is over."""


class Best:
    def __init__(self, game: Game, sets: Sets) -> None:
        self.game, self.sets = game, sets
        self.improvements: list[Answer] = []
        self.links: Links = ()
        """Those of the best answer."""
        self._set_gap(FIRST_GAP)

    def found(self, maker: int, value: int, links: Links) -> None:
        """Play a value forward through the links, and keep it if the result is legal and nearer."""
        result: int | None = value
        for link in links:
            result = result and link.operation.apply(result, link.operand)
        if not result or self.game.gap(result) >= self.gap:
            return
        self.improvements.append(publish(self.sets, maker, value, links))
        self.links = links
        if result == self.game.target:
            raise ExactError
        self._set_gap(self.game.gap(result))

    def _set_gap(self, gap: int) -> None:
        self.gap = gap
        low = max(1, self.game.target - gap + 1)
        self.window = Window(low, self.game.target + gap - 1 - low)
