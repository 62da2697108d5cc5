"""Tells from their ages whether a symbol file and a program come from one build."""

import glob
from datetime import timedelta
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.image import Image
from zxbench.formats.locations import MEMORY_SIZE
from zxbench.formats.symbols import read_symbols

_SAME_AGE_SECONDS = 60
"""A build writes its files at much the same time, and so does a checkout."""


def check_same_build(symbol_file: Path, output: Path, image: Image) -> None:
    if not (symbol_file.is_file() and output.is_file()):
        return
    lead = _lead(output, symbol_file)
    if abs(lead) <= _SAME_AGE_SECONDS or _was_made_from_its_binary(image, symbol_file):
        return
    # A list of the ROM's names suits every build.
    if any(image.segment_in(None, one.value) for one in read_symbols(symbol_file).names):
        older, newer = (symbol_file, output) if lead > 0 else (output, symbol_file)
        raise InputError(
            f"{older} is older than {newer} by {timedelta(seconds=round(abs(lead)))}, so they may "
            "come from different builds; build both again, or touch both if they belong together"
        )


def _lead(one: Path, other: Path) -> float:
    """How many seconds later the first file was written."""
    return one.stat().st_mtime - other.stat().st_mtime


def _was_made_from_its_binary(image: Image, symbol_file: Path) -> bool:
    """A tape may be made at any time from the binary that was written with the symbols."""
    longest = max((segment.data for segment in image.segments), key=len)
    return any(
        path.is_file()
        and path.stat().st_size == len(longest) <= MEMORY_SIZE
        and abs(_lead(path, symbol_file)) <= _SAME_AGE_SECONDS
        and path.read_bytes() == longest
        for path in symbol_file.parent.glob(f"{glob.escape(symbol_file.stem)}*")
    )
