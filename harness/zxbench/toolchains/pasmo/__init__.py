"""Assembles Z80 source with pasmo, and catches what pasmo lets through.

`source` joins the files into one listing, and `process` runs pasmo on it with a marker before each
line. From that trace `replay` and `scopes` learn which line made which bytes, and what each name
stood for. `traps` finds the warnings. `outcome` finds the errors, and checks the bytes against a
run with no markers.
"""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path

from zxbench.formats.image import Directive, Image, Label, Span
from zxbench.toolchains import cache
from zxbench.toolchains.brevity import first_warnings
from zxbench.toolchains.pasmo import process
from zxbench.toolchains.pasmo.options import Options
from zxbench.toolchains.pasmo.outcome import FORMAT, Outcome, produce
from zxbench.toolchains.pasmo.source import Listing, read_file, read_text

__all__ = ["SNIPPET", "as_folders", "assemble", "assemble_text"]

SNIPPET = "<snippet>"
"""The file name of lines that were given as text."""


def assemble(
    source: str | PathLike[str],
    *,
    defines: Mapping[str, int] | None = None,
    include_dirs: Sequence[str | PathLike[str]] = (),
    auto_local: bool = False,
    default_origin: int = 0,
    working_dir: str | PathLike[str] = ".",
) -> Image:
    """Assemble a file. The first three keywords are pasmo's `--equ`, `-I` and `--alocal`.

    `working_dir` stands for the folder that pasmo would be run in: includes are sought there first.
    """
    options = Options.checked(defines or {}, auto_local, default_origin)
    folders = [Path(working_dir), *as_folders(include_dirs)]
    return _build(read_file(Path(source), folders), options)


def assemble_text(
    text: str,
    *,
    defines: Mapping[str, int] | None = None,
    include_dirs: Sequence[str | PathLike[str]] = (),
    auto_local: bool = False,
    default_origin: int = 0x8000,
    working_dir: str | PathLike[str] = ".",
) -> Image:
    """Assemble a snippet, which may be indented as a whole and needs no ORG."""
    options = Options.checked(defines or {}, auto_local, default_origin)
    folders = [Path(working_dir), *as_folders(include_dirs)]
    return _build(read_text(SNIPPET, textwrap.dedent(text), folders), options)


def as_folders(include_dirs: Sequence[str | PathLike[str]]) -> list[Path]:
    # One folder given alone is a sequence too, of letters.
    named = [include_dirs] if isinstance(include_dirs, str | PathLike) else include_dirs
    return [Path(folder) for folder in named]


def _build(listing: Listing, options: Options) -> Image:
    binaries = {name: content.hex() for name, content in listing.binaries.items()}
    watched = list(listing.directives)
    key = cache.key_of("assembly", FORMAT, listing.code, watched, binaries, asdict(options))
    version = process.version()
    outcome: Outcome | None = cache.load(key, version)
    if outcome is None:
        outcome = produce(listing, options)
        cache.store(key, version or "unknown", outcome)
    return _image(outcome, listing)


def _image(outcome: Outcome, listing: Listing) -> Image:
    lines = listing.lines
    warnings = [listing.message(*warning) for warning in outcome["warnings"]]
    return Image(
        origin=outcome["origin"],
        code=bytes.fromhex(outcome["code"]),
        entry=outcome["entry"],
        symbols=outcome["symbols"],
        labels=tuple(Label(*label) for label in outcome["labels"]),
        spans=tuple(
            Span(address, size, is_code, lines[index], tuple(lines[call] for call in calls))
            for address, size, is_code, index, calls in outcome["spans"]
        ),
        directives=tuple(
            Directive(address, lines[index], text, tuple(lines[one] for one in calls))
            for address, index, calls in outcome["directives"]
            for text in listing.directives[index]
        ),
        warnings=first_warnings(warnings, listing.name),
        inputs=tuple(listing.inputs),
    )
