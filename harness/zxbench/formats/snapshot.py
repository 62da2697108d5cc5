"""Reads .sna, .z80 and .szx snapshots, and writes the last two, through SkoolKit."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from zxbench.errors import InputError
from zxbench.formats.files import read_bytes
from zxbench.formats.image import Image, Segment, Snapshot
from zxbench.formats.locations import BANK_SIZE, BANKS, FIXED_BANKS, MEMORY_SIZE, PAGED
from zxbench.formats.snapshot_hardware import is_16k, paged_add_on

SNAPSHOT_ENDINGS = (".sna", ".z80", ".szx")
WRITTEN_ENDINGS = (".szx", ".z80")
"""A .sna cannot hold the time within the frame, nor the sound chip."""

_MAX_BYTES = 512 * 1024
_MACHINES = {"48K": "48k", "128K": "128k", "+2": "128k"}
_BANK_COUNTS = {"48k": 3, "128k": 8}
_Z80_FLAGS, _SZX_FLAGS = 12, 34
"""Offsets in a .z80 file's header, and in an SZX file's block of registers."""
_FOLLOWS_EI, _HALTED, _SPEAKER = 1, 2, 0x10
_SWAPS_A_AND_F = re.compile(rb"libspectrum: 0\.(?:[0-4]\.|5\.0(?!\d))")
"""These versions of Fuse's library wrote the two in the wrong order."""


def read_snapshot(path: Path) -> Image:
    from skoolkit import SkoolKitError
    from skoolkit.snapshot import Snapshot as Saved

    content = read_bytes(path, _MAX_BYTES)
    damaged = f"{path}: the snapshot is damaged, or is not a {path.suffix} file; save it again"
    if path.suffix.lower() == ".z80" and content[_Z80_FLAGS : _Z80_FLAGS + 1] == b"\xff":
        content = content[:_Z80_FLAGS] + b"\1" + content[_Z80_FLAGS + 1 :]  # So the format says.
    try:
        saved = Saved.get(content, path.suffix[1:]) if content else None
    except (SkoolKitError, IndexError, ValueError, TypeError) as error:
        raise InputError(damaged) from error
    if saved is not None and (saved.machine not in _MACHINES or is_16k(saved)):
        raise InputError(f"{path}: this model is not supported; save it from a 48K, a 128K or a +2")
    if saved is None or not _is_whole(saved):
        raise InputError(damaged)
    if add_on := paged_add_on(saved):
        raise InputError(
            f"{path}: it was saved with {add_on} in use, which is not emulated; save it without"
        )
    if saved.type == "SNA" and saved.machine == "48K":
        if not BANK_SIZE <= saved.sp < MEMORY_SIZE - 1:
            raise InputError(damaged)
        saved.sp = (saved.sp + 2) % MEMORY_SIZE  # This format keeps PC on the stack.
    if saved.type == "SZX" and _SWAPS_A_AND_F.search(saved.blocks.get(b"CRTR", b"")):
        saved.a, saved.f, saved.a2, saved.f2 = saved.f, saved.a, saved.f2, saved.a2
    return snapshot_image(saved)


def snapshot_image(saved: Any) -> Image:
    """The image of one of SkoolKit's snapshots."""
    machine, ram = _MACHINES[saved.machine], saved.ram(-1)
    # The first version of SZX has no flags.
    has_flags = saved.type == "SZX" and bytes(saved.header[4:6]) > b"\1\0"
    flags = saved.blocks[b"Z80R"][_SZX_FLAGS] if has_flags else 0
    state = Snapshot(
        machine=machine,
        registers=_registers(saved),
        tstates=saved.tstates,
        border=saved.border,
        paging=saved.out7ffd if machine == "128k" else 0,
        ay_selected=saved.outfffd,
        ay_registers=bytes(saved.ay),
        speaker=bool(saved.outfe & _SPEAKER),
        is_halted=bool(flags & _HALTED),
        follows_ei=bool(flags & _FOLLOWS_EI),
        is_in_nmi=bool(saved.iff2 and not saved.iff1),
    )
    if machine == "48k":
        return Image(BANK_SIZE, bytes(ram), snapshot=state, entry=saved.pc)
    segments = [
        Segment(
            FIXED_BANKS.get(bank, PAGED.start), bytes(ram[bank * BANK_SIZE :][:BANK_SIZE]), bank
        )
        for bank in dict.fromkeys([*FIXED_BANKS, *BANKS])
    ]
    return Image.of(segments, snapshot=state, entry=saved.pc)


def snapshot_file(image: Image, extension: str) -> bytes:
    """The file for an image that `Spectrum.snapshot` gave."""
    from skoolkit.snapshot import SZX, Z80

    state = image.snapshot
    assert state is not None
    settings = {name: state.registers[name] for name in ("iff", "im")}
    settings |= {"tstates": state.tstates, "border": state.border}
    settings["fe"] = state.border | _SPEAKER * state.speaker
    ram: list[Any] = list(image.code)
    if state.machine == "128k":
        banks = {segment.bank: segment.data for segment in image.segments}
        ram = [list(banks[bank]) for bank in BANKS]
        settings |= {"7ffd": state.paging, "fffd": state.ay_selected}
        settings |= {f"ay[{number}]": value for number, value in enumerate(state.ay_registers)}
    saved = (SZX if extension.lower() == ".szx" else Z80)(ram=ram, machine=state.machine.upper())
    saved.set_registers_and_state(_assignments(_by_skoolkit_name(state)), _assignments(settings))
    return bytes(saved.data())


def _by_skoolkit_name(state: Snapshot) -> dict[str, int]:
    pairs = state.registers
    named = {name: pairs[name] for name in ("bc", "de", "hl", "ix", "iy", "sp", "pc")}
    named |= {f"^{name}": pairs[f"alt_{name}"] for name in ("bc", "de", "hl")}
    for pair, (high, low) in {"af": ("a", "f"), "alt_af": ("^a", "^f"), "ir": ("i", "r")}.items():
        named[high], named[low] = divmod(pairs[pair], 256)
    return named


def _assignments(values: Mapping[str, int]) -> list[str]:
    return [f"{name}={value}" for name, value in values.items()]


def _is_whole(saved: Any) -> bool:
    """SkoolKit takes a file that ends between two of its parts."""
    banks = [bank for bank in saved.memory.banks if bank and len(bank) == BANK_SIZE]
    return (
        len(banks) == _BANK_COUNTS[_MACHINES[saved.machine]]
        and all(saved.memory.memory)
        and (saved.type != "SZX" or b"Z80R" in saved.blocks)
        and len(saved.ay) == 16
        and saved.im < 3
    )


def _registers(saved: Any) -> Mapping[str, int]:
    return {
        **{name: getattr(saved, name) for name in ("bc", "de", "hl", "ix", "iy", "sp", "pc", "im")},
        **{f"alt_{name}": getattr(saved, f"{name}2") for name in ("bc", "de", "hl")},
        "af": saved.a << 8 | saved.f,
        "alt_af": saved.a2 << 8 | saved.f2,
        "ir": saved.i << 8 | saved.r,
        "iff": int(bool(saved.iff1)),
    }
