"""Reads Intel HEX, which SDCC's linker writes."""

import re
from itertools import groupby
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.files import read_text, split_lines
from zxbench.formats.image import Image, Segment
from zxbench.formats.locations import MEMORY_SIZE

HEX_ENDINGS = (".hex", ".ihx")

_MAX_BYTES = 4 * 1024 * 1024
_RECORD = re.compile(r":((?:[0-9A-Fa-f]{2}){5,260})")
_DATA, _END, _SEGMENT_BASE, _SEGMENT_START, _LINEAR_BASE, _LINEAR_START = range(6)
_BASE_SHIFTS = {_SEGMENT_BASE: 4, _LINEAR_BASE: 16}
_START_SHIFTS = {_SEGMENT_START: 4, _LINEAR_START: 16}
_SIZES = {_END: 0, _SEGMENT_BASE: 2, _LINEAR_BASE: 2, _SEGMENT_START: 4, _LINEAR_START: 4}


def read_hex(path: Path) -> Image:
    """A segment for each run of addresses, the lowest first."""
    memory: dict[int, int] = {}
    base, entry, has_ended = 0, 0, False
    for number, line in enumerate(split_lines(read_text(path, _MAX_BYTES)), 1):
        if not line.strip():
            continue
        place = f"{path}:{number}"
        if has_ended:
            if _RECORD.match(line.strip()):
                raise InputError(f"{place}: this comes after the end record; link it all as one")
            continue
        kind, offset, data = _record(line.strip(), place)
        if kind == _END:
            # Tools for 8-bit processors put the start address here.
            entry, has_ended = entry or offset, True
        elif kind == _DATA:
            _store(memory, base + offset, data, place)
        elif kind in _BASE_SHIFTS:
            base = int.from_bytes(data) << _BASE_SHIFTS[kind]
        else:
            entry = (int.from_bytes(data[:2]) << _START_SHIFTS[kind]) + int.from_bytes(data[2:])
            if entry >= MEMORY_SIZE:
                raise InputError(f"{place}: the start address {entry:#x} is outside the 64 KB")
    if not has_ended:
        raise InputError(f"{path}: it has no end record, so it is truncated; build it again")
    return _image(memory, entry or None, path)


def _record(line: str, place: str) -> tuple[int, int, bytes]:
    found = _RECORD.fullmatch(line)
    record = bytes.fromhex(found[1]) if found else b""
    if not record or record[0] != len(record) - 5 or not _has_its_size(record):
        raise InputError(f"{place}: this is not a record of Intel HEX; build the file again")
    if sum(record) % 256:
        raise InputError(f"{place}: the record has a bad checksum; build the file again")
    return record[3], int.from_bytes(record[1:3]), record[4:-1]


def _has_its_size(record: bytes) -> bool:
    size, kind = record[0], record[3]
    return kind == _DATA or size == _SIZES.get(kind)


def _store(memory: dict[int, int], start: int, data: bytes, place: str) -> None:
    if start + len(data) > MEMORY_SIZE:
        raise InputError(f"{place}: the bytes at {start:#x} do not fit in the Z80's 64 KB")
    for address, byte in enumerate(data, start):
        if memory.setdefault(address, byte) != byte:
            raise InputError(f"{place}: {address:#06x} has another value already; areas overlap")


def _image(memory: dict[int, int], entry: int | None, path: Path) -> Image:
    if not memory:
        raise InputError(f"{path}: it holds no code")
    segments = []
    for _, run in groupby(enumerate(sorted(memory)), lambda pair: pair[1] - pair[0]):
        addresses = [address for _, address in run]
        segments.append(Segment(addresses[0], bytes(memory[address] for address in addresses)))
    return Image.of(segments, entry=entry)
