"""Finds a location in a program: its label, its line and the instructions of that line."""

from zxbench.formats.image import Image, Label, Span
from zxbench.formats.locations import PAGED, address_of, bank_of, format_location, located
from zxbench.machine.engine import Engine
from zxbench.machine.paging import location_in
from zxbench.machine.z80_engine import instructions

_NEAR = 1024


def location_of(engine: Engine, address: int, paging: int | None = None) -> int:
    """An address with the bank that is paged in there, now or with this value at port 0x7FFD."""
    if not engine.has_paging:
        return address
    return location_in(engine.ports.paging if paging is None else paging, address)


def instruction_starts(image: Image, span: Span) -> list[int]:
    """The locations of a span's instructions: one for a line of assembly, many for one of C."""
    first = located(span.address, span.bank)
    code = image.bytes_at(first, span.size) if span.size > 1 else b""
    starts = [span.address + offset for offset, _ in instructions(code)] or [span.address]
    bank = image.loaded_bank if span.address not in PAGED else span.bank
    return [located(address, bank) for address in starts]


def instruction_before(image: Image, location: int) -> int:
    """The instruction that ends there, if the source tells. Or else the location itself."""
    span = image.span_at(location - 1)
    if span is None:
        return location
    starts = map(address_of, instruction_starts(image, span))
    start = max(address for address in starts if address < address_of(location))
    return located(start, bank_of(location))


def label_before(image: Image, location: int) -> Label | None:
    """The global label that a location comes under. With no source, it must share its segment."""
    lowest = 0
    if image.span_at(location) is None:
        if (segment := image.segment_at(location)) is None:
            return None
        lowest = segment.address
    label = image.seen_from(location).global_label_before(address_of(location))
    return label if label and label.address >= lowest else None


def name_of(image: Image, location: int) -> str | None:
    """A name such as `plot+3`. A snapshot holds all of the RAM, so its label must be near."""
    if (label := label_before(image, location)) is None:
        return None
    is_far = address_of(location) - label.address >= _NEAR
    if is_far and image.snapshot and image.span_at(location) is None:
        return None
    return _with_offset(label, location)


def is_instruction(image: Image, location: int) -> bool:
    """Whether the source says that the byte there is part of an instruction."""
    span = image.span_at(location)
    return span is not None and span.is_code


def is_programs_code(image: Image, location: int) -> bool:
    """With no source to say so, any loaded byte may be code. But a snapshot loads all the RAM."""
    if image.span_at(location) or (image.snapshot and image.code_spans):
        return is_instruction(image, location)
    return image.segment_at(location) is not None


def is_known(image: Image, location: int) -> bool:
    """Whether `place_of` has more to give than a number."""
    return image.span_at(location) is not None or label_before(image, location) is not None


def place_of(image: Image, location: int) -> str:
    """A location as the nearest label before it, with its bank, its file and its line."""
    span, label, bank = image.span_at(location), label_before(image, location), bank_of(location)
    line = f" ({span.line})" if span else ""
    if label is None:
        return format_location(location) + line
    return _with_offset(label, location) + ("" if bank is None else f" in bank {bank}") + line


def _with_offset(label: Label, location: int) -> str:
    offset = address_of(location) - label.address
    return f"{label.name}+{offset}" if offset else label.name
