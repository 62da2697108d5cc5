"""The model of the `fast` solver: small sets list their values, larger ones work backward.

It finds the same answers as the Z80 and the BASIC, in the same order: see docs/fast.md.
"""

from compte.fast._search import Searcher
from compte.model import Option, Search, Settings, settle, switch
from compte.rules import Game

OPTIONS: tuple[Option, ...] = (
    switch("reach", "never ask a set for more than it can make"),
    switch("runs", "one order for a run of + and -, or of * and /"),
    switch("twins", "equal tiles are taken in one order"),
    switch("ones", "no * or / by 1"),
    switch("paired", "list what two pairs make, to skip their splits (Z80 only)"),
)


def search(game: Game, settings: Settings | None = None) -> Search:
    """Run to the end. An operation is one window that is asked of a set."""
    rules = {name for name, value in settle(OPTIONS, settings).items() if value == "on"}
    return Searcher(game, rules).search()
