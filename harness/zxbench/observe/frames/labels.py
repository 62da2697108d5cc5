"""Finds the loop label and the idle labels in a program."""

from collections.abc import Sequence

from zxbench.errors import InputError
from zxbench.formats.image import MEMORY_SIZE, Image
from zxbench.formats.locations import format_location, located
from zxbench.formats.numbers import checked_whole, whole_number

_SHOWN_MATCHES = 5


def code_location(images: Sequence[Image], place: str | int) -> int:
    """A number, a global label, or a local one, since a main loop's label often is."""
    if isinstance(place, str):
        if found := [image.location(place) for image in images if place in image.symbols]:
            return found[0]
        if (local := _local_location(images, place)) is not None:
            return local
        number = whole_number(place)
        if number is None:
            return _best_labelled(images, place).location(place)
    else:
        number = checked_whole("an address", place)
    if not 0 <= number < MEMORY_SIZE:
        raise InputError(f"{place!r} is not an address from 0 to {MEMORY_SIZE - 1}")
    return number


def _local_location(images: Sequence[Image], name: str) -> int | None:
    """It is named alone, or after its routine as in a profile: `play.again`."""
    matches, outer = {}, ""
    for label in (label for image in images for label in image.labels):
        if not label.is_local:
            outer = label.name
        elif name in (label.name, f"{outer}.{label.name}"):
            matches[located(label.address, label.bank)] = f"{outer}.{label.name}"
    if len(matches) > 1:
        listed = [f"{full} at {format_location(location)}" for location, full in matches.items()]
        names = ", ".join(listed[:_SHOWN_MATCHES])
        raise InputError(f"several local labels are called {name!r}, such as {names}; pick one")
    return next(iter(matches), None)


def _best_labelled(images: Sequence[Image], name: str) -> Image:
    """The image that is most likely to suggest what was meant."""
    if not images or not (":" in name or any(image.symbols for image in images)):
        raise InputError(
            f"the program has no labels, so {name!r} is unknown; give an address or a symbol file"
        )
    return max(images, key=lambda image: len(image.symbols))
