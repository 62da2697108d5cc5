"""Finds a label of a loop or of a key script, which may be a local one."""

from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.formats.locations import format_location, located
from zxbench.formats.numbers import checked_whole, whole_number

_SHOWN_MATCHES = 5


def code_location(image: Image, place: str | int) -> int:
    """A number, a global label, or a local one, since a main loop's label often is."""
    if not isinstance(place, str):
        place = str(checked_whole("an address", place))
    if place not in image.symbols and (local := _local_location(image, place)) is not None:
        return local
    if not image.symbols and ":" not in place and whole_number(place) is None:
        raise InputError(
            f"the program has no labels, so {place!r} is unknown; give an address or a symbol file"
        )
    return image.location(place)


def _local_location(image: Image, name: str) -> int | None:
    """It is named alone, or after its routine as in a profile: `play.again`."""
    matches, outer = {}, ""
    for label in image.labels:
        if not label.is_local:
            outer = label.name
        elif name in (label.name, f"{outer}.{label.name}"):
            matches[located(label.address, label.bank)] = f"{outer}.{label.name}"
    if len(matches) > 1:
        listed = [f"{full} at {format_location(location)}" for location, full in matches.items()]
        names = ", ".join(listed[:_SHOWN_MATCHES])
        raise InputError(f"several local labels are called {name!r}, such as {names}; pick one")
    return next(iter(matches), None)
