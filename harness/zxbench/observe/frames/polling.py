"""Times many iterations of a polling loop at once, so that the run need not stop twice in each."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from zxbench.machine.engine import Engine
from zxbench.observe.frames.idle import Visit


class Polls(NamedTuple):
    """Each poll runs from one entry to an idle routine to the next."""

    number: int
    tstates: int
    idle_tstates: int


def run_equal_polls(
    engine: Engine, visit: Visit, labels: Collection[int], until: int
) -> Polls | None:
    """From the start of `visit`, run for as long as each poll takes the same path as the first.

    Contention may still give each its own time. `labels` has the address of every idle routine.
    """
    start = engine.save()
    pcs, sps, times = (np.array(column, np.int64) for column in engine.trace(until, frozenset()))
    engine.restore(start)
    positions = pcs | sps << 16
    entries = np.flatnonzero(positions == positions[0])
    if len(entries) < 2:
        return None
    length = int(entries[1])
    path = list(zip(pcs[1:length].tolist(), sps[1:length].tolist(), strict=True))
    exits = [step for step, position in enumerate(path, 1) if visit.ends_at(*position)]
    if not exits or any(pc in labels for pc, _ in path):
        return None
    repeated = int(np.argmin(np.append(positions[length:] == positions[:-length], False)))
    # The last whole poll is left out, since it may lead into a visit from another caller.
    number = (repeated - 1) // length
    if number <= 0:
        return None
    end = number * length
    idle_tstates = (times[exits[0] : end : length] - times[:end:length]).sum()
    engine.run(int(times[end] - times[0]) + engine.now, frozenset())
    return Polls(number, int(times[end] - times[0]), int(idle_tstates))
