"""The solvers' parameter block, as asm/solvers/parameter-block.md describes it."""

import struct
from dataclasses import dataclass
from enum import IntEnum

from compte.rules import Answer, Game, Step
from zxbench.errors import InputError, ProgramError
from zxbench.formats.image import Image

INPUTS, OUTPUTS = 4, 15
"""Offsets from the solver's origin."""
LONGEST_LIMIT = 0xFFFF

_VERSION_OFFSET, _VERSION = 3, 1

_INPUTS = struct.Struct("<B6sHH")
_RESULT = struct.Struct("<BBI")
_STEP = struct.Struct("<IBII")
_MAX_STEPS = 5
OUTPUTS_SIZE = _RESULT.size + _MAX_STEPS * _STEP.size


class Status(IntEnum):
    FINISHED = 0
    TIMED_OUT = 1
    NO_ANSWER = 2
    BAD_INPUT = 3


@dataclass(frozen=True)
class Outcome:
    """What a solver came back with."""

    answer: Answer | None
    finished: bool = True
    """False if the time limit stopped it."""
    operations: int | None = None


def check_version(image: Image) -> None:
    if (found := image.byte_at(image.origin + _VERSION_OFFSET)) != _VERSION:
        raise InputError(
            f"the program does not start with the solvers' parameter block: the byte at offset "
            f"{_VERSION_OFFSET} is {'missing' if found is None else found}, not version {_VERSION}"
        )


def pack_inputs(game: Game, limit_frames: int) -> bytes:
    return _INPUTS.pack(len(game.tiles), bytes(game.tiles), game.target, limit_frames)


def unpack_outputs(outputs: bytes) -> Outcome:
    status, length, value = _RESULT.unpack_from(outputs)
    if status >= Status.BAD_INPUT or length > _MAX_STEPS:
        raise ProgramError(f"the solver answered a valid game with status {status}, {length} steps")
    packed = outputs[_RESULT.size : _RESULT.size + length * _STEP.size]
    steps = [Step(a, chr(code), b, result) for a, code, b, result in _STEP.iter_unpack(packed)]
    return Outcome(Answer(value, tuple(steps)) if value else None, status != Status.TIMED_OUT)
