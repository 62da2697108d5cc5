"""The model of the `fast` solver: triples list their values, and other tiles work backward.

It finds the same answers as the Z80 and the BASIC, in the same order: see asm/solvers/fast.md.
"""

from compte.fast._search import Searcher
from compte.model import Option, Search, Settings, settle, switch
from compte.rules import Game

OPTIONS: tuple[Option, ...] = (
    switch("reach", "never ask a set for more than it can make"),
    switch("runs", "a run of + and -, or of * and /, comes off as one part"),
    switch("twins", "equal tiles are taken in one order"),
    switch("ones", "no * or / by 1"),
    switch("paired", "four tiles keep their list of what two pairs make"),
)


def search(game: Game, settings: Settings | None = None) -> Search:
    """Run to the end. An operation is one window that is asked of a rest."""
    rules = {name for name, value in settle(OPTIONS, settings).items() if value == "on"}
    return Searcher(game, rules).search()
