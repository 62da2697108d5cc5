"""Reads the sounds of a .tzx tape, through SkoolKit, in the order in which they are played."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from copy import copy

from zxbench.errors import InputError
from zxbench.formats import tzx_pulses
from zxbench.formats.sounds import MAX_PULSES, STOP, Sound, damaged
from zxbench.formats.tap import MAX_BLOCKS, check_count

SIGNATURE = b"ZXTape!\x1a"

_HEADING_SIZE = len(SIGNATURE) + 2
_DIRECT, _CSW, _GENERALIZED, _PAUSE = 0x15, 0x18, 0x19, 0x20
_JUMP, _LOOP_START, _LOOP_END, _CALL, _RETURN = range(0x23, 0x28)
_STOP_IF_48K, _LEVEL = 0x2A, 0x2B
_DECODERS = {_CSW: tzx_pulses.csw_timings, _GENERALIZED: tzx_pulses.generalized_timings}
_COUNTERS = {
    _DIRECT: tzx_pulses.count_direct,
    _CSW: tzx_pulses.count_csw,
    _GENERALIZED: tzx_pulses.count_generalized,
}
_REFUSED = {0x16: "Commodore 64 data", 0x17: "Commodore 64 data", 0x40: "a snapshot"}
_MAX_STEPS = 10 * MAX_BLOCKS


def read_tzx(content: bytes, name: str, *, is_48k: bool) -> list[Sound]:
    """Blocks that describe the tape, and menus of its parts, have no sound."""
    if len(content) < _HEADING_SIZE:
        raise damaged(name)
    if (version := content[len(SIGNATURE)]) != 1:
        raise InputError(f"{name}: version {version} of TZX is not supported; use version 1")
    sounds: list[Sound] = []
    level = None
    for block in _in_order(list(_blocks(content, name)), name):
        if block.block_id == _STOP_IF_48K and is_48k:
            break
        if block.block_id == _LEVEL:
            level = block.body[-1] & 1
        elif block.block_id == _PAUSE and not block.timings.pause:
            sounds.append(STOP)
        elif block.timings:
            sounds.append(sound := copy(block))
            if level is not None:
                sound.timings = copy(sound.timings)
                sound.timings.polarity, level = level, None
        check_count(len(sounds), name)
    return sounds


def _blocks(content: bytes, name: str) -> Iterator[Sound]:
    """SkoolKit's own loop passes over a short last block, and drops the operands of a jump."""
    from skoolkit import SkoolKitError
    from skoolkit.tape import _get_tzx_block

    start, number, pulses = _HEADING_SIZE, 0, 0
    while start < len(content):
        check_count(number := number + 1, name)
        kind = content[start]
        if kind in _REFUSED:
            raise InputError(f"{name}: block {number} is {_REFUSED[kind]}, which cannot be played")
        try:
            # A few bytes can stand for so many pulses that listing them would take minutes.
            if kind in _COUNTERS:
                pulses += _COUNTERS[kind](memoryview(content)[start + 1 :])
            if pulses > MAX_PULSES:
                raise InputError(f"{name}: the tape has over {MAX_PULSES:,} pulses, the limit")
            end, block = _get_tzx_block(content, start, number, False, True)
            block.body, start = content[start + 1 : end], end
            if end > len(content):
                raise damaged(name)
            if kind in _DECODERS:
                block.timings = _DECODERS[kind](block.body)
        except SkoolKitError as error:
            raise InputError(
                f"{name}: block {number} is of the unknown type {kind:#04x}; "
                "the tape is damaged, or is for another computer"
            ) from error
        except (IndexError, ValueError, ZeroDivisionError, struct.error, zlib.error) as error:
            raise damaged(name) from error
        yield block


def _in_order(blocks: Sequence[Sound], name: str) -> Iterator[Sound]:
    """Follow the jumps, the loops and the calls. The format does not let two of a kind nest."""
    at, loop_start, rounds_left = 0, 0, 0
    after_return: list[int] = []
    for _ in range(_MAX_STEPS):
        if at == len(blocks):
            return
        if not 0 <= at < len(blocks):
            raise InputError(f"{name}: a jump or a call leads off the tape, which is damaged")
        block, following = blocks[at], at + 1
        if block.block_id == _JUMP:
            following = at + _offsets(block.body)[0]
        elif block.block_id == _LOOP_START:
            loop_start, rounds_left = following, int.from_bytes(block.body, "little") - 1
        elif block.block_id == _LOOP_END and rounds_left > 0:
            following, rounds_left = loop_start, rounds_left - 1
        elif block.block_id == _CALL:
            after_return = [following, *(at + one for one in reversed(_offsets(block.body[2:])))]
            following = after_return.pop()
        elif block.block_id == _RETURN and after_return:
            following = after_return.pop()
        yield block
        at = following
    raise InputError(f"{name}: the tape's jumps and loops go on past {_MAX_STEPS:,} blocks")


def _offsets(operands: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(operands) // 2}h", operands)
