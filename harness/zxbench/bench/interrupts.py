"""Finds what an interrupt overwrites when SP does not point at a stack, or IY is not the ROM's."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from zxbench.machine.engine import Engine, Steps
from zxbench.machine.observers import Observer
from zxbench.machine.system import ERR_NR
from zxbench.program import Program

_HANDLER_STACK = 64
"""More bytes than the ROM's handler pushes, on either machine."""


class InterruptLog(Observer):
    """Notes where SP and IY were at each interrupt."""

    def __init__(self) -> None:
        self._pointers: set[int] = set()
        self.stray_iy: int | None = None
        """An IY that the ROM's handler met, and that is not its own. The handler writes through
        IY only when a key is down or FRAMES carries, so a run seldom shows the damage."""

    def alarm(self, engine: Engine) -> int:
        return engine.next_interrupt + (engine.frame if engine.now >= engine.next_interrupt else 0)

    def ring(self, engine: Engine) -> None:
        registers = engine.registers()
        if registers.iff:
            self._pointers.add(registers.sp)
            if registers.im != 2 and registers.iy != ERR_NR:
                self.stray_iy = registers.iy

    def away_from_the_stack(self, program: Program) -> list[int]:
        """Those values of SP that lie outside the stack that the calls were given."""
        top = program.spectrum.caller.sp or 0x10000
        lowest = top - (program.stack_depth or 0)
        return sorted(sp for sp in self._pointers if not lowest <= sp <= top)


class StackTrace(Observer):
    """Follows SP through a run, to tell a stack of the program's own from data."""

    follows_steps = True

    def __init__(self) -> None:
        self._stretches: list[list[int]] = []
        """From each load of SP to the next: its first value, its last, its least and its most."""

    def stepped(self, engine: Engine, steps: Steps, was_halted: bool) -> None:
        for before, sp in pairwise(steps.sps):
            if not self._stretches or abs(sp - before) > 2:
                self._stretches.append([sp] * 4)
            elif sp != before:
                first, _, least, most = self._stretches[-1]
                self._stretches[-1] = [first, sp, min(least, sp), max(most, sp)]

    def is_stack(self, sp: int) -> bool:
        """Whether all that was pushed there was popped, and nothing else was."""
        near = [one for one in self._stretches if one[2] <= sp <= one[3]]
        return bool(near) and all(first == last == most for first, last, _, most in near)


def overwritten(pointers: Iterable[int], after: bytes, expected: bytes) -> dict[int, list[int]]:
    """For each SP, the addresses just below it that an interrupt has left changed."""
    below = {sp: range(max(sp - _HANDLER_STACK, 0), sp) for sp in pointers}
    changed = {sp: [at for at in of if after[at] != expected[at]] for sp, of in below.items()}
    return {sp: addresses for sp, addresses in changed.items() if addresses}


def is_filler(program: Program, addresses: Sequence[int]) -> bool:
    """Whether the program has nothing there but one repeated byte, as DEFS gives."""
    return len({program.image.byte_at(address) for address in addresses} - {None}) <= 1
