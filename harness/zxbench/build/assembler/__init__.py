"""Assembles Z80 source with pasmo, and catches what pasmo lets through."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from zxbench.build.assembler import pasmo
from zxbench.build.assembler.options import Options
from zxbench.build.assembler.source import Listing, read_file, read_text
from zxbench.build.image import Image, Label
from zxbench.errors import InputError

__all__ = ["assemble", "assemble_text"]


def assemble(
    source: str | PathLike[str],
    *,
    defines: Mapping[str, int] | None = None,
    include_dirs: Sequence[str | PathLike[str]] = (),
    auto_local: bool = False,
    default_origin: int = 0,
) -> Image:
    """Assemble a file. The first three keywords are pasmo's `--equ`, `-I` and `--alocal`."""
    options = Options.checked(defines or {}, auto_local, default_origin)
    return _build(read_file(Path(source), [Path(folder) for folder in include_dirs]), options)


def assemble_text(
    text: str,
    *,
    defines: Mapping[str, int] | None = None,
    include_dirs: Sequence[str | PathLike[str]] = (),
    auto_local: bool = False,
    default_origin: int = 0x8000,
) -> Image:
    """Assemble a snippet, which may be indented as a whole and needs no ORG."""
    options = Options.checked(defines or {}, auto_local, default_origin)
    folders = [Path(folder) for folder in include_dirs]
    return _build(read_text("<snippet>", textwrap.dedent(text), folders), options)


def _build(listing: Listing, options: Options) -> Image:
    run = pasmo.run(listing, options)
    if run.status != 0:
        found = re.search(r"ERROR on line (\d+).*\nERROR: (.*)", run.trace)
        if found:
            raise InputError(f"{listing.lines[pasmo.listing_index(int(found[1]))]}: {found[2]}")
        raise InputError(f"{listing.name}: pasmo failed: {run.trace[-80:]}")
    trace = run.trace.rpartition(pasmo.PASS_MARKER)[2]
    labels = tuple(
        Label(name, int(address, 16), bool(local))
        for address, local, name in re.findall(r"^(\w{4}):\t\t(local )?label (\S+)", trace, re.M)
    )
    equates = re.findall(r"^(\S+)\s+(?:EQU|DEFL) (\w{4})$", trace, re.M)
    symbols = options.defines | {name: int(value, 16) for name, value in equates}
    symbols |= {label.name: label.address for label in labels if not label.is_local}
    entry = re.search(r"\tEND (\w{4})", trace)
    origin = int(re.findall(r"binary from (\w{4})", trace)[-1], 16)
    return Image(origin, run.code, int(entry[1], 16) if entry else None, symbols, labels)
