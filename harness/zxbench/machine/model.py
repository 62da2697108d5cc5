"""What sets one kind of Spectrum apart from another, as data."""

from dataclasses import dataclass

from zxbench.errors import InputError
from zxbench.formats.image import Segment
from zxbench.formats.locations import BANK_SIZE, address_of, bank_of, format_location


@dataclass(frozen=True)
class Model:
    name: str
    mhz: float
    frame: int
    """T-states from one interrupt to the next."""
    interrupt_length: int
    """T-states at the top of a frame during which the interrupt can be taken."""
    line: int
    """T-states in a scan line."""
    first_pixel: int
    """The T-state of a frame at which the beam reaches the top left of the picture."""
    roms: tuple[str, ...]
    """The names of the ROMs' files in SkoolKit. The last holds 48 BASIC."""
    banks: tuple[tuple[int, ...], ...]
    """The RAM banks that can be at 0x4000, 0x8000 and 0xC000, numbered as on a 128K."""

    @property
    def machine(self) -> str:
        """As users and stored files spell it."""
        return self.name.lower()

    @property
    def has_paging(self) -> bool:
        return len(self.roms) > 1

    def check_fits(self, segment: Segment) -> None:
        """Refuse bytes that are meant for the ROM, or for a bank that is not at their address."""
        if segment.address < BANK_SIZE:
            raise InputError(
                f"the code starts at {segment.address}, which is in the ROM; "
                f"give it an ORG of {BANK_SIZE} or more"
            )
        if segment.bank not in (None, *self.banks[segment.address // BANK_SIZE - 1]):
            raise InputError(
                f"the code at {segment.address} is for bank {segment.bank}, "
                f"which a {self.name} Spectrum cannot page in there"
                + ("" if self.has_paging else f"; {USE_128K}")
            )


SPECTRUM_48K = Model(
    name="48K",
    mhz=3.5,
    frame=69_888,
    interrupt_length=32,
    line=224,
    first_pixel=14_336,
    roms=("48.rom",),
    banks=((5,), (2,), (0,)),
)
SPECTRUM_128K = Model(
    name="128K",
    mhz=3.5469,
    frame=70_908,
    interrupt_length=36,
    line=228,
    first_pixel=14_362,
    roms=("128-0.rom", "128-1.rom"),
    banks=((5,), (2,), tuple(range(8))),
)
USE_128K = 'use --machine 128k, or machine = "128k" in a project or in Python'

_MODELS = {model.machine: model for model in (SPECTRUM_48K, SPECTRUM_128K)}


def model_named(machine: str) -> Model:
    if not isinstance(machine, str) or machine.lower() not in _MODELS:
        raise InputError(f"there is no machine {machine!r:.40}; use {' or '.join(_MODELS)}")
    return _MODELS[machine.lower()]


def on_48k(location: int) -> int:
    """A location as a plain address. The top of a 48K's RAM counts as bank 0."""
    bank = bank_of(location)
    if bank:
        raise InputError(f"a 48K has no {format_location(location)}; {USE_128K}")
    return location if bank is None else address_of(location)
