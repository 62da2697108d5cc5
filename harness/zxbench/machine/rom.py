"""The 48K ROM: where it comes from, and the addresses in it that the bench knows."""

from importlib.resources import files
from os import PathLike
from pathlib import Path

from zxbench.errors import InputError
from zxbench.files import read_bytes
from zxbench.machine.engine import ROM_SIZE
from zxbench.machine.model import SPECTRUM_48K, Model

RESET = 0x0000
LOAD_BYTES = 0x0556
LOAD_RETURN = 0x053F
REPORT = 0x1303
REPORT_MESSAGES = 0x1391
KEY_WAIT = 0x15DE
LINE_SCAN = 0x1B17
LINE_RUN = 0x1B8A
INKEY = 0x2634
UNUSED = 0x3CF0
"""Never executed, so a routine that is called by the bench can return to it."""
FONT = 0x3D00


def read_rom(path: str | PathLike[str] | None = None, model: Model = SPECTRUM_48K) -> bytes:
    """The user's ROM, or else the one that SkoolKit ships."""
    if path is None:
        return (files("skoolkit") / "resources" / model.rom).read_bytes()
    rom = read_bytes(Path(path), limit=1 << 20)
    if len(rom) != ROM_SIZE:
        raise InputError(f"{path}: a 48K ROM has {ROM_SIZE:,} bytes, and this has {len(rom):,}")
    return rom
