"""The ROMs: where they come from, and the locations in them that the bench knows."""

from importlib.resources import files
from os import PathLike
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.files import read_bytes
from zxbench.formats.locations import BANK_SIZE, EDITOR_ROM
from zxbench.machine.model import SPECTRUM_48K, Model

RESET = 0x0000
LOAD_BYTES = 0x0556
LOAD_RETURN = 0x053F
LOAD_START = 0x056C
"""Where LD-BYTES first listens to the tape. Loaders enter it at various points before this."""
LOAD_END = 0x05E2
REPORT = 0x1303
REPORT_MESSAGES = 0x1391
KEY_WAIT = 0x15DE
LINE_SCAN = 0x1B17
LINE_RUN = 0x1B8A
INKEY = 0x2634
UNUSED = 0x3CF0
"""Never executed, so a routine that is called by the bench can return to it."""
FONT = 0x3D00

# 128 BASIC has an editor and an interpreter of its own, and calls on 48 BASIC for the rest.
COMMAND_128 = EDITOR_ROM + 0x026B
REPORT_128 = EDITOR_ROM + 0x0321
REPORT_HALTS = frozenset([REPORT, EDITOR_ROM + 0x032C, EDITOR_ROM + 0x032D])
"""Where PC is while BASIC halts before a report, and in 128 BASIC as it wakes."""
REPORT_MESSAGES_128 = 0x046C
"""In ROM 0, the addresses of the messages from `a` on."""
LINE_RUN_128 = EDITOR_ROM + 0x1838
KEY_WAIT_128 = EDITOR_ROM + 0x3683
REPORT_WAIT_128 = EDITOR_ROM + 0x25E3
"""A report stays on the screen until a key is pressed."""
KEY_TAKEN_128 = EDITOR_ROM + 0x3689
KEY_WAITS = frozenset([KEY_WAIT, KEY_WAIT_128, REPORT_WAIT_128])
PAGING_ROUTINES = range(0x5B00, 0x5B58)
"""A 128K's ROMs copy these to RAM, to get from one to the other."""


def read_rom(path: str | PathLike[str] | None = None, model: Model = SPECTRUM_48K) -> bytes:
    """The user's ROMs, or else those that SkoolKit ships, end to end."""
    if path is None:
        folder = files("skoolkit") / "resources"
        return b"".join((folder / name).read_bytes() for name in model.roms)
    rom, size = read_bytes(Path(path), limit=1 << 20), BANK_SIZE * len(model.roms)
    if len(rom) != size:
        order = "; join ROM 0 and ROM 1 in one file" if model.has_paging else ""
        raise InputError(
            f"{path}: a {model.name} ROM has {size:,} bytes, and this has {len(rom):,}{order}"
        )
    return rom
