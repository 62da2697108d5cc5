"""What a build gives: machine code or a BASIC program, with the way back to its source."""

import json
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zxbench.errors import InputError, nearest_name
from zxbench.formats.instructions import LONGEST_ENCODING
from zxbench.formats.locations import (
    BANKS,
    MEMORY_SIZE,
    PAGED,
    address_of,
    bank_of,
    checked_location,
    located,
)
from zxbench.formats.numbers import whole_number

if TYPE_CHECKING:
    from zxbench.formats.tap import Block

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
    """The bytes of one line: an instruction, a data directive, or all that a line of C became."""

    address: int
    size: int
    is_code: bool
    line: SourceLine
    expanded_from: tuple[SourceLine, ...] = ()
    """The macro calls that led to `line`, outermost first."""
    bank: int | None = None
    is_continuation: bool = False
    """Whether it is a later instruction of its line, as in sjasmplus's `ld de,hl`."""


@dataclass(frozen=True)
class Label:
    name: str
    address: int
    is_local: bool
    bank: int | None = None
    """Its RAM bank; None is whichever is paged in there."""


@dataclass(frozen=True)
class Directive:
    """One of DeZog's ASSERTION and WPMEM comments. A macro gives one for each expansion."""

    location: int
    """The address at which its line starts, with its bank."""
    line: SourceLine
    text: str
    """The comment from its keyword to the next semicolon."""
    expanded_from: tuple[SourceLine, ...] = ()
    """The macro calls that led to `line`, outermost first."""


@dataclass(frozen=True)
class Segment:
    """Bytes that are loaded at one address."""

    address: int
    data: bytes
    bank: int | None = None
    """The RAM bank that they belong in; None is whichever is paged in there."""
    is_work_area: bool = False
    """Variables that start-up code clears. They take up memory, but do not count as size."""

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
    """The state of a machine, but for its RAM, which the segments of an image hold."""

    machine: str
    """`48k` or `128k`."""
    registers: Mapping[str, int]
    """The registers, by their names in `Registers`."""
    tstates: int = 0
    """The time since the last interrupt was due."""
    border: int = 7
    paging: int = 0
    """What was last written to port 0x7FFD."""
    ay_selected: int = 0
    ay_registers: bytes = bytes(16)
    speaker: bool = False
    """Bit 4 of what was last written to port 0xFE, which can be read back."""
    is_halted: bool = False
    """PC is then at the HALT."""
    follows_ei: bool = False
    """The interrupt must wait for one more instruction."""
    is_in_nmi: bool = False
    """IFF2 is set and IFF1 is not."""


class NamingWarning(str):
    """A build's warning that is only about how its code is shown, so it cannot affect a verdict."""


@dataclass(frozen=True)
class Image:
    """Machine code: `code` at `origin`, and any further segments."""

    origin: int
    code: bytes
    _: KW_ONLY
    bank: int | None = None
    further_segments: tuple[Segment, ...] = ()
    snapshot: Snapshot | None = None
    tape: "Sequence[Block]" = field(default=(), compare=False, repr=False)
    """The tape that the code came from, if that has a BASIC program to load it."""
    entry: int | None = None
    """The address after END, if the source gives one."""
    symbols: Mapping[str, int] = field(default_factory=dict)
    """Global labels and equates."""
    symbol_banks: Mapping[str, int] = field(default_factory=dict)
    """The bank of each symbol for which a symbol file gives one."""
    refusals: Mapping[str, str] = field(default_factory=dict)
    """Why some names cannot stand for a place in the program."""
    labels: tuple[Label, ...] = ()
    """Labels only, local ones too, in source order."""
    spans: tuple[Span, ...] = ()
    directives: tuple[Directive, ...] = ()
    displaced: tuple[Segment, ...] = ()
    """Code that the program copies to these addresses before it runs it."""
    overlays: "tuple[Image, ...]" = ()
    """Such code that shares its addresses with other code, each with its own labels and spans."""
    warnings: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = field(default=(), compare=False)
    """The source, and the files that it brings in."""
    loaded_bank: int | None = None
    """Once it is in a 128K, where the bytes from 0xC000 up went that named no bank."""
    viewed_bank: int | None = None
    """Set in what `in_bank` gives, where a plain address then means that bank."""

    @classmethod
    def of(cls, segments: Sequence[Segment], **fields: Any) -> "Image":
        first, *further = segments
        return cls(
            first.address, first.data, bank=first.bank, further_segments=tuple(further), **fields
        )

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        """The segments in the order of loading. Code that cannot lie in memory is refused here."""
        return Segment(self.origin, self.code, self.bank), *self.further_segments

    @property
    def end(self) -> int:
        """The first address after `code`."""
        return self.origin + len(self.code)

    @property
    def size(self) -> int:
        """The bytes in all segments but the work areas."""
        return sum(len(one.data) for one in self.segments if not one.is_work_area)

    @property
    def content(self) -> bytes:
        """The bytes that, with `origin`, tell one build from another."""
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

    @cached_property
    def start_location(self) -> int:
        segments = (one for one in self.segments if one.address <= self.start < one.end)
        first = next(segments, None) if self.snapshot is None else None
        bank = first.bank if first and first.address in PAGED else None
        return located(self.start, self.loaded_bank if bank is None else bank)

    def address(self, symbol: str) -> int:
        """The value of a symbol, or an error that suggests the nearest name."""
        if symbol in self.symbols:
            return self.symbols[symbol]
        if symbol in self.refusals:
            raise InputError(self.refusals[symbol])
        # Toolchains put a module or an underscore in front, as in Boriel's `LABEL._top`.
        decorated = (one for one in self.symbols if one.rpartition(".")[2].lstrip("_") == symbol)
        near = next(decorated, None) or nearest_name(symbol, self.symbols)
        hint = f"; did you mean {near!r}?" if near else ""
        raise InputError(f"the program has no global label {symbol!r}{hint}")

    def location(self, place: str) -> int:
        """A symbol with the bank of its label, a number, or both bank and address: `3:0xC000`."""
        if (location := self._locations.get(place)) is not None:
            return location
        if place in self.symbols:
            location = self._locations[place] = self._symbol_location(place)
            return location
        if (address := whole_number(place)) is not None:
            if not 0 <= address < MEMORY_SIZE:
                raise InputError(f"{place!r} is not an address from 0 to {MEMORY_SIZE - 1}")
            return address
        bank, address = map(whole_number, place.partition(":")[::2])
        if bank is None or address is None:
            return self.address(place)
        return checked_location(address, bank)

    def sole_location(self, address: int) -> int:
        """An address with the bank of its label, if only one bank has a label there."""
        if address not in PAGED:
            return address
        banks = {label.bank for label in self.labels if label.address == address}
        return located(address, banks.pop()) if len(banks) == 1 else address

    @cached_property
    def landmarks(self) -> tuple[Label, ...]:
        """The labels. If there are none, the symbols that point into the image stand for them."""
        return self.labels or tuple(
            Label(name, address, is_local=False)
            for name, address in self.symbols.items()
            if any(one.address <= address < one.end for one in self.segments)
        )

    @cached_property
    def code_spans(self) -> tuple[Span, ...]:
        return tuple(span for span in self.spans if span.is_code)

    def global_label_before(self, address: int) -> Label | None:
        """The nearest at or below an address. Of several at one address, it is the first."""
        addresses, labels = self._global_labels
        return labels[addresses[index - 1]] if (index := bisect(addresses, address)) else None

    def in_bank(self, bank: int | None) -> "Image":
        """What the Z80 sees of the image with this bank paged in.

        With None it has only what names no bank, and the bank that a snapshot has paged in.
        """
        if bank not in self._views:
            self._views[bank] = self._view(bank)
        return self._views[bank]

    def seen_from(self, location: int) -> "Image":
        return self if self.viewed_bank is not None else self.in_bank(bank_of(location))

    def segment_at(self, location: int) -> Segment | None:
        view, address = self._resolved(location)
        for segment in reversed(view.segments):
            if 0 <= address - segment.address < len(segment.data):
                return segment
        return None

    def segment_in(self, bank: int | None, address: int) -> Segment | None:
        """The segment that holds an address of a bank. With no bank, that of any will do."""
        for one in reversed(self.segments):
            if one.address <= address < one.end and (None in (bank, one.bank) or bank == one.bank):
                return one
        return None

    def bytes_at(self, location: int, size: int) -> bytes:
        """The bytes that are run there; fewer than `size`, if their segment ends first."""
        view, address = self._resolved(location)
        moved = (one for one in view.displaced if one.address <= address < one.end)
        if (segment := next(moved, None) or self.segment_at(location)) is None:
            return b""
        offset = address - segment.address
        return bytes(segment.data[offset : offset + size])

    def byte_at(self, address: int) -> int | None:
        """The byte that is loaded there."""
        segment = self.segment_at(address)
        return segment.data[address_of(address) - segment.address] if segment else None

    def span_at(self, address: int) -> Span | None:
        """The span that holds an address or a location."""
        view, address = self._resolved(address)
        return view._spans_by_address.get(address)

    def _symbol_location(self, name: str) -> int:
        value = self.symbols[name]
        if name in self.refusals:
            raise InputError(self.refusals[name])
        if not 0 <= value < MEMORY_SIZE:
            raise InputError(f"{name} is {value:#x}, which is not an address")
        bank = self.symbol_banks.get(name, self._label_banks.get((name, value)))
        if bank is None and value in PAGED and (rivals := self._rival_banks(value)):
            raise InputError(
                f"the symbols do not say which bank {name} is in, and bank {rivals[0]} has other "
                f"bytes there than the one paged in; give the bank, as in {rivals[0]}:{value:#x}"
            )
        return located(value, bank)

    def _rival_banks(self, address: int) -> list[int]:
        """The banks that are paged out and have bytes of their own at this address."""
        usual = self.bytes_at(address, LONGEST_ENCODING).ljust(LONGEST_ENCODING, b"\0")
        paged_in = self.snapshot.paging % len(BANKS) if self.snapshot else 0
        return [
            one.bank
            for one in self.segments
            if one.bank is not None and one.bank != paged_in and one.address <= address < one.end
            if any(code := one.data[address - one.address :][:LONGEST_ENCODING])
            and not usual.startswith(code)
        ]

    def _resolved(self, location: int) -> tuple["Image", int]:
        """The view to look in, and the address in it."""
        if location < PAGED.start:
            return self, location
        address = location if bank_of(location) is None else address_of(location)
        return self.seen_from(location), address

    def _view(self, bank: int | None) -> "Image":
        shown = self.snapshot.paging % len(BANKS) if self.snapshot and bank is None else bank

        def is_seen(one: Label | Span | Segment) -> bool:
            return one.address not in PAGED or one.bank in (None, bank)

        def seen_part(one: Segment) -> Segment:
            owner = one.bank if one.address in PAGED and one.bank is not None else self.loaded_bank
            if owner in (None, shown) or one.end <= PAGED.start:
                return one
            return replace(one, data=one.data[: max(PAGED.start - one.address, 0)])

        first, *further = segments = tuple(map(seen_part, self.segments))
        labels, spans = tuple(filter(is_seen, self.landmarks)), tuple(filter(is_seen, self.spans))
        is_whole = (segments, labels, spans) == (self.segments, self.landmarks, self.spans)
        if is_whole and bank is None:
            return self
        further_segments = tuple(one for one in further if one.data)
        return replace(
            self,
            code=first.data,
            further_segments=further_segments,
            symbols={},
            labels=labels,
            spans=spans,
            displaced=tuple(filter(is_seen, self.displaced)),
            viewed_bank=bank,
        )

    @cached_property
    def _views(self) -> dict[int | None, "Image"]:
        return {}

    @cached_property
    def _locations(self) -> dict[str, int]:
        """The locations of the symbols that have been asked for."""
        return {}

    @cached_property
    def _label_banks(self) -> dict[tuple[str, int], int | None]:
        return {(one.name, one.address): one.bank for one in self.labels}

    @cached_property
    def _global_labels(self) -> tuple[list[int], dict[int, Label]]:
        labels = {one.address: one for one in reversed(self.landmarks) if not one.is_local}
        return sorted(labels), labels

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
    tape: "Sequence[Block]" = field(default=(), compare=False, repr=False)
    """The tape whose first program it is, if it came from one."""
    warnings: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return len(self.code)

    @property
    def content(self) -> bytes:
        return self.code


Build = Image | BasicProgram
"""What every toolchain gives."""
