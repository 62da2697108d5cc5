"""Times many turns of a waiting loop at once, so that the run need not stop twice in each."""

from collections.abc import Collection
from typing import NamedTuple

from zxbench.machine.engine import MEMORY_SIZE, Engine
from zxbench.observe.frames.idle import Stay


class Turns(NamedTuple):
    """A turn runs from one entry to an idle routine to the next."""

    number: int
    tstates: int
    idle_tstates: int


def run_equal_turns(
    engine: Engine, stay: Stay, labels: Collection[int], until: int
) -> Turns | None:
    """From the start of `stay`, run for as long as each turn takes the same path as the first.

    Contention may still give each its own time. `labels` has the address of every idle routine.
    """
    start, entry, now = engine.save(), engine.position, engine.now
    positions, times = engine.trace(until, frozenset())
    engine.restore(start)
    if entry not in positions:
        return None
    steps = positions.index(entry) + 1
    path = positions[:steps]
    visited = [divmod(position, MEMORY_SIZE) for position in path[:-1]]
    exits = [step for step, (sp, pc) in enumerate(visited) if stay.ends_at(pc, sp)]
    if not exits or any(pc in labels for _, pc in visited):
        return None
    end = 0
    while positions[end : end + steps] == path:
        end += steps
    end -= steps  # The last of them may lead into a stay that returns to another caller.
    if end <= 0:
        return None
    returns, entries = times[exits[0] : end : steps], times[steps - 1 : end : steps]
    engine.run(now + entries[-1], frozenset())
    return Turns(len(entries), entries[-1], sum(returns) - sum(entries[:-1]))
