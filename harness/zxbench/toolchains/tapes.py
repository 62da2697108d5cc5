"""Decides how a tape is to be loaded, and finds the code that it holds."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from zxbench.errors import InputError
from zxbench.formats.image import BasicProgram, Build, Image, Segment
from zxbench.formats.locations import MEMORY_SIZE
from zxbench.formats.recording import Recording, read_recording
from zxbench.formats.tap import FileKind, Tape, TapeFile, tape_files
from zxbench.toolchains.loading_tape import SCREEN_BYTES, loading_tape

if TYPE_CHECKING:
    from zxbench.formats.playback import Playback

_SCREEN, _ATTRIBUTES, _SCREEN_END = 0x4000, 0x5800, 0x5B00
_PICTURES = {(_SCREEN, _SCREEN + SCREEN_BYTES), (_SCREEN, _ATTRIBUTES), (_ATTRIBUTES, _SCREEN_END)}


def open_tape(path: Path, machine: str) -> Build:
    recording = read_recording(path, is_48k=machine == "48k")
    tape = recording.tape
    files = dict(_files(tape))
    programs = [file for file in files.values() if file.kind == FileKind.PROGRAM]
    if not programs and not recording.has_samples:
        tape.check(tape.faults)
        return _code_alone(path, _segments(files, {}))
    playback = _playback(recording, len(files), machine)
    loaded = playback.by_rom if playback else {}
    tape.check(loaded)
    # The bench's own deck can serve the remaining blocks later, but only to the ROM.
    if playback and playback.unread and (playback.snapshot or not recording.suits_the_rom):
        raise InputError(
            f"{path}: loading stopped with {playback.unread} of the tape's blocks unread, as it "
            "does at a menu or on the wrong machine; load it in an emulator, and save a snapshot"
        )
    if playback and playback.snapshot:
        return playback.snapshot  # A loader of the tape's own need not use the ROM's checksums.
    tape.check(tape.faults)
    is_data = {index for index, block in enumerate(tape.blocks) if block.flag}
    places = {index: place for index, place in loaded.items() if place and index in is_data}
    if not programs:
        raise InputError(f'{path}: the tape holds no BASIC program for LOAD "" to start')
    if segments := _segments(files, places):
        return Image.of(segments, tape=tape.blocks)
    return BasicProgram(programs[0].data, autostart=programs[0].start, tape=tape.blocks)


def _files(tape: Tape) -> Iterator[tuple[int, TapeFile]]:
    """The files, each with the index of its data."""
    for index in range(1, len(tape.blocks)):
        for file in tape_files(tape.blocks[index - 1 : index + 1]):
            yield index, file


def _playback(recording: Recording, file_count: int, machine: str) -> "Playback | None":
    """How the tape loads, or None where its headers say it all. They never give a bank."""
    tape = recording.tape
    is_plain = len(tape.blocks) == 2 * file_count and not tape.faults and machine == "48k"
    if is_plain and recording.is_standard:
        return None
    from zxbench.formats.playback import LIMITS, is_playable, play

    if is_playable(recording):
        return play(recording, machine)
    if recording.is_standard:
        return None
    raise InputError(f"{tape.name}: the tape is over the limit of {LIMITS}")


def _segments(files: dict[int, TapeFile], loaded: dict[int, Segment]) -> list[Segment]:
    """The code where the loader was seen to put it, or else where its header says."""
    segments = {}
    for index, file in files.items():
        if file.kind == FileKind.CODE and file.start is not None:
            # A header's address may be one that the loader overrides, and so need not fit.
            segments[index] = Segment(file.start, file.data[: MEMORY_SIZE - file.start])
    segments |= {at: one for at, one in loaded.items() if at in segments or at not in files}
    in_order = (segments[index] for index in sorted(segments))
    return sorted(in_order, key=lambda one: one.end <= _SCREEN_END)  # A picture is no start.


def _code_alone(path: Path, segments: list[Segment]) -> Image:
    if not segments:
        raise InputError(f"{path}: the tape holds neither a BASIC program nor code")
    if any((one.address, one.end) not in _PICTURES for one in segments):
        return Image.of(segments)
    shown = f"{path}: the tape holds only a picture, so it is loaded and shown, not called"
    tape = loading_tape("picture", [Image.of(segments[-1:])], start=None)
    return Image.of(segments, tape=tape, warnings=(shown,))
