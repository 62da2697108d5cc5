"""Tells which of several pieces of code that run at one address is in memory."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from zxbench.formats.image import Image
from zxbench.formats.locations import EDITOR_ROM, MEMORY_SIZE

_FIRST_OFFSET = EDITOR_ROM + MEMORY_SIZE
_LEAST_LIKENESS = 0.9
"""The share of an overlay's opcodes that must be there. It may have modified the others."""


class Overlays:
    """Each overlay has locations of its own, at some offset above all of a 128K's."""

    def __init__(self, overlays: Sequence[Image]) -> None:
        self.placed: list[tuple[Image, int]] = []
        """Each overlay with its offset."""
        for one in overlays:
            taken = {at for it, at in self.placed if it.origin < one.end and one.origin < it.end}
            offset = next(at for at in count(_FIRST_OFFSET, MEMORY_SIZE) if at not in taken)
            self.placed.append((one, offset))
        labels = (label for one in overlays for label in one.labels if not label.is_local)
        self.entries = frozenset({one.origin for one in overlays} | {one.address for one in labels})
        self.offsets = np.zeros(MEMORY_SIZE, np.int64)
        """For each address, the offset of the overlay that is there now, or 0."""
        self._codes = [np.frombuffer(one.code, np.uint8) for one in overlays]
        self._opcodes = [
            np.array([at.address - one.origin for at in one.spans]) for one in overlays
        ]
        self._resident: list[int] = []

    def look_at(self, memory: memoryview) -> None:
        seen, likeness = np.frombuffer(memory, np.uint8), {}
        for index, (one, _) in enumerate(self.placed):
            is_same = seen[one.origin : one.end] == self._codes[index]
            if is_same[self._opcodes[index]].mean() >= _LEAST_LIKENESS:
                likeness[index] = is_same.mean(), len(is_same)
        if (resident := sorted(likeness, key=likeness.__getitem__)) != self._resident:
            self._resident = resident
            self.offsets[:] = 0
            for one, offset in map(self.placed.__getitem__, resident):
                self.offsets[one.origin : one.end] = offset

    def locate(self, addresses: NDArray[np.int64], locations: NDArray[np.int64]) -> None:
        offsets = self.offsets[addresses]
        np.copyto(locations, addresses + offsets, where=offsets > 0)

    def as_last_seen(self, memory: memoryview) -> memoryview:
        """The memory, with the overlays that may have been replaced since the last look."""
        restored = bytearray(memory)
        for one, _ in map(self.placed.__getitem__, self._resident):
            restored[one.origin : one.end] = one.code
        return memoryview(restored)
