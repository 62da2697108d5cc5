"""Reads the symbol files of other toolchains. Content tells their formats apart."""

from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.files import read_text, split_lines
from zxbench.formats.symbols import boriel, equates, sdcc, sld, z88dk
from zxbench.formats.symbols.records import BadLineError, Symbols, UnsupportedError, is_blank

SYMBOL_ENDINGS = (".sld", ".sld.txt", ".noi", ".cdb", ".map", ".sym")
"""The most telling first."""

_MAX_BYTES = 32 * 1024 * 1024
_FORMATS = (
    ("sjasmplus's SLD data", sld.ROW, sld.read),
    ("a list of equates", equates.ROW, equates.read),
    ("a z88dk map", z88dk.ROW, z88dk.read),
    ("SDCC's .noi", sdcc.NOI_ROW, sdcc.read_noi),
    ("SDCC's .cdb", sdcc.CDB_ROW, sdcc.read_cdb),
    ("a map from Boriel's compiler", boriel.ROW, boriel.read),
)


def read_symbols(path: Path) -> Symbols:
    lines = split_lines(read_text(path, _MAX_BYTES))
    first = next((line.strip() for line in lines if not is_blank(line)), "")
    for title, pattern, read in _FORMATS:
        if not pattern.fullmatch(first):
            continue
        try:
            symbols = read(lines)
        except BadLineError as error:
            raise InputError(
                f"{path}:{error.index + 1}: {lines[error.index].strip()[:60]!r} does not belong "
                f"in {title}; build the file again"
            ) from None
        except UnsupportedError as error:
            raise InputError(f"{path}: {error}") from None
        if not (symbols.names or symbols.lines or symbols.instructions):
            advice = "; sjasmplus fills it only after a DEVICE line" if read is sld.read else ""
            raise InputError(f"{path}: it holds no symbols{advice}")
        return symbols
    raise InputError(
        f"{path}: {'this symbol file format is not supported' if first else 'it is empty'}; give "
        "sjasmplus's .sld or .sym, pasmo's symbols, z88dk's .map, SDCC's .noi or .cdb, "
        "or the map from zxbc -M"
    )
