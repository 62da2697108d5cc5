"""The program as a workload's `play` gets it: with noise in its free RAM, and on one timeline."""

import random
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

from zxbench.formats.image import Build, Image
from zxbench.formats.locations import FIXED_BANKS, MEMORY_SIZE, PAGED, located
from zxbench.machine.system import RAMTOP, STKEND, SYSTEM_VARIABLES, SYSTEM_VARIABLES_128, word
from zxbench.program import Program

_USER_GRAPHICS = MEMORY_SIZE - 21 * 8
_FREE_BANKS = (1, 3, 4, 6)
"""Bank 0 is paged in, 2 and 5 always are, and 7 holds the second screen and the ROM's editor."""
_NEVER_BLANK = bytes([0x5A, *range(1, 255), 0xA5])
"""A byte of 0 or 255 could pass for one that had been cleared."""
_INVERTED = bytes(range(255, -1, -1))


class Ram(IntEnum):
    """What the free RAM holds."""

    EMPTY, NOISE, INVERTED = range(3)


class CaseProgram(Program):
    """Each call of a case starts where in the frame the one before it ended."""

    def __init__(self, built: Build, seed: int | None, **settings: Any) -> None:
        self._first_phase = self._clock_at_start = 0
        self.is_from_top = False
        """Every call starts a frame instead."""
        self.grace = 0
        """T-states that a call may take beyond any limit that it is given."""
        super().__init__(built, **settings)
        self._frame = self.spectrum.engine.frame
        self._states = dict.fromkeys(Ram, self._loaded)
        # A snapshot's RAM is all its own, and BASIC uses what it likes.
        if seed is not None and isinstance(built, Image) and not built.snapshot:
            self._save_with_noise(seed)

    @property
    def phase(self) -> int:
        elapsed = self.spectrum.tstates - self._clock_at_start
        return 0 if self.is_from_top else (self._first_phase + elapsed) % self._frame

    @phase.setter
    def phase(self, phase: int) -> None:
        self._first_phase, self._clock_at_start = phase, self.spectrum.tstates

    def begin_case(self, registers: tuple[int, ...] | None, ram: Ram, phase: int) -> None:
        self._loaded = self._states[ram]
        self.reset()
        self.spectrum.unset_registers = registers
        self._first_phase, self._clock_at_start = phase, self.spectrum.tstates

    def _checked_limit(self, limit: int) -> int:
        return super()._checked_limit(limit) + self.grace

    def _refuse_ignored_paging(self) -> None:
        """That is judged for the whole case, where the user may accept it."""

    def _save_with_noise(self, seed: int) -> None:
        chance = random.Random(seed)
        noise = [(at, chance.randbytes(size).translate(_NEVER_BLANK)) for at, size in self._free()]
        for ram in (Ram.NOISE, Ram.INVERTED):
            for location, data in noise:
                self.spectrum.engine.store(
                    location, data.translate(_INVERTED) if ram is Ram.INVERTED else data
                )
            self._states[ram] = self.spectrum.save()
        self.reset()

    def _free(self) -> Iterator[tuple[int, int]]:
        """Each stretch that holds nothing of the program's or BASIC's, as a location and a size."""
        spectrum = self.spectrum
        memory, sp, has_paging = spectrum.memory, spectrum.caller.sp, spectrum.engine.has_paging
        areas = [
            (range(word(memory, STKEND), sp), 0),
            (range(max(word(memory, RAMTOP) + 1, sp), _USER_GRAPHICS), 0),
        ]
        if has_paging:
            areas += [(PAGED, bank) for bank in _FREE_BANKS]
        elif sp > SYSTEM_VARIABLES.start:  # Or else the stack has been moved there.
            areas.append((range(SYSTEM_VARIABLES_128.start, SYSTEM_VARIABLES.start), 0))
        for area, bank in areas:
            start = area.start
            for taken in sorted(self._taken(bank), key=lambda one: one.start):
                if start < min(taken.start, area.stop):
                    yield located(start, bank or None), min(taken.start, area.stop) - start
                start = max(start, taken.stop)

    def _taken(self, bank: int) -> Iterator[range]:
        for one in self.image.segments:
            if one.bank in FIXED_BANKS and one.address in PAGED:  # These have a lower address too.
                low = one.address - PAGED.start + FIXED_BANKS[one.bank]
                yield range(low, low + len(one.data))
            elif one.address not in PAGED or (one.bank or 0) == bank:
                yield range(one.address, one.end if bank == 0 or one.address in PAGED else 0)
        yield range(MEMORY_SIZE, MEMORY_SIZE)
