"""A loaded program's memory, by its labels."""

from collections.abc import Iterable

from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.formats.locations import PAGED, address_of, checked_location
from zxbench.formats.numbers import checked_whole
from zxbench.machine import Spectrum
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.model import on_48k
from zxbench.machine.spectrum import Place


class LabelledMemory:
    spectrum: Spectrum
    image: Image
    """The machine code, with the bank that each part of it lies in."""

    def address(self, place: Place) -> int:
        if isinstance(place, str):
            symbols = self.image.symbols
            return symbols[place] if place in symbols else address_of(self.image.location(place))
        return checked_whole("an address", place)

    def read(self, place: Place, size: int, *, bank: int | None = None) -> bytes:
        """Bytes from `bank` or the label's own bank, or else from the one that is paged in."""
        where = self.locations(place, size, bank)
        return self.spectrum.read(where.start, len(where))

    def write(self, place: Place, data: bytes | Iterable[int], *, bank: int | None = None) -> None:
        try:
            data = data if isinstance(data, bytes) else bytes(list(data))
        except (TypeError, ValueError):
            raise InputError(
                f"the data for {place} must be bytes, or numbers of 0 to 255"
            ) from None
        where = self.locations(place, len(data), bank)
        if where.start < ROM_SIZE:
            raise InputError(f"cannot write to {place}: {where.start:#06x} is in the ROM")
        self.spectrum.engine.store(where.start, data)

    def peek(self, place: Place, size: int = 1, *, bank: int | None = None) -> int:
        """The unsigned number in `size` bytes, low byte first."""
        return int.from_bytes(self.read(place, size, bank=bank), "little")

    def poke(self, place: Place, value: int, size: int = 1, *, bank: int | None = None) -> None:
        value = checked_whole(f"the value for {place}", value)
        size = len(self.locations(place, size, bank))
        if not -(256**size) // 2 <= value < 256**size:
            raise InputError(f"{value} does not fit in the {size} byte(s) at {place}")
        self.write(place, (value % 256**size).to_bytes(size, "little"), bank=bank)

    def _stacked(self, arguments: Iterable[Place | bytes]) -> bytes:
        if isinstance(arguments, str | bytes) or not isinstance(arguments, Iterable):
            raise InputError(f"stack_args takes a list, such as [1, 2], not {arguments!r:.40}")
        return b"".join(one if isinstance(one, bytes) else self._word(one) for one in arguments)

    def _word(self, argument: Place) -> bytes:
        what = "each of stack_args"
        word = (
            self.address(argument) if isinstance(argument, str) else checked_whole(what, argument)
        )
        if not -0x8000 <= word <= 0xFFFF:
            raise InputError(f"{word} in stack_args does not fit in a word; give it as bytes")
        return (word & 0xFFFF).to_bytes(2, "little")

    def locations(self, place: Place, size: int, bank: int | None = None) -> range:
        """The locations of some bytes."""
        start, size = self.address(place), checked_whole("a size", size)
        if not 0 <= start <= start + size <= MEMORY_SIZE:
            raise InputError(f"{size} byte(s) at {place} do not lie within the 64 KB")
        if bank is not None:
            start = checked_location(start, bank)
        elif isinstance(place, str) and start >= PAGED.start:
            start = self.image.location(place)
        if start > MEMORY_SIZE and not self.spectrum.engine.has_paging:
            start = on_48k(start)
        return range(start, start + size)
