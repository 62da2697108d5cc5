"""Reads Intel HEX, which SDCC's linker writes."""

import re
from itertools import groupby
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.files import decode, read_bytes, split_lines
from zxbench.formats.image import MEMORY_SIZE, Image, Segment

HEX_ENDINGS = (".hex", ".ihx")

_MAX_BYTES = 4 * 1024 * 1024
_RECORD = re.compile(r":((?:[0-9A-Fa-f]{2}){5,260})")
_DATA, _END, _SEGMENT_BASE, _SEGMENT_START, _LINEAR_BASE, _LINEAR_START = range(6)
_BASE_SHIFTS = {_SEGMENT_BASE: 4, _LINEAR_BASE: 16}


def read_hex(path: Path) -> Image:
    """A segment for each run of addresses, the lowest first."""
    memory: dict[int, int] = {}
    base, entry = 0, None
    for number, line in enumerate(split_lines(decode(read_bytes(path, _MAX_BYTES), str(path))), 1):
        if not line.strip():
            continue
        place = f"{path}:{number}"
        kind, offset, data = _record(line.strip(), place)
        if kind == _END:
            return _image(memory, entry, path)
        if kind == _DATA:
            _store(memory, base + offset, data, place)
        elif kind in _BASE_SHIFTS:
            base = int.from_bytes(data) << _BASE_SHIFTS[kind]
        else:
            entry = int.from_bytes(data[-2:])
    raise InputError(f"{path}: it has no end record, so it is truncated; build it again")


def _record(line: str, place: str) -> tuple[int, int, bytes]:
    found = _RECORD.fullmatch(line)
    record = bytes.fromhex(found[1]) if found else b""
    if not record or record[0] != len(record) - 5 or record[3] > _LINEAR_START:
        raise InputError(f"{place}: this is not a record of Intel HEX; build the file again")
    if sum(record) % 256:
        raise InputError(f"{place}: the record has a bad checksum; build the file again")
    return record[3], int.from_bytes(record[1:3]), record[4:-1]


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
    first, *others = segments
    return Image(first.address, first.data, further_segments=tuple(others), entry=entry)
