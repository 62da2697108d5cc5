"""What a program is held to while it runs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from zxbench.errors import InputError
from zxbench.machine import Ending, Registers, Run
from zxbench.machine.registers import PC, register_bits, register_name

# What a preserved register holds unless the caller sets it: nothing that code leaves by chance.
_MARKERS = Registers(
    bc=0xB1C2, de=0xD3E4, hl=0x95A6, af=0x7B95, ix=0x6A59,
    alt_bc=0x4C3D, alt_de=0x2E1F, alt_hl=0x8769, alt_af=0x5A4B,
)  # fmt: skip


@dataclass(frozen=True)
class Guards:
    """What a program may write to. Ranges are of locations."""

    stack: int | None = None
    """Bytes. With None, the stack may grow until it meets the code or BASIC."""
    writable: Sequence[range] | None = None
    """With None, all of the RAM is."""
    writable_rom: Sequence[range] = ()
    readonly: Mapping[range, str] = field(default_factory=dict)
    """Each with what a fault calls it."""


class Preserved:
    """The registers that a routine must give back unchanged."""

    def __init__(self, spellings: Iterable[str]) -> None:
        # SP is left out, since every call must balance its stack.
        self._names = [name for name in map(register_name, spellings) if name != "sp"]
        masks: dict[int, int] = {}
        for pair, mask in map(register_bits, self._names):
            masks[pair] = masks.get(pair, 0) | mask
        if PC in masks:
            raise InputError("pc cannot be preserved: a routine returns to its caller")
        self._masks = list(masks.items())
        self._markers = [(i, ~mask, _MARKERS[i] & mask) for i, mask in self._masks if _MARKERS[i]]

    def mark(self, state: list[int]) -> None:
        for pair, others, marker in self._markers:
            state[pair] = state[pair] & others | marker

    def fault(self, before: Sequence[int], after: Registers) -> str | None:
        for pair, mask in self._masks:
            if (before[pair] ^ after[pair]) & mask:
                return next(self._changes(Registers(*before), after))
        return None

    def _changes(self, before: Registers, after: Registers) -> Iterator[str]:
        for name in self._names:
            if (was := getattr(before, name)) != (now := getattr(after, name)):
                change = f"went from {was:#x} to {now:#x}"
                yield f"{name} is declared preserved, but {change}; it returned"


@lru_cache(maxsize=256)
def preserved(names: str | tuple[str, ...]) -> Preserved:
    return Preserved(names.replace(",", " ").split() if isinstance(names, str) else names)


def is_good_report(run: Run) -> bool:
    """BASIC ended with OK or with a STOP statement."""
    return run.report is not None and run.report.startswith(("0", "9"))


def why_unfinished(run: Run, limit: int) -> str:
    """The cause, for a run that did not end as it should."""
    return {
        Ending.LIMIT: f"no end within the limit of {limit:,} T-states",
        Ending.HALTED: "HALT with interrupts disabled, which never ends",
        Ending.RESET: "it went to address 0, which resets the Spectrum",
        Ending.REPORT: f"BASIC stopped with the report {run.report}",
        Ending.NEEDS_KEY: "it is waiting for a key",
        Ending.NEEDS_TAPE: "it is waiting for more tape",
    }.get(run.ending, f"it {run.ending} too early")


def unbalanced(surplus: int) -> str:
    """`surplus` is SP less what it was on entry."""
    if surplus == 0:
        return "the return address was overwritten"
    side = "above" if surplus > 0 else "below"
    return f"the stack is unbalanced: SP is {abs(surplus)} bytes {side} where it was on entry"
