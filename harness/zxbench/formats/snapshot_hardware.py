"""Finds in one of SkoolKit's snapshots the hardware that its program cannot run without.

An add-on that is only attached is left out, as are the keyboard's issue and late timings.
"""

from typing import Any

_ALWAYS = None
# For each kind of SZX block: the device, and the byte and the bits that say it is paged in.
_SZX_ADD_ONS = {
    b"IF1\0": ("the Interface 1's ROM", (0, 4)),
    b"B128": ("TR-DOS", (0, 4)),
    b"PLSD": ("the +D's ROM", (0, 1)),
    b"OPUS": ("the Opus Discovery's ROM", (0, 1)),
    b"MFCE": ("the Multiface's ROM", (1, 1)),
    b"USPE": ("the Currah speech ROM", (0, 1)),
    b"DIDE": ("the DivIDE's memory", (0, 2)),
    b"DMMC": ("the DivMMC's memory", (0, 2)),
    b"SNET": ("the Spectranet's memory", (0, 1)),
    b"LEC\0": ("the LEC memory", (0, 1)),
    b"ZXAT": ("a ZXATASP", _ALWAYS),
    b"ZXCF": ("a ZXCF", _ALWAYS),
    b"IF2R": ("a cartridge", _ALWAYS),
    b"ROM\0": ("a ROM of its own", _ALWAYS),
}
# Offsets in the header of a .z80 file, where 0xFF means that it is paged in.
_Z80_ADD_ONS = {36: "the Interface 1's ROM", 59: "the +D's ROM", 60: "the Multiface's ROM"}
_Z80_HARDWARE_FLAGS, _MODIFIED = 37, 0x80
_SZX_MACHINE, _SZX_16K = 6, 0
_SNA_TR_DOS = 0xC003
"""Its offset after the header of a 128K's file."""


def is_16k(saved: Any) -> bool:
    """SkoolKit takes one for a 48K."""
    if saved.type == "SZX":
        return bool(saved.header[_SZX_MACHINE] == _SZX_16K)
    is_modified = _byte(saved.header, _Z80_HARDWARE_FLAGS) & _MODIFIED
    return bool(saved.type == "Z80" and saved.machine == "48K" and is_modified)


def paged_add_on(saved: Any) -> str | None:
    if saved.type == "SNA":
        return "TR-DOS" if _byte(saved.tail, _SNA_TR_DOS) == 1 else None
    if saved.type == "Z80":
        paged = (name for at, name in _Z80_ADD_ONS.items() if _byte(saved.header, at) == 0xFF)
        return next(paged, None)
    for kind, (name, flag) in _SZX_ADD_ONS.items():
        if kind in saved.blocks and (flag is None or _byte(saved.blocks[kind], flag[0]) & flag[1]):
            return name
    return None


def _byte(data: Any, offset: int) -> int:
    return int(data[offset]) if offset < len(data) else 0
