"""Writes the sound of the beeper and the AY chip as a WAV file, through SkoolKit."""

from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise

AyWrite = tuple[int, int, int]
"""A T-state, a register and its new value."""

_VOLUME, _MONO = 100, 0
_BEEPER_FLIP = 255
_SILENT_REGISTER = 15
"""One of the chip's two I/O ports."""
_AY_RESOLUTION = 80
"""In T-states: about one sample, so that speech and drums played through a volume survive."""


def wav_file(flips: Sequence[int], ay_writes: Sequence[AyWrite], end: int, hertz: int) -> bytes:
    """A WAV file of the beeper's `flips` up to T-state `end`, at `hertz` T-states a second."""
    from skoolkit.audio import CLOCK_SPEED, FRAME_DURATION, AudioWriter, BeeperOptions
    from skoolkit.ay import AYAudioWriter, AYOptions

    file = BytesIO()
    # The AY's writer takes a second to be 50 frames, which on a 128K is not quite so.
    config = {CLOCK_SPEED: hertz, FRAME_DURATION: hertz // 50}
    if ay_writes:
        log = [(0, _SILENT_REGISTER, 0), *ay_writes, (end, _SILENT_REGISTER, 0)]
        log += [(time, _BEEPER_FLIP, 0) for time in (*flips, end)]
        options = AYOptions(_VOLUME, _AY_RESOLUTION, beeper=bool(flips), mode=_MONO)
        AYAudioWriter(config).write_audio(file, log, options)
    else:
        delays = (later - earlier for earlier, later in pairwise((0, *flips, end)))
        # The times are measured, so it must not add its own guesses at delays.
        options = BeeperOptions(_VOLUME, contention=False, interrupts=False, offset=0, is128k=False)
        AudioWriter(config).write_audio(file, delays, options)
    return file.getvalue()
