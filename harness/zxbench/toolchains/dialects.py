"""Recognises a source that is plainly for another toolchain, to say what to do with it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.files import read_text

C_ADVICE = (
    "zxbench does not compile C; build it with SDCC or z88dk, and give the output with --symbols"
)

_MAX_BYTES = 1024 * 1024
_SJASMPLUS = (
    "sjasmplus --sld=NAME.sld",
    r"device\s+\w|save(?:sna|tap|bin|nex)\s|endmodule|edup|lua\b",
)
_Z88DK = "z88dk's -m flag", r"section\s+\w|extern\s+\w|defc\s+\w"
_SDAS = "sdasz80 and sdcc", r"\.area\s|\.globl\s|\.module\s"
_BORIEL = "zxbc -M NAME.map", r"end\s+(?:sub|function|if|asm|while)|dim\s+\w+\s+as\s|#include\s*<"

ASSEMBLY_DIALECTS = {"sjasmplus": _SJASMPLUS, "z88dk": _Z88DK, "SDCC's assembler": _SDAS}
BASIC_DIALECTS = {"Boriel's compiler": _BORIEL}


@contextmanager
def naming_dialect(paths: Sequence[Path], dialects: dict[str, tuple[str, str]]) -> Iterator[None]:
    """Add advice to the error of a build that fails."""
    try:
        yield
    except InputError as error:
        for path in filter(Path.is_file, paths):
            for tool, (command, signs) in dialects.items():
                if found := re.search(rf"(?im)^[ \t]*+(?:{signs})", _text(path)):
                    raise InputError(
                        f"{error}\n{path} seems to be written for {tool} (it has "
                        f"`{found[0].split()[0]}`). Build it with {command}, and give zxbench "
                        "the output, with --symbols for its symbol file."
                    ) from error
        raise


def _text(path: Path) -> str:
    try:
        return read_text(path, _MAX_BYTES)
    except InputError:
        return ""
