"""Which routine each address belongs to, and its name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from zxbench.formats.banks import without_banks
from zxbench.formats.image import Image, Span
from zxbench.formats.locations import (
    BANKS,
    EDITOR_ROM,
    LOCATIONS,
    PAGED,
    address_of,
    format_location,
    located,
)
from zxbench.machine import opcodes
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.observe.profile.overlays import Overlays
from zxbench.observe.profile.pieces import Piece, pieces

ROM, NO_SOURCE, EDITOR = -1, -2, -3
"""The regions where a routine is known only by the address at which it was entered."""

_WORD = re.compile(r"[\w.?@$]+")
# Names from Logan and O'Hara's disassembly, for the entry points that programs mostly use.
_ROM_NAMES = {
    0x0010: "PRINT-A",
    0x0028: "FP-CALC",
    0x0038: "MASK-INT",
    0x028E: "KEY-SCAN",
    0x02BF: "KEYBOARD",
    0x03B5: "BEEPER",
    0x0D6B: "CLS",
    0x0DAF: "CL-ALL",
    0x1601: "CHAN-OPEN",
    0x1A1B: "OUT-NUM-1",
    0x203C: "PR-STRING",
    0x22AA: "PIXEL-ADD",
    0x22E5: "PLOT-SUB",
    0x2D2B: "STACK-BC",
    0x2DA2: "FP-TO-BC",
    0x2DE3: "PRINT-FP",
    0x30A9: "HL=HL*DE",
}


class Layout:
    """Routines and all else are known here by their locations."""

    def __init__(self, image: Image) -> None:
        self._image = image
        self.regions = [ROM] * ROM_SIZE + [NO_SOURCE] * (MEMORY_SIZE - ROM_SIZE)
        """For each location, where its routine starts; or ROM, EDITOR or NO_SOURCE."""
        self._spans: list[Span | None] = [None] * MEMORY_SIZE
        self._first_spans: dict[int, Span] = {}
        self._compound: set[tuple[int, int | None]] = set()
        self._names = _label_names(image)
        self._lay_out(image.in_bank(None), None, range(MEMORY_SIZE))
        self.overlays = Overlays(image.overlays) if image.overlays else None
        for overlay, offset in self.overlays.placed if self.overlays else ():
            self._add_overlay(without_banks(overlay), offset)

    def add_banks(self) -> None:
        """Reach over all of a 128K."""
        if len(self.regions) > MEMORY_SIZE:
            return
        self.regions += [NO_SOURCE] * (EDITOR_ROM - MEMORY_SIZE) + [EDITOR] * ROM_SIZE
        self._spans += [None] * (LOCATIONS - MEMORY_SIZE)
        for bank in BANKS:
            self._lay_out(self._image.in_bank(bank), bank, PAGED)

    def span_at(self, location: int) -> Span | None:
        return self._spans[location]

    def span_near(self, location: int) -> Span | None:
        """Where a compiler's code has no line, the first line of its routine."""
        return self._spans[location] or self._first_spans.get(self.regions[location])

    def is_compound(self, span: Span) -> bool:
        """Whether it has several instructions, as a line of C does."""
        return (span.address, span.bank) in self._compound

    def name(self, location: int) -> str:
        if location < ROM_SIZE:
            return f"ROM {location:#06x} {_ROM_NAMES.get(location, '')}".rstrip()
        if location in self._names or location >= EDITOR_ROM:
            return self._names.get(location, format_location(location))
        name = self._names.get(address_of(location))
        return f"{name}@{format_location(location)}" if name else format_location(location)

    def _add_overlay(self, overlay: Image, offset: int) -> None:
        self.add_banks()
        more = offset + MEMORY_SIZE - len(self.regions)
        self.regions += [NO_SOURCE] * more
        self._spans += [None] * more
        self._names |= {at + offset: name for at, name in _label_names(overlay).items()}
        self._lay_out(replace(overlay, bank=None), None, range(MEMORY_SIZE), offset)

    def _lay_out(self, view: Image, bank: int | None, window: range, offset: int = 0) -> None:
        if not any(one.end > window.start for one in (*view.segments, *view.displaced)):
            return
        # A routine whose label names no bank is the same one in whichever it is run.
        unbanked = {label.address for label in view.landmarks if label.bank is None}
        for piece, start in _routine_starts(view):
            first = max(piece.address, window.start)
            if (size := piece.end - first) > 0:
                where = slice(at := located(first, bank) + offset, at + size)
                region = start if start in unbanked else located(start, bank)
                region += offset if region >= 0 else 0
                self.regions[where], self._spans[where] = [region] * size, [piece.span] * size
                if piece.span:
                    self._first_spans.setdefault(region, piece.span)
                    if len(piece.instructions) > 1:
                        self._compound.add((piece.span.address, piece.span.bank))


def _routine_starts(view: Image) -> Iterator[tuple[Piece, int]]:
    """Each piece, with the address of the routine that it is part of, or NO_SOURCE."""
    parts = pieces(view)
    called = _called(view, parts)
    global_labels = {label.address for label in view.landmarks if not label.is_local}
    segment_starts = {segment.address for segment in view.segments}
    inner = _maybe_inner(view, parts)
    routine, start, end = _Flow(view.origin), NO_SOURCE, None
    for piece in parts:
        at, is_code = piece.address, bool(piece.span and piece.span.is_code)
        is_apart = at != end or start == NO_SOURCE
        is_new = is_apart or (at in global_labels and not (at in inner and routine.reaches(at)))
        if piece.span is None and at not in global_labels:
            # It belongs to the routine above, unless it is an assembler's filling between ORGs.
            if is_apart or at in segment_starts or not any(view.bytes_at(at, piece.size)):
                start = NO_SOURCE
        elif at in called or (is_new and (is_code or piece.span is None)):
            routine = _Flow(start := at)
        elif is_new:
            start = at  # A variable, unless it is run. The routine around it goes on after it.
        elif is_code and routine.reaches(at):
            start = routine.start
        for address, code in piece.instructions:
            routine.follow(address, code)
        end = piece.end
        yield piece, start


def _called(view: Image, parts: Sequence[Piece]) -> set[int | None]:
    """A call from below 0xC000 may be meant for any bank, so it counts only if it is to a label."""
    labelled = {label.address for label in view.landmarks}
    is_banked = any(label.bank is not None for label in view.landmarks)
    return {
        target
        for piece in parts
        for address, code in piece.instructions
        if (target := opcodes.call_target(code)) is not None
        and (target in labelled or not is_banked or target not in PAGED or address in PAGED)
    }


class _Flow:
    """Where the instructions of a routine can lead, as far as they have been read."""

    def __init__(self, start: int) -> None:
        self.start = self._furthest = start
        self._targets: set[int | None] = set()

    def follow(self, address: int, code: bytes) -> None:
        onward = 0 if opcodes.never_runs_on(code) else address + len(code)
        self._furthest = max(self._furthest, onward, opcodes.relative_target(code, address) or 0)
        self._targets.add(opcodes.jump_target(code))

    def reaches(self, address: int) -> bool:
        return address <= self._furthest or address in self._targets


def _maybe_inner(image: Image, parts: Sequence[Piece]) -> set[int]:
    """Global labels that may stand for local ones.

    Those that a file with none refers to, and those in the middle of a macro's code.
    In a compiler's source, where a line makes many instructions, every label is a function.
    """
    local_names = {label.name for label in image.labels if label.is_local}
    uses = {word for span in image.spans for word in _operand_words(span.line.text)}
    files_with_locals = {
        span.line.file
        for span in image.spans
        if not span.expanded_from and local_names.intersection(_operand_words(span.line.text))
    }
    compiled = {one.span.line.file for one in parts if one.span and len(one.instructions) > 1}
    return {
        label.address
        for label in image.labels
        if (span := image.span_at(label.address))
        and span.line.file not in compiled
        and (
            (label.name in uses and span.line.file not in files_with_locals)
            or _is_one_expansion(image.span_at(label.address - 1), span)
        )
    }


def _is_one_expansion(before: Span | None, span: Span) -> bool:
    return bool(
        before and span.expanded_from and before.expanded_from[:1] == span.expanded_from[:1]
    )


def _operand_words(line: str) -> list[str]:
    """The first word is a label or a mnemonic, so never a use."""
    return _WORD.findall(line.partition(";")[0])[1:]


def _label_names(image: Image) -> dict[int, str]:
    """The last global label at each address, or else `global.local`."""
    names: dict[int, str] = {}
    outer = ""
    for label in image.landmarks:
        location = located(label.address, label.bank)
        if label.is_local:
            names.setdefault(location, f"{outer}.{label.name}")
        else:
            names[location] = outer = label.name
    repeats = Counter(names.values())
    return {
        at: name if repeats[name] == 1 else f"{name}@{format_location(at)}"
        for at, name in names.items()
    }
