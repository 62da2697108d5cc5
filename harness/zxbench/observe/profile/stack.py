"""The routines that are running, and the time that each has had. Routines are numbers here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping

from zxbench.formats.image import SourceLine
from zxbench.observe.profile.results import Call, CallTree, Routine

_NEAR = 64
"""A stack pointer further than this above a return address is taken to be in another stack."""
_NOWHERE = 1 << 24


class Account:
    __slots__ = ("calls", "edges", "heights", "inclusive", "jumps", "own", "routine")

    def __init__(self, routine: int) -> None:
        self.routine = routine
        self.own = self.inclusive = self.calls = self.jumps = 0
        self.heights: list[int] = []
        """Where in the stack it is running."""
        self.edges: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0])
        """For each site and callee, the count and the T-states."""


class CallStack:
    """A routine that is jumped to shares the slot, or return address, of the one that jumped."""

    def __init__(self) -> None:
        self._accounts: dict[int, Account] = {}
        self._outside = Account(_NOWHERE)
        self._frames = [(self._outside, _NOWHERE, 0, [0, 0])]
        """Each has the account, the slot, the time of entry and the edge that led to it."""

    @property
    def running(self) -> int:
        return self._frames[-1][0].routine

    def start(self, routine: int, now: int) -> None:
        """The bench starts a routine, which no move of the stack pointer can end."""
        self.finish(now)
        self.call(0, routine, _NOWHERE - 1, now)

    def finish(self, now: int) -> None:
        self._close(1, now)

    def jump_out(self, now: int) -> None:
        """End all but the routine that the bench started."""
        self._close(2, now)

    def call(self, site: int, routine: int, slot: int, now: int) -> None:
        self._open(site, routine, slot, now).calls += 1

    def jump(self, site: int, routine: int, now: int, *, is_entry: bool = True) -> None:
        """A jump back to a routine that led here with no call between resumes that routine."""
        frames, account = self._frames, self._accounts.get(routine)
        slot = frames[-1][1]
        if account and account.heights and frames[account.heights[-1] - 1][1] == slot:
            self._close(account.heights[-1], now)
        else:
            account = self._open(site, routine, slot, now)
        account.jumps += is_entry

    def unwind(self, sp: int, now: int) -> bool:
        """End the routines whose return addresses the stack has given up; True if any."""
        frames = self._frames
        height = kept = len(frames)
        while (slot := frames[height - 1][1]) < sp:
            height -= 1
            if sp - slot <= _NEAR:
                kept = height
        if kept == len(frames):
            return False
        self._close(kept, now)
        return True

    def routines(
        self,
        name: Callable[[int], str],
        source: Callable[[int], SourceLine | None],
        own_by_line: Mapping[int, Mapping[SourceLine | None, int]],
        bank: Callable[[int], int | None] = lambda _routine: None,
    ) -> dict[str, Routine]:
        """The finished accounts, the slowest first. `source` places routines and sites."""
        # One that was entered just as the run ended has had no time.
        ran = {routine: one for routine, one in self._accounts.items() if one.inclusive}
        return {
            name(routine): Routine(
                name(routine),
                source(routine),
                account.own,
                account.inclusive,
                account.calls,
                account.jumps,
                _whole(own_by_line.get(routine, {}), account.own, source(routine)),
                _callees(account, ran, name, source),
                bank(routine),
            )
            for routine, account in sorted(ran.items(), key=lambda pair: -pair[1].own)
        }

    def call_tree(self, name: Callable[[int], str]) -> CallTree | None:
        """None, since to keep one slows every call. A `TreeCallStack` does."""
        return None

    def _open(self, site: int, routine: int, slot: int, now: int) -> Account:
        account = self._accounts.get(routine)
        if account is None:
            account = self._accounts[routine] = Account(routine)
        edge = self._frames[-1][0].edges[site, routine]
        edge[0] += 1
        self._frames.append((account, slot, now, edge))
        account.heights.append(len(self._frames))
        return account

    def _close(self, height: int, now: int) -> None:
        frames = self._frames
        while len(frames) > height:
            account, _, since, edge = frames.pop()
            spent = now - since
            account.own += spent
            frames[-1][0].own -= spent
            account.heights.pop()
            if not account.heights:
                account.inclusive += spent
                edge[1] += spent


def _whole(
    by_line: Mapping[SourceLine | None, int], own: int, source: SourceLine | None
) -> dict[SourceLine | None, int]:
    """The time in code that has no line of its own goes to the routine's first line."""
    whole = dict(by_line)
    if (rest := own - sum(whole.values())) > 0 or not whole:
        whole[source] = whole.get(source, 0) + rest
    return whole


def _callees(
    account: Account,
    ran: Container[int],
    name: Callable[[int], str],
    source: Callable[[int], SourceLine | None],
) -> tuple[Call, ...]:
    counts: Counter[tuple[SourceLine | None, str]] = Counter()
    tstates = counts.copy()
    for (site, callee), (count, spent) in account.edges.items():
        if callee in ran:
            key = source(site), name(callee)
            counts[key] += count
            tstates[key] += spent
    return tuple(Call(*key, counts[key], spent) for key, spent in tstates.most_common())
