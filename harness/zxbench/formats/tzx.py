"""Reads a tape of either format, .tzx or .tap, with the pulses that would be heard from it."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zxbench.errors import InputError
from zxbench.formats.files import read_bytes
from zxbench.formats.tap import (
    MAX_BLOCKS,
    MAX_TAPE_BYTES,
    FileKind,
    Tape,
    TapeFile,
    scan_tape,
    tape_files,
)

TAPE_ENDINGS = (".tap", ".tzx")

_SIGNATURE = b"ZXTape!\x1a"
_STANDARD, _TURBO, _PAUSE, _LOOP_START, _LOOP_END, _STOP_IF_48K = 0x10, 0x11, 0x20, 0x24, 0x25, 0x2A
_GLUE = _SIGNATURE + b"\1\x14"
"""A block that does nothing. It is the same as the start of a file, so that files can be joined."""


Sound = Any
"""SkoolKit's TapeBlock: some pulses, with the bytes that they stand for."""


@dataclass(frozen=True)
class Recording:
    tape: Tape
    """The blocks that the ROM could load."""
    content: bytes
    tzx_sounds: Sequence[Sound] = ()

    @property
    def is_standard(self) -> bool:
        """All of it is at the ROM's own speed."""
        return all(sound.block_id in (_STANDARD, _PAUSE) for sound in self.tzx_sounds)

    def sounds(self) -> Sequence[Sound]:
        """Each has the `index` of its block in `tape`, or None."""
        if self.tzx_sounds:
            return self.tzx_sounds
        from skoolkit.tape import parse_tap

        sounds = [sound for sound in parse_tap(self.content).blocks if sound.timings]
        for sound in sounds:
            sound.index = sound.number - 1
        return sounds


def read_recording(path: Path, *, is_48k: bool = True) -> Recording:
    """The format is told by the content, since tapes are often misnamed."""
    content = read_bytes(path, MAX_TAPE_BYTES)
    if not content.startswith(_SIGNATURE):
        return Recording(scan_tape(content, str(path)), content)
    tape, sounds = Tape(str(path)), []
    for sound in _as_played(_parse(content, tape.name), tape.name, is_48k):
        sound.index = None
        if sound.block_id in (_STANDARD, _TURBO):
            sound.index = len(tape.blocks)
            tape.add(bytes(sound.data))
        sounds.append(sound)
    if not tape.blocks:
        raise InputError(f"{path}: the tape holds no block that the ROM can load")
    tape.check(())
    return Recording(tape, content, sounds)


def read_programs(path: Path) -> tuple[list[TapeFile], list[str]]:
    """The BASIC on a tape, and warnings of any damage to the rest."""
    tape = read_recording(path, is_48k=False).tape
    warnings = tape.check(tape.indices_of(FileKind.PROGRAM))
    return [file for file in tape_files(tape.blocks) if file.kind == FileKind.PROGRAM], warnings


def _parse(content: bytes, name: str) -> list[Sound]:
    from skoolkit import SkoolKitError
    from skoolkit.tape import parse_tzx

    try:
        # SkoolKit passes over a short last block. Such a block would swallow the one added here.
        blocks = parse_tzx(content + _GLUE, stop=MAX_BLOCKS + 2, info=False, timings=True).blocks
    except (SkoolKitError, IndexError):
        blocks = []
    _check_count(len(blocks), name)
    if not blocks or blocks[-1].block_id != _GLUE[0]:
        raise InputError(f"{name}: the tape is truncated or damaged; copy or build it again")
    return list(blocks[:-1])


def _as_played(blocks: Sequence[Sound], name: str, is_48k: bool) -> Iterator[Sound]:
    played: list[Sound] = []
    loop_start, repeats = 0, 1
    for block in blocks:
        if block.timings and block.timings.error:
            raise InputError(f"{name}: {block.timings.error}; save a snapshot from an emulator")
        if block.block_id == _STOP_IF_48K and is_48k:
            break
        if block.block_id == _LOOP_START:
            loop_start, repeats = len(played), int.from_bytes(bytes(block.block_data), "little")
        elif block.block_id == _LOOP_END:
            _check_count(loop_start + (len(played) - loop_start) * repeats, name)
            played[loop_start:] *= repeats
            repeats = 1
        elif block.timings:
            played.append(block)
    return map(copy, played)


def _check_count(blocks: int, name: str) -> None:
    if blocks > MAX_BLOCKS:
        raise InputError(f"{name}: the tape has over {MAX_BLOCKS:,} blocks, the limit")
