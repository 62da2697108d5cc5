"""What a program is held to while it runs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.formats.locations import located
from zxbench.formats.numbers import checked_whole
from zxbench.machine import Registers
from zxbench.machine.engine import ROM_SIZE
from zxbench.machine.registers import PC, register_bits, register_name
from zxbench.machine.spectrum import Place
from zxbench.program.location_set import NamedRanges
from zxbench.program.memory import LabelledMemory

Ranges = Iterable[tuple[Place, int] | str]
"""Each is a start and a size, or for `readonly`, ALL_CODE."""
ALL_CODE = "code"

# What a preserved register holds unless the caller sets it: nothing that code leaves by chance.
_MARKERS = Registers(
    bc=0xB1C2, de=0xD3E4, hl=0x95A6, af=0x7B95, ix=0x6A59,
    alt_bc=0x4C3D, alt_de=0x2E1F, alt_hl=0x8769, alt_af=0x5A4B,
)  # fmt: skip


@dataclass(frozen=True)
class Guards:
    """What a program may write to."""

    stack: int | None
    """The most bytes of stack. With None, it may grow until it meets the code or BASIC."""
    writable: NamedRanges | None
    """With None, all of the RAM is writable."""
    writable_rom: Sequence[range]
    readonly: NamedRanges


def checked_guards(
    memory: LabelledMemory,
    stack: int | None,
    writable: Ranges | None,
    readonly: Ranges | str | None,
) -> Guards:
    """The guards that a user's keywords ask for."""
    listed = _named_ranges(memory, "writable", writable)
    in_rom = [one for one in listed if one.start < ROM_SIZE]
    # A list that only accepts some writes to the ROM leaves the RAM as free as it was.
    is_free = writable is None or (in_rom and all(one.stop <= ROM_SIZE for one in listed))
    return Guards(
        None if stack is None else checked_whole("stack", stack, least=0),
        None if is_free else listed,
        in_rom,
        _named_ranges(memory, "readonly", readonly),
    )


def _named_ranges(memory: LabelledMemory, key: str, given: Ranges | str | None) -> NamedRanges:
    if given is None:
        return {}
    if not isinstance(given, Iterable) or (isinstance(given, str) and given != ALL_CODE):
        raise InputError(f"{key} lists (start, size) pairs, and {given!r} is not a list")
    named: dict[range, str] = {}
    for pair in [given] if isinstance(given, str) else given:
        if key == "readonly" and pair == ALL_CODE:
            named |= dict.fromkeys(_code_ranges(memory.image), "the code")
        elif isinstance(pair, tuple | list) and len(pair) == 2:
            name = pair[0] if isinstance(pair[0], str) else f"the range at {pair[0]}"
            named[memory.locations(*pair)] = name
        else:
            raise InputError(f"{key} lists (start, size) pairs, and {pair!r} is not one")
    return named


def _code_ranges(image: Image) -> list[range]:
    """With no source to tell code from data, the code is all that was loaded."""
    parts = [(one.address, one.size, one.bank) for one in image.code_spans]
    if not parts and image.snapshot:
        raise InputError("readonly: only an SLD file can tell which part of a snapshot is code")
    parts = parts or [(one.address, len(one.data), one.bank) for one in image.segments]
    return [range(located(at, bank), located(at, bank) + size) for at, size, bank in parts]


class Preserved:
    """The registers that a routine must give back unchanged."""

    def __init__(self, names: Iterable[str]) -> None:
        # SP is left out, since every call must balance its stack.
        self._names = [name for name in map(register_name, names) if name != "sp"]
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
