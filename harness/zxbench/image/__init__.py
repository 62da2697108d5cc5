"""What a build gives: machine code or a BASIC program, with the way back to its source."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path

from zxbench.errors import InputError, nearest_name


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


@dataclass(frozen=True)
class Label:
    name: str
    address: int
    is_local: bool


@dataclass(frozen=True)
class Image:
    """Assembled machine code."""

    origin: int
    code: bytes
    _: KW_ONLY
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

    @property
    def end(self) -> int:
        """The first address after the code."""
        return self.origin + len(self.code)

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
