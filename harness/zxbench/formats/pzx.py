"""Reads the sounds of a .pzx tape, through SkoolKit."""

from zxbench.errors import InputError
from zxbench.formats.sounds import STOP, Sound, damaged
from zxbench.formats.tap import check_count

SIGNATURE = b"PZXT"

_HEADING_SIZE = 8
_ONLY_ON_A_48K = b"\1\0"


def read_pzx(content: bytes, name: str, *, is_48k: bool) -> list[Sound]:
    """Blocks of other kinds have no sound, and the format says to pass over them."""
    from skoolkit.tape import _get_pzx_block

    sounds: list[Sound] = []
    start = 0
    while start < len(content):
        size = int.from_bytes(content[start + 4 : start + _HEADING_SIZE], "little")
        body = content[start : (start := start + _HEADING_SIZE + size)]
        try:
            _, block, _ = _get_pzx_block(body, 0, 0, False)
        except (IndexError, ValueError) as error:
            raise damaged(name) from error
        if start > len(content) or (block.block_id == "DATA" and not _is_whole(body, block)):
            raise damaged(name)
        if block.block_id == "PZXT" and (version := body[_HEADING_SIZE]) != 1:
            raise InputError(f"{name}: version {version} of PZX is not supported; use version 1")
        if block.block_id == "STOP":
            if not block.block_data.startswith(_ONLY_ON_A_48K):
                sounds.append(STOP)
            elif is_48k:
                break
        elif block.timings:
            sounds.append(block)
        check_count(len(sounds), name)
    return sounds


def _is_whole(body: bytes, block: Sound) -> bool:
    bits = int.from_bytes(body[_HEADING_SIZE : _HEADING_SIZE + 4], "little") % 2**31
    return 8 * len(block.data) >= bits
