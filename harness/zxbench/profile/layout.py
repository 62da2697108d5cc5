"""Which routine each address belongs to, and its name."""

import re
from collections import Counter
from collections.abc import Iterator

from zxbench.image import Image, Span
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.profile import opcodes

ROM, NO_SOURCE = -1, -2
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
    def __init__(self, image: Image) -> None:
        self.regions = [ROM] * ROM_SIZE + [NO_SOURCE] * (MEMORY_SIZE - ROM_SIZE)
        """For each address, where its routine starts; or ROM, or NO_SOURCE."""
        self._spans: list[Span | None] = [None] * MEMORY_SIZE
        self._names = _label_names(image)
        for span, start in _routine_starts(image):
            where = slice(span.address, span.address + span.size)
            self.regions[where], self._spans[where] = [start] * span.size, [span] * span.size

    def span_at(self, address: int) -> Span | None:
        return self._spans[address]

    def name(self, address: int) -> str:
        if address < ROM_SIZE:
            return f"ROM {address:#06x} {_ROM_NAMES.get(address, '')}".rstrip()
        return self._names.get(address, f"{address:#06x}")


def _routine_starts(image: Image) -> Iterator[tuple[Span, int]]:
    """Each span, with the address of the routine that it is part of."""
    spans = sorted(image.spans, key=lambda span: span.address)
    codes = [image.code[span.address - image.origin :][: span.size] for span in spans]
    called = {opcodes.call_target(code) for s, code in zip(spans, codes, strict=True) if s.is_code}
    global_labels = {label.address for label in image.labels if not label.is_local}
    inner = _maybe_inner(image)
    routine, start, end = _Flow(image.origin), image.origin, image.origin
    for span, code in zip(spans, codes, strict=True):
        at = span.address
        is_new = at != end or (at in global_labels and not (at in inner and routine.reaches(at)))
        if at in called or (is_new and span.is_code):
            routine = _Flow(start := at)
        elif is_new:
            start = at  # A variable, unless it is run. The routine around it goes on after it.
        elif span.is_code and routine.reaches(at):
            start = routine.start
        if span.is_code:
            routine.follow(at, code)
        end = at + span.size
        yield span, start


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


def _maybe_inner(image: Image) -> set[int]:
    """Global labels that may stand for local ones.

    Those that a file with none refers to, and those in the middle of a macro's code.
    """
    local_names = {label.name for label in image.labels if label.is_local}
    uses = {word for span in image.spans for word in _operand_words(span.line.text)}
    files_with_locals = {
        span.line.file
        for span in image.spans
        if not span.expanded_from and local_names.intersection(_operand_words(span.line.text))
    }
    return {
        label.address
        for label in image.labels
        if (span := image.span_at(label.address))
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
    for label in image.labels:
        if label.is_local:
            names.setdefault(label.address, f"{outer}.{label.name}")
        else:
            names[label.address] = outer = label.name
    repeats = Counter(names.values())
    return {at: name if repeats[name] == 1 else f"{name}@{at:#06x}" for at, name in names.items()}
