"""Writes and reads .tap files: blocks as the ROM saves them, each after its length."""

import struct
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import reduce
from itertools import pairwise
from operator import xor
from os import PathLike
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.charset import CODES, character
from zxbench.formats.files import read_bytes, write_whole
from zxbench.formats.image import BasicProgram

MAX_TAPE_BYTES = 4 * 1024 * 1024
MAX_BLOCKS = 20_000
MAX_BLOCK_BYTES = 0xFFFF - 2  # The length word counts the flag and the checksum too.
HEADER_FLAG = 0x00
DATA_FLAG = 0xFF

_NAME_LENGTH = 10
_HEADER = struct.Struct(f"<B{_NAME_LENGTH}sHHH")
_UNUSED = 0x8000  # What a header holds for "no autostart", and in a field that its kind lacks.
_OTHER_FORMATS = {b"ZXTape!\x1a": "TZX", b"PZXT": "PZX", b"C64-TAPE": "Commodore 64"}


@dataclass(frozen=True)
class Block:
    flag: int
    data: bytes
    """The bytes without the flag and the checksum."""


class FileKind(IntEnum):
    PROGRAM = 0
    NUMBER_ARRAY = 1
    CHARACTER_ARRAY = 2
    CODE = 3


@dataclass(frozen=True)
class TapeFile:
    """A header and the block that it announces."""

    kind: FileKind
    name: str
    start: int | None
    """The address of code, or the line at which a program starts by itself."""
    data: bytes
    """A program's data is its lines, without its variables."""
    variables: bytes = b""


@dataclass
class Tape:
    """A tape as it was found. What is damage to the ROM may suit a loader of the tape's own."""

    name: str
    blocks: list[Block] = field(default_factory=list)
    """A damaged one is empty, so that loading it fails."""
    faults: dict[int, str] = field(default_factory=dict)
    """What is wrong with each damaged block, by its index."""

    def add(self, body: bytes, fault: str | None = None) -> None:
        """`body` has the flag and the checksum."""
        check_count(len(self.blocks) + 1, self.name)
        # The ROM stops listening once it has the bytes that it expects, and then a checksum.
        start = body[: _expected_size(self.blocks, body) + 2]
        if _fault(body) and not _fault(start):
            body = start
        if fault := fault or _fault(body):
            self.faults[len(self.blocks)] = f"{_describe(self.blocks, body)} {fault}"
        self.blocks.append(Block(body[0] if body else DATA_FLAG, b"" if fault else body[1:-1]))

    def indices_of(self, *kinds: FileKind) -> list[int]:
        """The indices of the blocks that hold these kinds of file, or may have held one."""
        found = [index for index in self.faults if self.blocks[index].flag == HEADER_FLAG]
        for index, block in enumerate(self.blocks[:-1]):
            if _is_header(block) and block.data[0] in kinds:
                found += [index, index + 1]
        return found

    def check(self, read: Collection[int]) -> None:
        """Refuse damage to the first block, or to those in `read`."""
        if fatal := sorted(self.faults.keys() & {0, *read}):
            raise InputError(
                f"{self.name}: {self.faults[fatal[0]]}; "
                "the file is damaged or is not a tape: copy or build it again"
            )


def check_count(blocks: int, name: str) -> None:
    if blocks > MAX_BLOCKS:
        raise InputError(f"{name}: the tape has over {MAX_BLOCKS:,} blocks, the limit")


def program_blocks(name: str, program: BasicProgram) -> list[Block]:
    autostart = _UNUSED if program.autostart is None else program.autostart
    return _file_blocks(FileKind.PROGRAM, name, program.code, autostart, len(program.code))


def code_blocks(name: str, address: int, code: bytes) -> list[Block]:
    if not 0 <= address <= 0x10000 - max(len(code), 1):
        raise InputError(f"{name}: {len(code):,} bytes at address {address} do not fit in memory")
    return _file_blocks(FileKind.CODE, name, code, address, _UNUSED)


def write_tape(path: str | PathLike[str], blocks: Iterable[Block]) -> None:
    write_whole(Path(path), tape_bytes(blocks))


def tape_bytes(blocks: Iterable[Block]) -> bytes:
    tape = bytearray()
    for number, block in enumerate(blocks, 1):
        _check_size(f"block {number}", block.data)
        body = bytes([block.flag]) + block.data
        tape += (len(body) + 1).to_bytes(2, "little") + body + bytes([reduce(xor, body)])
    return bytes(tape)


def read_tape(path: str | PathLike[str]) -> list[Block]:
    """The blocks of a .tap file, all of which must be sound."""
    tape = scan_tape(read_bytes(Path(path), MAX_TAPE_BYTES), str(path))
    tape.check(tape.faults)
    return tape.blocks


def scan_tape(data: bytes, name: str) -> Tape:
    """The blocks of a .tap file, sound or not. `name` is what errors call it."""
    _check_format(data, name)
    tape = Tape(name)
    for body, fault in _bodies(data):
        tape.add(body, fault)
        if tape.faults.get(0):
            break  # It is no tape, and the rest would be noise.
    tape.check(())
    return tape


def tape_files(blocks: Sequence[Block]) -> list[TapeFile]:
    """Each header with its data. Blocks that have no header are left out."""
    return [
        _tape_file(header, block.data)
        for header, block in pairwise(blocks)
        if _is_header(header) and block.flag == DATA_FLAG
    ]


def _file_blocks(kind: FileKind, name: str, data: bytes, first: int, second: int) -> list[Block]:
    _check_size(name, data)
    header = _HEADER.pack(kind, _encode_name(name), len(data), first, second)
    return [Block(HEADER_FLAG, header), Block(DATA_FLAG, data)]


def _check_size(name: str, data: bytes) -> None:
    if len(data) > MAX_BLOCK_BYTES:
        raise InputError(
            f"{name}: {len(data):,} bytes are over a tape block's {MAX_BLOCK_BYTES:,}; split them"
        )


def _encode_name(name: str) -> bytes:
    """Names come from file names, so they are cut and changed to fit, never refused."""
    letters = [c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c)]
    return bytes(CODES.get(c, ord("?")) for c in letters[:_NAME_LENGTH]).ljust(_NAME_LENGTH)


def _decode_name(header: bytes) -> str:
    return "".join(map(character, header[1 : 1 + _NAME_LENGTH])).rstrip()


def _is_header(block: Block) -> bool:
    return (
        block.flag == HEADER_FLAG
        and len(block.data) == _HEADER.size
        and block.data[0] <= max(FileKind)
    )


def _tape_file(header: Block, data: bytes) -> TapeFile:
    kind, _, _, first, second = _HEADER.unpack(header.data)
    name = _decode_name(header.data)
    if kind == FileKind.PROGRAM:
        # The ROM starts a program only when the top two bits of the line are clear.
        autostart = first if first < 0x4000 else None
        return TapeFile(FileKind.PROGRAM, name, autostart, data[:second], data[second:])
    return TapeFile(FileKind(kind), name, first if kind == FileKind.CODE else None, data)


def _check_format(data: bytes, name: str) -> None:
    if not any(data):
        raise InputError(f"{name}: the tape is empty; copy or build it again")
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{name}: this is a {kind} tape; convert it to a Spectrum .tap first")
    if data.startswith(b"PK\x03\x04"):
        raise InputError(f"{name}: this is a ZIP archive; unpack the .tap from it first")


def _bodies(data: bytes) -> Iterator[tuple[bytes, str | None]]:
    """Each block's bytes, and whether the file ends too soon for it. Zeros are only padding."""
    position = 0
    while position + 2 <= len(data):
        length = int.from_bytes(data[position : position + 2], "little")
        body = data[position + 2 : position + 2 + length]
        shortfall = f"is truncated: it has {len(body):,} of its {length:,} bytes"
        if length:
            yield body, shortfall if len(body) < length else None
        position += 2 + length
    if any(data[position:]):
        yield b"", "is truncated inside its length"


def _expected_size(before: Sequence[Block], body: bytes) -> int:
    if body.startswith(bytes([HEADER_FLAG])):
        return _HEADER.size
    has_header = before and _is_header(before[-1])
    return int(_HEADER.unpack(before[-1].data)[2]) if has_header else len(body)


def _fault(body: bytes) -> str | None:
    if len(body) < 2:
        return "is too short for a flag and a checksum"
    return "has a bad checksum" if reduce(xor, body) else None


def _describe(before: Sequence[Block], body: bytes) -> str:
    block = f"block {len(before) + 1}"
    if len(body) > 1 + _NAME_LENGTH and body[0] == HEADER_FLAG:
        return f'{block} (the header of "{_decode_name(body[1:])}")'
    if before and _is_header(before[-1]):
        return f'{block} (the data of "{_decode_name(before[-1].data)}")'
    return block
