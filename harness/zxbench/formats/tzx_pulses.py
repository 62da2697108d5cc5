"""Turns into pulses the two kinds of TZX block that SkoolKit cannot play."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import repeat
from typing import Any

from zxbench.formats.sounds import MAX_PULSES

_SECOND, _MILLISECOND = 3_500_000, 3_500
_COMPRESSED = 2
_SAME_LEVEL, _LOW, _HIGH = 1, 2, 3
"""How a symbol starts, if not with an edge."""
_TOO_MANY = f"over {MAX_PULSES:,} pulses, the limit"

_Symbol = tuple[int, list[tuple[int, int]]]
"""How it starts, and its pulses as SkoolKit lists them: each a count of 1 and a length."""


def csw_timings(body: bytes) -> Any:
    pause, rate, compression, count = struct.unpack_from("<H3sBI", body)
    if count > MAX_PULSES:
        raise OverflowError(_TOO_MANY)
    data, samples_a_second = body[10:], int.from_bytes(rate, "little")
    if compression == _COMPRESSED:
        data = zlib.decompressobj().decompress(data, 5 * count + 1)
    stream, pulses = BytesIO(data), []
    for _ in range(count):
        samples = stream.read(1)[0] or struct.unpack("<I", stream.read(4))[0]
        pulses.append((1, round(samples * _SECOND / samples_a_second)))
    return _timings(pulses, pause)


def generalized_timings(body: bytes) -> Any:
    stream = BytesIO(body)
    pause, runs, *pilot_shape, count, longest, kinds = struct.unpack("<HIBBIBB", stream.read(14))
    pilot_symbols = _alphabet(stream, *pilot_shape) if runs else []
    pilot = [struct.unpack("<BH", stream.read(3)) for _ in range(runs)]
    data_symbols = _alphabet(stream, longest, kinds) if count else []
    in_pilot = sum(times for _, times in pilot) * max(pilot_shape[0], 1)
    if in_pilot + count * max(longest, 1) > MAX_PULSES:
        raise OverflowError(_TOO_MANY)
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
    """Each has as few bits as can tell the kinds of symbol apart."""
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
