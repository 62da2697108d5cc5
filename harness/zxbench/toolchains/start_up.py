"""Gives C's variables their first values, as the start-up code would before any call."""

from dataclasses import replace
from itertools import groupby

from zxbench.errors import InputError
from zxbench.formats.image import Image, Segment
from zxbench.formats.initialiser import run_initialiser
from zxbench.formats.locations import BANK_SIZE, MEMORY_SIZE
from zxbench.formats.symbols.records import StartUp


def started_up(image: Image, start_up: StartUp, name: str) -> Image:
    """A snapshot's variables are in use already."""
    cleared, values, target, code, keeps_loaded = start_up
    initialised = range(target, target + len(values))
    if image.snapshot:
        return image
    for area in filter(None, (cleared, initialised)):
        if area.start < BANK_SIZE or area.stop > MEMORY_SIZE:
            raise InputError(
                f"{name}: the variables at {area.start:#06x} do not lie in the RAM; "
                "link them elsewhere, as with sdcc --data-loc 0"
            )
    memory, is_loaded = bytearray(MEMORY_SIZE), bytearray(MEMORY_SIZE)
    for segment in filter(_is_in_view, image.segments):
        memory[segment.address : segment.end] = segment.data
        is_loaded[segment.address : segment.end] = b"\1" * len(segment.data)
    for area in filter(None, (values, code)):
        if area.stop > MEMORY_SIZE or not all(is_loaded[area.start : area.stop]):
            if image.tape:
                return image  # Its loader unpacks the program, which then starts itself up.
            raise InputError(
                f"{name}: the initial values at {area.start:#06x} are not in the program; "
                "check the origin, and that the file holds all that was linked"
            )
    first_values = memory[values.start : values.stop]
    if not keeps_loaded:
        memory[cleared.start : cleared.stop] = bytes(len(cleared))
    memory[initialised.start : initialised.stop] = first_values
    if code and not run_initialiser(memory, code):
        raise InputError(f"{name}: _GSINIT, the code that gives statics their values, has no end")
    for area in (cleared, initialised):
        image = _with_area(image, area, memory, is_loaded, is_blank=area is cleared)
    return image


def _is_in_view(segment: Segment) -> bool:
    return not segment.bank


def _with_area(
    image: Image, area: range, memory: bytearray, is_loaded: bytearray, *, is_blank: bool
) -> Image:
    """A binary has filling where the variables lie. Other files have nothing there."""

    def patched(segment: Segment) -> Segment:
        start, end = max(area.start, segment.address), min(area.stop, segment.end)
        if start >= end or not _is_in_view(segment):
            return segment
        data = bytearray(segment.data)
        data[start - segment.address : end - segment.address] = memory[start:end]
        return replace(segment, data=bytes(data))

    first, *further = map(patched, image.segments)
    for was_loaded, run in groupby(area, is_loaded.__getitem__):
        if not was_loaded:
            addresses = list(run)
            data = bytes(memory[addresses[0] : addresses[-1] + 1])
            further.append(Segment(addresses[0], data, is_work_area=is_blank))
    return replace(image, code=first.data, further_segments=tuple(further))
