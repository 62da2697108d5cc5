"""Times many iterations of a polling loop at once, so that the run need not stop twice in each.

A stretch of the loop is traced. Its times then repeat for as long as the ULA's delays do, so the
rest of the border or of the picture needs no trace.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from zxbench.formats.instructions import LONGEST_ENCODING
from zxbench.machine import opcodes
from zxbench.machine.engine import MEMORY_SIZE, Engine
from zxbench.machine.ula import delay_period
from zxbench.machine.z80_engine import instructions
from zxbench.observe.frames.idle import Visit, in_any_bank

_FIRST_REACH = 1_500
"""The T-states of the first trace. It is short, since real work may follow the polling."""


class Polls(NamedTuple):
    """Each poll runs from one entry to an idle routine to the next."""

    number: int
    tstates: int
    idle_tstates: int


class _Stretch(NamedTuple):
    """Polls that took one path. Contention may still give each its own time."""

    path: frozenset[int]
    entries: list[int]
    """When each began, and when the last ended."""
    exits: list[int]
    """When each left the idle routine."""

    def since(self, first: int) -> Polls:
        idle_tstates = sum(self.exits[first:]) - sum(self.entries[first:-1])
        return Polls(len(self.exits) - first, self.entries[-1] - self.entries[first], idle_tstates)


def run_equal_polls(
    engine: Engine, visit: Visit, labels: Collection[int], until: int
) -> Iterator[Polls]:
    """From the start of `visit`, run for as long as each poll takes the same path as the first.

    `labels` has the address of every idle routine.
    """
    reach, repeats = _FIRST_REACH, True
    while True:
        end = min(until, engine.now + reach)
        if stretch := _trace_polls(engine, visit, labels, end):
            engine.run(stretch.entries[-1], frozenset())
            yield stretch.since(0)
        elif reach > _FIRST_REACH or end == until:
            return
        reach *= 3
        cycles = _cycles(engine, stretch, until) if stretch and repeats else None
        if stretch and cycles and (repeats := _run_on_path(engine, stretch.path, cycles.tstates)):
            reach = _FIRST_REACH
            yield cycles


def _trace_polls(
    engine: Engine, visit: Visit, labels: Collection[int], until: int
) -> _Stretch | None:
    start = engine.save()
    pcs, sps, times = engine.trace(until, frozenset())
    engine.restore(start)
    if pcs[0] not in pcs[1:]:
        return None
    length = pcs.index(pcs[0], 1)
    path = list(zip(pcs[1:length], sps[1:length], strict=True))
    exits = [step for step, position in enumerate(path, 1) if visit.ends_at(*position)]
    if not exits or any(pc in labels for pc, _ in path):
        return None
    # A poll counts once the next has gone the same way, as it may lead to another caller's visit.
    end = length
    while pcs[end : end + length] == pcs[:length] and sps[end : end + length] == sps[:length]:
        end += length
    if (end := end - length) == 0:
        return None
    offset = engine.now - times[0]
    return _Stretch(
        frozenset(pcs[:length]),
        [time + offset for time in times[: end + 1 : length]],
        [time + offset for time in times[exits[0] : end : length]],
    )


def _cycles(engine: Engine, stretch: _Stretch, until: int) -> Polls | None:
    """The polls that follow the stretch, as far as they must repeat the times of its last."""
    period, during = delay_period(engine.model, engine.now)
    for first in reversed(range(len(stretch.exits))):
        if stretch.entries[first] in during and (engine.now - stretch.entries[first]) % period == 0:
            cycle = stretch.since(first)
            count = (min(until, during.stop) - engine.now) // cycle.tstates - 1
            return Polls(*(count * figure for figure in cycle)) if count > 0 else None
    return None


def _run_on_path(engine: Engine, path: frozenset[int], tstates: int) -> bool:
    """Run for that long, if the loop keeps to its path and ends up on time where it began."""
    start, expected = engine.save(), (engine.now + tstates, engine.pc, engine.sp)
    branches = [target for address in path for target in _successors(engine, address)]
    if None not in branches:
        engine.run(engine.now + tstates, in_any_bank({*filter(None, branches)} - path))
        if (engine.now, engine.pc, engine.sp) == expected:
            return True
    engine.restore(start)
    return False


def _successors(engine: Engine, address: int) -> Iterator[int | None]:
    """Where an instruction may lead, but for a return. None is anywhere."""
    _, code = next(instructions(bytes(engine.memory[address : address + LONGEST_ENCODING])))
    if code.lstrip(bytes(opcodes.INDEX_PREFIXES)) == bytes([opcodes.JUMP_TO_HL]):
        yield None
    targets = opcodes.jump_target(code), opcodes.call_target(code)
    yield from filter(None, (*targets, opcodes.relative_target(code, address)))
    yield (address + len(code)) % MEMORY_SIZE
