"""Each routine's time by the chain of calls that led to it, as a flame graph shows it."""

from collections.abc import Callable

from zxbench.observe.profile.results import CallTree
from zxbench.observe.profile.stack import Account, CallStack

_DEEPEST = 64
"""The time of deeper calls goes to their caller at this depth."""


class _Node:
    def __init__(self, caller: "_Node | None") -> None:
        self.caller, self.own = caller or self, 0
        self.depth: int = caller.depth + 1 if caller else 0
        self.callees: dict[int, _Node] = {}

    def callee(self, routine: int) -> "_Node":
        if self.depth == _DEEPEST:
            return self
        if routine not in self.callees:
            self.callees[routine] = _Node(self)
        return self.callees[routine]

    def finished(self, own_name: str, name: Callable[[int], str]) -> CallTree:
        callees = (node.finished(name(routine), name) for routine, node in self.callees.items())
        ran = sorted((one for one in callees if one.tstates), key=lambda one: -one.tstates)
        return CallTree(own_name, self.own + sum(one.tstates for one in ran), tuple(ran))


class TreeCallStack(CallStack):
    """A routine that is jumped to stands beside the one that jumped, under the same caller."""

    def __init__(self) -> None:
        super().__init__()
        self._nodes, self._since = [_Node(None)], 0

    def call_tree(self, name: Callable[[int], str]) -> CallTree | None:
        return self._nodes[0].finished("all", name)

    def _open(self, site: int, routine: int, slot: int, now: int) -> Account:
        self._charge(now)
        running, is_jump = self._nodes[-1], slot == self._frames[-1][1]
        self._nodes.append((running.caller if is_jump else running).callee(routine))
        return super()._open(site, routine, slot, now)

    def _close(self, height: int, now: int) -> None:
        self._charge(now)
        del self._nodes[height:]
        super()._close(height, now)

    def _charge(self, now: int) -> None:
        self._nodes[-1].own += now - self._since
        self._since = now
