"""The Z80's registers, as a value."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import combinations
from operator import index
from typing import NamedTuple, overload

from zxbench.errors import InputError


class _State(NamedTuple):
    bc: int = 0
    de: int = 0
    hl: int = 0
    af: int = 0
    pc: int = 0
    sp: int = 0
    ix: int = 0
    iy: int = 0
    alt_bc: int = 0
    alt_de: int = 0
    alt_hl: int = 0
    alt_af: int = 0
    ir: int = 0
    iff: int = 0
    im: int = 0


class _Part:
    """Some bits of a register pair."""

    def __init__(self, pair: str, shift: int, mask: int) -> None:
        self.place, self.shift, self.mask = _State._fields.index(pair), shift, mask

    @overload
    def __get__(self, state: None, owner: type) -> "_Part": ...
    @overload
    def __get__(self, state: _State, owner: type) -> int: ...
    def __get__(self, state: _State | None, owner: type) -> "int | _Part":
        return self if state is None else state[self.place] >> self.shift & self.mask

    def covers(self, other: "_Part") -> bool:
        bits, others = self.mask << self.shift, other.mask << other.shift
        return self.place == other.place and not others & ~bits


def _halves(pair: str) -> tuple[_Part, _Part]:
    return _Part(pair, 8, 0xFF), _Part(pair, 0, 0xFF)


class Registers(_State):
    """Every pair, half and flag by its lower-case name; the second set is `alt_bc` and so on."""

    __slots__ = ()

    a, f = _halves("af")
    b, c = _halves("bc")
    d, e = _halves("de")
    h, l = _halves("hl")  # noqa: E741
    i, r = _halves("ir")
    ixh, ixl = _halves("ix")
    iyh, iyl = _halves("iy")
    carry = _Part("af", 0, 1)
    overflow = _Part("af", 2, 1)
    zero = _Part("af", 6, 1)
    sign = _Part("af", 7, 1)

    def as_dict(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in _PARTS}


_PARTS = (
    {name: _Part(name, 0, 0xFFFF) for name in _State._fields}
    | {"iff": _Part("iff", 0, 1), "im": _Part("im", 0, 3)}
    | {name: part for name, part in vars(Registers).items() if isinstance(part, _Part)}
)
REGISTER_NAMES = tuple(_PARTS)
WHOLE_PAIRS = frozenset(_State._fields)
"""None of these overlaps another."""
_MODE, _MODES = _PARTS["im"], range(3)
HIGHEST_VALUES = {name: part.mask for name, part in _PARTS.items()} | {"im": _MODES[-1]}
_LAYOUT = {
    name: (part.place, part.shift, HIGHEST_VALUES[name], ~(part.mask << part.shift) & 0xFFFF)
    for name, part in _PARTS.items()
}
AF, BC, PC, SP, IX, ALT_BC, IR, IFF = (
    _PARTS[name].place for name in ("af", "bc", "pc", "sp", "ix", "alt_bc", "ir", "iff")
)


def register_name(spelling: str) -> str:
    """The name in Registers of a register as people write it: `HL`, `hl'`."""
    name = spelling.strip().lower()
    name = f"alt_{name[:-1]}" if name.endswith("'") else name
    if name not in _PARTS:
        raise InputError(f"there is no register {spelling!r}; use {', '.join(_PARTS)}")
    return name


def register_bits(name: str) -> tuple[int, int]:
    """The index in Registers of the pair that holds a register, and the mask of its bits."""
    part = _PARTS[name]
    return part.place, part.mask << part.shift


def distinct(names: Iterable[str]) -> list[str]:
    """Names from `register_name`, refused if two spellings, such as `HL` and `hl`, gave one."""
    listed = list(names)
    for name in listed:
        if listed.count(name) > 1:
            raise InputError(f"{name} is given twice; keep one")
    return listed


@lru_cache(maxsize=256)
def check_overlaps(spellings: tuple[str, ...]) -> None:
    """Registers are set in order, so `af` then `carry` is sound, and `b` then `bc` loses b."""
    for first, second in combinations(distinct(map(register_name, spellings)), 2):
        if _PARTS[second].covers(_PARTS[first]):
            raise InputError(f"{second} would overwrite {first}; drop {first}, or put it last")


def assign(state: list[int], values: Mapping[str, int]) -> None:
    """Set registers by name in a list laid out as Registers. Negative values wrap."""
    for name, value in values.items():
        place, shift, highest, others = _LAYOUT.get(name) or _LAYOUT[register_name(name)]
        if type(value) is not int or not 0 <= value <= highest:
            value = _unsigned(name, value)
        state[place] = state[place] & others | value << shift if others else value


def _unsigned(name: str, value: int) -> int:
    part = _PARTS[register_name(name)]
    try:
        number = index(value)
    except TypeError:
        raise InputError(f"{name} takes a whole number, not {value!r}") from None
    if part is _MODE and number not in _MODES:
        raise InputError(f"{value} is not an interrupt mode; im takes 0, 1 or 2")
    if not (0 <= number <= part.mask or ~part.mask <= 2 * number < 0):
        raise InputError(f"{value} does not fit in {name}, which holds 0 to {part.mask}")
    return number & part.mask
