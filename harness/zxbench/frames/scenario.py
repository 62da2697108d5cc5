"""What to play and how to cut it into passes, as the user said it."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

from zxbench.errors import InputError
from zxbench.image import MEMORY_SIZE, Image
from zxbench.machine.typist import key_script
from zxbench.spelling import checked_whole, whole_number

USUAL_COUNT = 500
MOST_PASSES = 1_000_000
LEAST_FRAMES, MOST_FRAMES = 0.001, 3_000


@dataclass(frozen=True, kw_only=True)
class Scenario:
    loop: str | int | None = None
    """With none, a pass runs from one interrupt to the next."""
    idle: Sequence[str | int] = ()
    per: float = 1
    """The frames that the work of a pass may take."""
    count: int | None = None
    """The passes that must be played. With none, USUAL_COUNT or until the program ends."""
    keys: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.per, Real) or not LEAST_FRAMES <= float(self.per) <= MOST_FRAMES:
            raise InputError(
                f"per is a number of frames from {LEAST_FRAMES} to {MOST_FRAMES:,}, "
                f"not {self.per!r:.40}"
            )
        if self.count is not None and checked_whole("count", self.count, least=1) > MOST_PASSES:
            raise InputError(f"count can be at most {MOST_PASSES:,}, not {self.count:,}")
        key_script(self.keys)

    @property
    def per_in_words(self) -> str:
        return f"{self.per:g} frame{'' if self.per == 1 else 's'}"


def code_address(images: Sequence[Image], place: str | int) -> int:
    """A number, a global label, or a local one, since a main loop's label often is."""
    if isinstance(place, str):
        if found := [image.symbols[place] for image in images if place in image.symbols]:
            return found[0]
        if (local := _local_address(images, place)) is not None:
            return local
        number = whole_number(place)
        if number is None:
            return _best_labelled(images, place).address(place)
    else:
        number = checked_whole("an address", place)
    if not 0 <= number < MEMORY_SIZE:
        raise InputError(f"{place!r} is not an address from 0 to {MEMORY_SIZE - 1}")
    return number


def _local_address(images: Sequence[Image], name: str) -> int | None:
    """It is named alone, or after its routine as in a profile: `play.again`."""
    matches, outer = {}, ""
    for label in (label for image in images for label in image.labels):
        if not label.is_local:
            outer = label.name
        elif name in (label.name, f"{outer}.{label.name}"):
            matches[label.address] = f"{outer}.{label.name}"
    if len(matches) > 1:
        names = ", ".join(f"{full} at {at:#06x}" for at, full in list(matches.items())[:5])
        raise InputError(f"several local labels are called {name!r}, such as {names}; pick one")
    return next(iter(matches), None)


def _best_labelled(images: Sequence[Image], name: str) -> Image:
    """The image that is most likely to suggest what was meant."""
    if not any(image.symbols for image in images):
        raise InputError(
            f"the program has no labels, so {name!r} is unknown; give an address or a symbol file"
        )
    return max(images, key=lambda image: len(image.symbols))
