"""Counts the pulses of TZX blocks, and lists those of the two kinds that SkoolKit cannot play."""

import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import repeat
from typing import Any

_SECOND, _MILLISECOND = 3_500_000, 3_500
_COMPRESSED = 2
_SAME_LEVEL, _LOW, _HIGH = 1, 2, 3
"""How a symbol starts, if not with an edge."""
_CSW, _GENERALIZED, _RUN = map(struct.Struct, ("<4xH3sBI", "<4xHIBBIBB", "<BH"))
_CSW_PULSES = re.compile(rb"([^\0]*)(?:\0(.{4}))?", re.DOTALL)
"""A pulse is a byte, or else a zero and four more."""

_Symbol = tuple[int, list[tuple[int, int]]]
"""How it starts, and its pulses as SkoolKit lists them: each a count of 1 and a length."""


def count_direct(body: memoryview) -> int:
    """How many pulses a direct recording has. `body` starts after the block's ID, as below."""
    size = int.from_bytes(body[5:8], "little")
    samples = int.from_bytes(body[8 : 8 + size])
    return (samples ^ samples >> 1).bit_count()


def count_csw(body: memoryview) -> int:
    return int(_CSW.unpack_from(body)[-1])


def count_generalized(body: memoryview) -> int:
    """The most pulses that the block's symbols can come to."""
    _, runs, pilot_longest, pilot_kinds, count, longest, _ = _GENERALIZED.unpack_from(body)
    start = _GENERALIZED.size + (pilot_kinds or 256) * (1 + 2 * pilot_longest)
    in_pilot = sum(times for _, times in _RUN.iter_unpack(body[start : start + _RUN.size * runs]))
    return int(in_pilot * max(pilot_longest, 1) + count * max(longest, 1))


def csw_timings(body: bytes) -> Any:
    pause, rate, compression, count = _CSW.unpack_from(body)
    data, sample = body[_CSW.size :], _SECOND / int.from_bytes(rate, "little")
    if compression == _COMPRESSED:
        data = zlib.decompressobj().decompress(data, 5 * count + 1)
    short = [(1, round(samples * sample)) for samples in range(256)]
    pulses: list[tuple[int, int]] = []
    for shorts, long in _CSW_PULSES.findall(data):
        pulses += map(short.__getitem__, shorts)
        if long:
            pulses.append((1, round(int.from_bytes(long, "little") * sample)))
    if len(pulses) < count:
        raise ValueError
    return _timings(pulses[:count], pause)


def generalized_timings(body: bytes) -> Any:
    stream = BytesIO(body[_GENERALIZED.size :])
    pause, runs, *pilot_shape, count, longest, kinds = _GENERALIZED.unpack_from(body)
    pilot_symbols = _alphabet(stream, *pilot_shape) if runs else []
    pilot = [_RUN.unpack(stream.read(_RUN.size)) for _ in range(runs)]
    data_symbols = _alphabet(stream, longest, kinds) if count else []
    symbols = [one for index, times in pilot for one in repeat(pilot_symbols[index], times)]
    symbols += map(data_symbols.__getitem__, _numbers(stream.read(), count, len(data_symbols)))
    has_levels = any(start in (_LOW, _HIGH) for start, _ in [*pilot_symbols, *data_symbols])
    return _timings(_pulses(symbols), pause, polarity=0 if has_levels else None)


def _alphabet(stream: BytesIO, longest: int, kinds: int) -> list[_Symbol]:
    """A length of 0 ends a symbol that is shorter than the longest."""
    symbols = []
    for _ in range(kinds or 256):
        flags, *lengths = struct.unpack(f"<B{longest}H", stream.read(1 + 2 * longest))
        symbols.append((flags & 3, [(1, one) for one in lengths[: [*lengths, 0].index(0)]]))
    return symbols


def _numbers(data: bytes, count: int, kinds: int) -> Iterator[int]:
    """The numbers of the symbols, each in as few bits as can tell the kinds apart."""
    width = (kinds - 1).bit_length()
    if not (count and width):
        return repeat(0, count)
    if 8 * len(data) < count * width:
        raise ValueError
    bits = f"{int.from_bytes(data):0{8 * len(data)}b}"
    return (int(bits[at : at + width], 2) for at in range(0, count * width, width))


def _pulses(symbols: Iterable[_Symbol]) -> list[tuple[int, int]]:
    """An edge follows each pulse, so one of no length takes an edge back. The first is low."""
    pulses: list[tuple[int, int]] = []
    for start, own in symbols:
        if own and start and start in (_SAME_LEVEL, _LOW if len(pulses) % 2 else _HIGH):
            pulses.append((1, 0))
        pulses += own
    return pulses


def _timings(pulses: list[tuple[int, int]], pause: int, polarity: int | None = None) -> Any:
    from skoolkit.tape import TapeBlockTimings

    return TapeBlockTimings(pulses, pause=pause * _MILLISECOND, data=True, polarity=polarity)
