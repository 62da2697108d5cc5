"""The parts of a tape as they are heard, in the form in which SkoolKit plays them."""

from typing import Any

from zxbench.errors import InputError

MAX_PULSES = 12_000_000

Sound = Any
"""SkoolKit's TapeBlock: some pulses, with any bytes that they stand for."""
STOP = None
"""In a list of sounds, a place where the tape is to be stopped."""


def is_sampled(sound: Sound) -> bool:
    """Whether it is a recording, whose bytes only a loader can make out."""
    timings = sound.timings
    return bool(timings.data or (sound.data and 0 in (*timings.zero, *timings.one)))


def has_data(sound: Sound) -> bool:
    return bool(sound.data or sound.timings.data)


def damaged(name: str) -> InputError:
    return InputError(f"{name}: the tape is truncated or damaged; copy or build it again")
