"""Reads a tape of any format, with the pulses that would be heard from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats import pzx, tzx
from zxbench.formats.files import read_bytes
from zxbench.formats.sounds import STOP, Sound, has_data, is_sampled
from zxbench.formats.tap import MAX_TAPE_BYTES, FileKind, Tape, TapeFile, scan_tape, tape_files

TAPE_ENDINGS = (".tap", ".tzx", ".pzx")

_READERS = {tzx.SIGNATURE: tzx.read_tzx, pzx.SIGNATURE: pzx.read_pzx}
_ROM_BITS = (855, 855), (1710, 1710)
_ROM_TOLERANCE = 0.15


@dataclass(frozen=True)
class Recording:
    tape: Tape
    """The blocks whose bytes are known."""
    content: bytes
    own_sounds: Sequence[Sound] = ()
    """A .tap file has none."""

    @property
    def is_standard(self) -> bool:
        """Whether all of the tape is at the ROM's own speed."""
        return all(map(_is_standard, filter(has_data, self.own_sounds)))

    @property
    def suits_the_rom(self) -> bool:
        """Whether all of the tape is near enough to that speed for the ROM to load it."""
        return all(map(_suits_the_rom, filter(has_data, self.own_sounds)))

    @property
    def has_samples(self) -> bool:
        return any(map(is_sampled, self.own_sounds))

    def sounds(self) -> Sequence[Sound]:
        """The sounds, each with `follows_stop` and the `index` of its block in `tape` or None."""
        if self.own_sounds:
            return self.own_sounds
        from skoolkit.tape import parse_tap

        sounds = [sound for sound in parse_tap(self.content).blocks if sound.timings]
        for index, sound in enumerate(sounds):
            sound.index, sound.follows_stop = index, False
        return sounds


def read_recording(path: Path, *, is_48k: bool = True) -> Recording:
    """The format is told by the content, since tapes are often misnamed."""
    content = read_bytes(path, MAX_TAPE_BYTES)
    read = next((read for start, read in _READERS.items() if content.startswith(start)), None)
    if read is None:
        return Recording(scan_tape(content, str(path)), content)
    tape, sounds, is_stopped = Tape(str(path)), [], False
    for sound in read(content, tape.name, is_48k=is_48k):
        if sound is STOP:
            is_stopped = True
            continue
        sound.index, sound.follows_stop = None, is_stopped
        is_stopped &= not has_data(sound)
        if sound.data and not is_sampled(sound):
            sound.index = len(tape.blocks)
            tape.add(bytes(sound.data))
        sounds.append(sound)
    if not any(map(has_data, sounds)):
        raise InputError(f"{path}: the tape holds no block that the ROM can load")
    tape.check(())
    return Recording(tape, content, sounds)


def read_programs(path: Path) -> tuple[list[TapeFile], list[str]]:
    """The BASIC on a tape, and warnings of what else may hold some."""
    recording = read_recording(path, is_48k=False)
    tape = recording.tape
    tape.check(tape.indices_of(FileKind.PROGRAM))
    warnings = [f"{path}: {fault}" for fault in list(tape.faults.values())[:1]]
    if recording.has_samples:
        warnings.append(f"{path}: some of the tape is a recording of sound, which is not listed")
    return [file for file in tape_files(tape.blocks) if file.kind == FileKind.PROGRAM], warnings


def _suits_the_rom(sound: Sound) -> bool:
    bits = sound.timings.zero, sound.timings.one
    return not is_sampled(sound) and all(
        len(own) == len(usual) and abs(sum(own) / sum(usual) - 1) <= _ROM_TOLERANCE
        for own, usual in zip(bits, _ROM_BITS, strict=True)
    )


def _is_standard(sound: Sound) -> bool:
    timings = sound.timings
    return (timings.zero, timings.one) == _ROM_BITS and timings.used_bits == 8
