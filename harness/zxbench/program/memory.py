"""A loaded program's memory, by its labels."""

from collections.abc import Iterable, Iterator

from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.formats.locations import PAGED, address_of, checked_location, located
from zxbench.formats.numbers import checked_whole
from zxbench.machine import Spectrum
from zxbench.machine.engine import MEMORY_SIZE, ROM_SIZE
from zxbench.machine.model import on_48k
from zxbench.machine.spectrum import Place
from zxbench.program.guards import Guards

Ranges = Iterable[tuple[Place, int] | str]
"""Each is a start and a size, or for `readonly`, ALL_CODE."""
ALL_CODE = "code"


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
        """From the label's own bank or from `bank`, paged in or not. Or else from what is."""
        where = self._range(place, size, bank)
        return self.spectrum.read(where.start, len(where))

    def write(self, place: Place, data: bytes | Iterable[int], *, bank: int | None = None) -> None:
        try:
            data = data if isinstance(data, bytes) else bytes(list(data))
        except (TypeError, ValueError):
            raise InputError(
                f"the data for {place} must be bytes, or numbers of 0 to 255"
            ) from None
        where = self._range(place, len(data), bank)
        if where.start < ROM_SIZE:
            raise InputError(f"cannot write to {place}: {where.start:#06x} is in the ROM")
        self.spectrum.engine.store(where.start, data)

    def peek(self, place: Place, size: int = 1, *, bank: int | None = None) -> int:
        """The unsigned number in `size` bytes, low byte first."""
        return int.from_bytes(self.read(place, size, bank=bank), "little")

    def poke(self, place: Place, value: int, size: int = 1, *, bank: int | None = None) -> None:
        value = checked_whole(f"the value for {place}", value)
        size = len(self._range(place, size, bank))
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

    def _checked_guards(
        self, stack: int | None, writable: Ranges | None, readonly: Ranges | str | None
    ) -> Guards:
        listed = [
            where
            for where, _ in self._named_ranges("writable", () if writable is None else writable)
        ]
        in_rom = [one for one in listed if one.start < ROM_SIZE]
        in_ram = [range(max(one.start, ROM_SIZE), one.stop) for one in listed]
        # A list that only accepts some writes to the ROM leaves the RAM as free as it was.
        is_free = writable is None or (in_rom and not any(in_ram))
        return Guards(
            None if stack is None else checked_whole("stack", stack, least=0),
            None if is_free else in_ram,
            in_rom,
            {
                where: f"in {name}, which is read-only"
                for where, name in self._named_ranges(
                    "readonly", () if readonly is None else readonly
                )
            },
        )

    def _named_ranges(self, key: str, given: Ranges | str) -> Iterator[tuple[range, str]]:
        if not isinstance(given, Iterable) or (isinstance(given, str) and given != ALL_CODE):
            raise InputError(f"{key} lists (start, size) pairs, and {given!r} is not a list")
        for pair in [given] if isinstance(given, str) else given:
            if key == "readonly" and pair == ALL_CODE:
                yield from ((where, "the code") for where in self._code_ranges())
            elif isinstance(pair, tuple | list) and len(pair) == 2:
                where = self._range(*pair)
                yield where, pair[0] if isinstance(pair[0], str) else f"the range at {pair[0]}"
            else:
                raise InputError(f"{key} lists (start, size) pairs, and {pair!r} is not one")

    def _code_ranges(self) -> list[range]:
        """With no source to tell code from data, it is all that was loaded."""
        image = self.image
        parts = [(one.address, one.size, one.bank) for one in image.spans if one.is_code]
        if not parts and image.snapshot:
            raise InputError("readonly: only an SLD file can tell which part of a snapshot is code")
        parts = parts or [(one.address, len(one.data), one.bank) for one in image.segments]
        return [range(located(at, bank), located(at, bank) + size) for at, size, bank in parts]

    def _range(self, place: Place, size: int, bank: int | None = None) -> range:
        """The locations of some bytes."""
        start, size = self.address(place), checked_whole("a size", size)
        if not 0 <= start <= start + size <= MEMORY_SIZE:
            raise InputError(f"{size} byte(s) at {place} do not lie within the 64 KB")
        if bank is not None:
            start = checked_location(start, bank)
        elif isinstance(place, str) and start >= PAGED.start:
            start = self.image.location(place)
        if start > MEMORY_SIZE:
            start = self._reachable(start)
        return range(start, start + size)

    def _reachable(self, location: int) -> int:
        return location if self.spectrum.engine.has_paging else on_48k(location)
