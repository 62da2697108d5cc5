"""Opens what another toolchain built: a binary, Intel HEX, a tape or a snapshot."""

from dataclasses import replace
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.files import read_bytes
from zxbench.formats.image import Build, Image, NamingWarning
from zxbench.formats.intel_hex import HEX_ENDINGS, read_hex
from zxbench.formats.locations import BANK_SIZE, MEMORY_SIZE
from zxbench.formats.recording import TAPE_ENDINGS
from zxbench.formats.snapshot import SNAPSHOT_ENDINGS, WRITTEN_ENDINGS, read_snapshot
from zxbench.formats.symbols import SYMBOL_ENDINGS, read_symbols
from zxbench.toolchains.flags import BuildFlags
from zxbench.toolchains.labelling import labelled
from zxbench.toolchains.staleness import check_same_build
from zxbench.toolchains.tapes import open_tape

CODE_ENDINGS = (".bin", *HEX_ENDINGS)
OUTPUT_ENDINGS = (*CODE_ENDINGS, *TAPE_ENDINGS, *SNAPSHOT_ENDINGS)


def open_output(path: Path, flags: BuildFlags) -> Build:
    """A file of no known extension is a binary."""
    if flags.defines:
        raise InputError(f"{path}: it is built already; drop --equ")
    built = _open(path, flags)
    if not isinstance(built, Image):
        if flags.symbols:
            raise InputError(f"{path}: it holds no machine code for {flags.symbols[0]} to name")
        return built
    if not flags.symbols:
        return replace(built, warnings=(*built.warnings, *_unused_symbols(path, built)))
    # Assemblers write the .sna format. The others are saved from an emulator, at any later time.
    is_saved = path.suffix.lower() in WRITTEN_ENDINGS
    is_as_built = built.snapshot is None or path.suffix.lower() == ".sna"
    folders = [flags.working_dir, *flags.include_dirs]
    image = labelled(built, flags.symbols, folders, is_as_built=is_as_built)
    for symbol_file in () if flags.is_fresh or is_saved else flags.symbols:
        check_same_build(symbol_file, path, built)
    return image


def _open(path: Path, flags: BuildFlags) -> Build:
    ending = path.suffix.lower()
    if ending == ".bin" or ending not in OUTPUT_ENDINGS:
        image = _binary(path, flags.origin)
    elif flags.origin is not None:
        raise InputError(f"{path}: a {ending} file has its own addresses; drop the origin")
    elif ending in TAPE_ENDINGS:
        return open_tape(path, "128k" if str(flags.machine).lower() == "128k" else "48k")
    elif ending in SNAPSHOT_ENDINGS:
        image = read_snapshot(path)
    elif (image := read_hex(path)).origin < BANK_SIZE:
        raise InputError(
            f"{path}: the code starts at {image.origin}, which is in the ROM; link it higher, "
            "as with sdcc --no-std-crt0 --code-loc 0x8000 --data-loc 0"
        )
    return replace(image, inputs=(path,))


def _binary(path: Path, origin: int | None) -> Image:
    code = read_bytes(path, MEMORY_SIZE)
    if origin is None:
        raise InputError(
            f"{path}: a binary has no load address; give its origin, as in --origin 32768"
        )
    if not code:
        raise InputError(f"{path}: the file is empty")
    if not BANK_SIZE <= origin <= MEMORY_SIZE - len(code):
        raise InputError(
            f"{path}: {len(code):,} bytes at an origin of {origin} do not fit in the RAM, "
            f"which goes from {BANK_SIZE} to {MEMORY_SIZE - 1}"
        )
    return Image(origin, code)


def _unused_symbols(path: Path, image: Image) -> list[str]:
    beside = (path.with_name(path.stem + ending) for ending in SYMBOL_ENDINGS)
    found = next(filter(Path.is_file, beside), None)
    if found is None:
        return []
    if found.suffix == ".noi" and not (image.tape or image.snapshot):
        symbols = read_symbols(found)
        # A start-up file ends its work in the area _GSFINAL.
        has_own = any(one.name == "l__GSFINAL" and one.value for one in symbols.names)
        start_up = symbols.start_up
        if start_up and (start_up.cleared or start_up.values) and not has_own:
            raise InputError(
                f"{path}: its variables get their first values only from {found}; "
                "give that to --symbols (or `symbols`)"
            )
    advice = "to name the routines, give it to --symbols (or `symbols`)"
    return [NamingWarning(f"{found} is not used; {advice}")]
