"""What sets one kind of Spectrum apart from another, as data."""

from dataclasses import dataclass

from zxbench.errors import InputError
from zxbench.image import BANK_SIZE, Segment

CONTENDED_RAM = range(0x4000, 0x8000)


@dataclass(frozen=True)
class Model:
    name: str
    mhz: float
    frame: int
    """T-states from one interrupt to the next."""
    interrupt_length: int
    """T-states at the top of a frame during which the interrupt can be taken."""
    rom: str
    """The name of the ROM's file in SkoolKit."""
    banks: tuple[int, int, int]
    """The RAM banks at 0x4000, 0x8000 and 0xC000, numbered as on a 128K."""

    def check_fits(self, segment: Segment) -> None:
        """Refuse bytes that are meant for the ROM, or for a bank that is not at their address."""
        if segment.address < BANK_SIZE:
            raise InputError(
                f"the code starts at {segment.address}, which is in the ROM; "
                f"give it an ORG of {BANK_SIZE} or more"
            )
        if segment.bank not in (None, self.banks[segment.address // BANK_SIZE - 1]):
            raise InputError(
                f"the code at {segment.address} is for bank {segment.bank}, "
                f"which a {self.name} Spectrum cannot page in there"
            )


SPECTRUM_48K = Model(
    name="48K", mhz=3.5, frame=69_888, interrupt_length=32, rom="48.rom", banks=(5, 2, 0)
)
