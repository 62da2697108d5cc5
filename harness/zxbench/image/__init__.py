"""What a build gives: machine code or a BASIC program, with the way back to its source."""

import json
from collections.abc import Mapping
from dataclasses import KW_ONLY, asdict, dataclass, field
from functools import cached_property
from numbers import Integral
from pathlib import Path

from zxbench.errors import InputError, nearest_name

MEMORY_SIZE, BANK_SIZE = 0x10000, 0x4000
PAGED = range(0xC000, MEMORY_SIZE)
"""Where a 128K can put any of its RAM banks."""

_BYTES = bytes, bytearray, memoryview


@dataclass(frozen=True)
class SourceLine:
    file: str
    number: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


@dataclass(frozen=True)
class Span:
    """The bytes of one instruction or data directive."""

    address: int
    size: int
    is_code: bool
    line: SourceLine
    expanded_from: tuple[SourceLine, ...] = ()
    """The macro calls that led to `line`, outermost first."""
    bank: int | None = None


@dataclass(frozen=True)
class Label:
    name: str
    address: int
    is_local: bool
    bank: int | None = None
    """As for a segment."""


@dataclass(frozen=True)
class Segment:
    """Bytes that are loaded at one address."""

    address: int
    data: bytes
    bank: int | None = None
    """The RAM bank that they belong in; None is whichever is paged in there."""

    def __post_init__(self) -> None:
        if not isinstance(self.address, Integral) or not isinstance(self.data, _BYTES):
            raise InputError(
                f"code is bytes at a whole address, not {self.data!r:.40} at {self.address!r:.40}"
            )
        if not 0 <= self.address <= MEMORY_SIZE - len(self.data):
            raise InputError(
                f"{len(self.data):,} bytes at address {self.address} do not fit in memory, "
                f"which ends at {MEMORY_SIZE - 1}"
            )

    @property
    def end(self) -> int:
        return self.address + len(self.data)


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """A machine at one moment, but for its RAM, which the segments of an image hold."""

    machine: str
    """`48k` or `128k`."""
    registers: Mapping[str, int]
    """By their names in `Registers`."""
    tstates: int = 0
    """Since the last interrupt was due."""
    border: int = 7
    paging: int = 0
    """What was last written to port 0x7FFD."""
    ay_selected: int = 0
    ay_registers: bytes = bytes(16)


@dataclass(frozen=True)
class Image:
    """Machine code: `code` at `origin`, and any further segments."""

    origin: int
    code: bytes
    _: KW_ONLY
    bank: int | None = None
    further_segments: tuple[Segment, ...] = ()
    snapshot: Snapshot | None = None
    entry: int | None = None
    """The address after END, if the source gives one."""
    symbols: Mapping[str, int] = field(default_factory=dict)
    """Global labels and equates."""
    labels: tuple[Label, ...] = ()
    """Labels only, local ones too, in source order."""
    spans: tuple[Span, ...] = ()
    warnings: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = field(default=(), compare=False)
    """The source, and the files that it brings in."""

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        """In the order of loading. Code that cannot lie in memory is refused here."""
        return Segment(self.origin, self.code, self.bank), *self.further_segments

    @property
    def end(self) -> int:
        """The first address after `code`."""
        return self.origin + len(self.code)

    @property
    def size(self) -> int:
        """The bytes in all segments."""
        return sum(len(segment.data) for segment in self.segments)

    @property
    def content(self) -> bytes:
        """With `origin`, all that tells one build from another. For one segment, its bytes."""
        is_paged = self.bank is not None and self.origin >= PAGED.start
        if not self.further_segments and not is_paged and self.snapshot is None:
            return bytes(self.code)
        layout = [(one.address, len(one.data), one.bank) for one in self.segments]
        state = self.snapshot and asdict(self.snapshot)
        heading = json.dumps([layout, state], sort_keys=True, default=list)
        return b"".join([heading.encode(), *(one.data for one in self.segments)])

    @property
    def start(self) -> int:
        """Where the program is entered unless a label is named."""
        return self.origin if self.entry is None else self.entry

    def address(self, symbol: str) -> int:
        """The value of a symbol, or an error that suggests the nearest name."""
        if symbol in self.symbols:
            return self.symbols[symbol]
        near = nearest_name(symbol, self.symbols)
        hint = f"; did you mean {near!r}?" if near else ""
        raise InputError(f"the program has no global label {symbol!r}{hint}")

    def byte_at(self, address: int) -> int | None:
        for segment in reversed(self.segments):
            if segment.address <= address < segment.end:
                return segment.data[address - segment.address]
        return None

    def span_at(self, address: int) -> Span | None:
        return self._spans_by_address.get(address)

    @cached_property
    def _spans_by_address(self) -> dict[int, Span]:
        return {
            address: span
            for span in self.spans
            for address in range(span.address, span.address + span.size)
        }


@dataclass(frozen=True)
class BasicProgram:
    """Tokenised BASIC, as it lies in memory from PROG to VARS."""

    code: bytes
    _: KW_ONLY
    autostart: int | None = None
    lines: Mapping[int, SourceLine] = field(default_factory=dict)
    """Where each BASIC line was written."""
    warnings: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return len(self.code)

    @property
    def content(self) -> bytes:
        return self.code
