"""Times a routine over many inputs, from any start in the frame."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from statistics import fmean
from typing import Any

from zxbench.errors import ProgramError
from zxbench.machine import Spectrum
from zxbench.machine.spectrum import SavedState
from zxbench.program.results import Result, Timing
from zxbench.program.starts import Start, slowest_start, spread_start, starts_to_average

_STARTS_IN_A_MEAN = 64
"""A mean is over at least this many starts, so a few inputs get several each."""


def time_calls(
    spectrum: Spectrum,
    call: Callable[..., Result],
    inputs: Sequence[Mapping[str, Any]],
    phases: range,
) -> Timing:
    """The machine is left as if each call had been made once, at the first of the phases."""

    def time_again(before: SavedState, registers: Mapping[str, Any], phase: int) -> int:
        spectrum.restore(before)
        try:
            with spectrum.off_the_record():
                return call(phase=phase, **registers).tstates
        except ProgramError as error:
            if phase:
                error.add_note(
                    f"It started at T-state {phase:,} of the frame; phase= narrows that."
                )
            raise

    clock, starts_each = spectrum.clock, -(-_STARTS_IN_A_MEAN // len(inputs))
    earliest, counts, worst, slowest = [], list[int](), Start(0, -1), inputs[0]
    for registers in inputs:
        before = spectrum.save()
        time_from = cache(partial(time_again, before, registers))
        usual = starts_to_average(time_from, phases, clock)
        spread = [spread_start(usual, len(counts) + n) for n in range(starts_each)]
        counts += map(time_from, spread)
        found = slowest_start(time_from, phases, clock, to_beat=worst.tstates)
        for start in (found, *(Start(one, time_from(one)) for one in spread)):
            if start.tstates > worst.tstates:
                worst, slowest = start, registers
        spectrum.restore(before)
        earliest.append(call(phase=phases[0], **registers).tstates)
    return Timing(min(*earliest, *counts), fmean(counts), worst.tstates, slowest, worst.phase)
