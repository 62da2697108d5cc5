"""The bytes of a program that count, which leaves out its test data."""

from collections.abc import Sequence

from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.formats.locations import MEMORY_SIZE, bank_of, located


def counted_size(image: Image, data: Sequence[tuple[str, str | int | None]]) -> int:
    """`data` has labels, each with a size, with the label that ends it, or with None."""
    uncounted: set[int] = set()
    for label, ending in data:
        start = image.address(label)
        if ending is None:
            end = _next_label(image.seen_from(image.location(label)), start)
        else:
            end = image.address(ending) if isinstance(ending, str) else start + ending
        if end < start:
            raise InputError(f"{ending} comes before {label}, so it cannot end it")
        bank = bank_of(image.location(label))
        uncounted.update(located(at, bank) for at in range(start, min(end, MEMORY_SIZE)))
    return sum(
        at not in uncounted and located(at, one.bank or 0) not in uncounted
        for one in image.segments
        if not one.is_work_area
        for at in range(one.address, one.end)
    )


def _next_label(image: Image, start: int) -> int:
    """The address of the next global label or instruction, or else the end of memory."""
    labels = (label.address for label in image.landmarks if not label.is_local)
    code = (span.address for span in image.spans if span.is_code)
    later = (address for address in (*labels, *code) if address > start)
    return min(later, default=MEMORY_SIZE)
