"""What a profile holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from zxbench.formats.image import SourceLine


@dataclass(frozen=True)
class Call:
    """All the calls and jumps from one line into one routine."""

    site: SourceLine | None
    callee: str
    count: int
    tstates: int
    """The time until the callee ended. In a recursion, only the outermost call has any."""


@dataclass(frozen=True)
class Routine:
    name: str
    source: SourceLine | None
    own: int
    inclusive: int
    """Its time with all that it called or jumped to, and interrupts. Recursion counts once."""
    calls: int
    jumps: int
    """How often it was entered by a jump, or by running on from the code above it."""
    own_by_line: Mapping[SourceLine | None, int]
    """A macro's time is at the line that calls it."""
    callees: tuple[Call, ...]
    bank: int | None = None
    """Its bank, on a 128K and from 0xC000 up."""


@dataclass(frozen=True)
class Line:
    source: SourceLine | None
    """None for the ROM, and for code that has no source."""
    text: str
    tstates: int
    passes: int
    """How often it ran."""


@dataclass(frozen=True)
class CallTree:
    name: str
    tstates: int
    """Its time with that of its callees."""
    callees: "tuple[CallTree, ...]"


@dataclass
class Profile:
    """Routines and lines, the slowest first. The T-states of either add up to `tstates`."""

    tstates: int = 0
    contended: bool = False
    routines: dict[str, Routine] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    macro_calls: dict[SourceLine, int] = field(default_factory=dict)
    """For each line that calls a macro, the T-states of the code that it expands to."""
    call_tree: CallTree | None = None
    """None unless it was asked for."""
