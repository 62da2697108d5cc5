"""Fits an image to the machine that it is loaded into: one with banks, or one without."""

from dataclasses import replace
from typing import TypeVar

from zxbench.formats.image import Image, Label, Segment, Span
from zxbench.formats.locations import PAGED, address_of, bank_of, located

_Placed = TypeVar("_Placed", Label, Span)


def without_banks(image: Image) -> Image:
    """The image for a 48K, where no label has a bank and no segment names bank 0."""
    parts: list[Label | Span | Segment] = [*image.labels, *image.spans, *image.segments]
    directives = tuple(replace(d, location=address_of(d.location)) for d in image.directives)
    parts += [*image.displaced, *(one.segments[0] for one in image.overlays)]
    is_flat = all(one.bank is None for one in parts) and not image.symbol_banks
    if is_flat and directives == image.directives:
        return image
    # Code for one bank alone may have been built for a 48K as well.
    banks = {one.bank or 0 for one in image.labels if one.address in PAGED}
    lost = banks - {0} if len(banks) > 1 else set()
    refusals = {
        name: f"{name} is in bank {bank}, and a 48K has no banks; choose the machine 128k"
        for name, bank in image.symbol_banks.items()
        if bank in lost
    }
    first, *further = (one if one.bank else replace(one, bank=None) for one in image.segments)
    return replace(
        image,
        bank=first.bank,
        further_segments=tuple(further),
        symbol_banks={},
        refusals={**image.refusals, **refusals},
        labels=tuple(replace(one, bank=None) for one in image.labels if one.bank not in lost),
        spans=tuple(replace(one, bank=None) for one in image.spans if one.bank not in lost),
        displaced=tuple(replace(one, bank=None) for one in image.displaced),
        overlays=tuple(replace(without_banks(one), bank=None) for one in image.overlays),
        directives=tuple(
            flat
            for flat, one in zip(directives, image.directives, strict=True)
            if bank_of(one.location) not in lost
        ),
    )


def loaded_into(image: Image, bank: int) -> Image:
    """The image, with this bank given to all that names none and lies from 0xC000 up."""
    loose = [one for one in image.segments if one.bank is None and one.end > PAGED.start]
    if not loose or image.loaded_bank is not None:
        return image

    def is_loaded(location: int) -> bool:
        return location in PAGED and any(one.address <= location <= one.end for one in loose)

    def pinned(one: _Placed) -> _Placed:
        return replace(one, bank=bank) if one.bank is None and is_loaded(one.address) else one

    labels, spans = tuple(map(pinned, image.landmarks)), tuple(map(pinned, image.spans))
    directives = tuple(
        replace(one, location=located(one.location, bank)) if is_loaded(one.location) else one
        for one in image.directives
    )
    return replace(image, labels=labels, spans=spans, directives=directives, loaded_bank=bank)
