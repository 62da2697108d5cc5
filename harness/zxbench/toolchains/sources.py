"""Builds or opens a user's files, each by its file extension."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from zxbench.errors import InputError
from zxbench.formats.files import decode, read_bytes
from zxbench.formats.image import BasicProgram, Build, Image
from zxbench.formats.numbers import checked_whole
from zxbench.toolchains.basic import tokenise
from zxbench.toolchains.dialects import ASSEMBLY_DIALECTS, BASIC_DIALECTS, C_ADVICE, naming_dialect
from zxbench.toolchains.flags import BuildFlags as BuildFlags
from zxbench.toolchains.outputs import CODE_ENDINGS, OUTPUT_ENDINGS, open_output
from zxbench.toolchains.pasmo import as_folders, assemble
from zxbench.toolchains.pasmo.options import UnreadOptionError
from zxbench.toolchains.pasmo.source import MAX_BYTES

ASSEMBLY_ENDINGS = (".asm", ".z80", ".a80", ".s")
BASIC_ENDINGS = (".bas", ".basic")
LISTING_ENDINGS = (*BASIC_ENDINGS, ".txt")
"""A report may be a .txt file too."""
CALLABLE_ORIGIN = 0x8000
"""Where a file with no ORG goes when it is to be run."""

Paths = Sequence[str | PathLike[str]]


@dataclass(frozen=True)
class TapeParts:
    """What goes on a tape: an image for each assembly file, and one program from all the BASIC."""

    images: tuple[Image, ...]
    program: BasicProgram | None = None
    screen: bytes | None = None

    @property
    def start(self) -> int | None:
        """The first entry point that a source names, or else the first origin."""
        entries = [image.entry for image in self.images if image.entry is not None]
        return next(iter(entries + [image.origin for image in self.images]), None)

    @property
    def warnings(self) -> list[str]:
        parts = [*self.images, self.program]
        return [warning for part in parts if part for warning in part.warnings]

    def address(self, text: str) -> int:
        """A label of any image, or a number."""
        has_it = (image for image in self.images if text in image.symbols)
        return next(has_it, self.images[0]).location(text)


def build_sources(sources: Sequence[Path], flags: BuildFlags) -> TapeParts:
    """Assembly and BASIC, and at most one binary or Intel HEX file."""
    assembly = [path for path in sources if is_assembly(path)]
    basic = [path for path in sources if path.suffix.lower() in LISTING_ENDINGS]
    others = [path for path in sources if path not in assembly and path not in basic]
    for path in others:
        if path.suffix.lower() not in CODE_ENDINGS and not _is_binary(path, flags):
            raise _unknown(path, "the file extension must be .asm, .bas, .bin or .ihx")
    if others[1:]:
        raise InputError(f"{others[1]}: only one binary or Intel HEX file can be given")
    if not others and (flags.origin is not None or flags.symbols):
        what = "the symbol files" if flags.symbols else "the origin"
        raise InputError(f"{sources[0]}: a source has its own labels and addresses; drop {what}")
    if flags.defines and not assembly:
        raise InputError(f"no assembly source reads {', '.join(flags.defines)}; drop --equ")
    with naming_dialect(assembly, ASSEMBLY_DIALECTS):
        images = _assemble_each(assembly, flags)
    for path in others:
        code = open_output(path, replace(flags, defines={}))
        assert isinstance(code, Image)
        images += (code,)
    with naming_dialect(basic, BASIC_DIALECTS):
        return TapeParts(images, tokenise(*basic, braces=flags.braces) if basic else None)


def open_program(path: Path, flags: BuildFlags) -> Build:
    """A source or an output that is to be run, so assembly with no ORG is not left at 0."""
    if is_assembly(path) or path.suffix.lower() in LISTING_ENDINGS:
        origin = flags.default_origin or CALLABLE_ORIGIN
        parts = build_sources([path], replace(flags, default_origin=origin))
        return parts.program or parts.images[0]
    if path.suffix.lower() not in OUTPUT_ENDINGS and not _is_binary(path, flags):
        raise _unknown(path, f"give an .asm or .bas source, or one of {' '.join(OUTPUT_ENDINGS)}")
    return open_output(path, flags)


def load_image(
    file: str | PathLike[str],
    *,
    origin: int | None = None,
    symbols: Paths = (),
    machine: str | None = None,
) -> Image:
    """The machine code in any file that `zxbench run` takes."""
    path = Path(file)
    flags = BuildFlags(working_dir=path.parent, machine=machine, **output_flags(origin, symbols))
    built = open_program(path, flags)
    if not isinstance(built, Image):
        raise InputError(f"{path}: it holds no machine code")
    return built


def output_flags(origin: object, symbols: Paths | None, folder: Path = Path()) -> dict[str, Any]:
    """The keywords `origin` and `symbols` of a Python call, checked, for BuildFlags."""
    return {
        "origin": None if origin is None else checked_whole("origin", origin),
        "symbols": [folder / path for path in as_folders(symbols or ())],
    }


def is_assembly(path: Path) -> bool:
    """A .z80 file is either assembly or a snapshot, which is never text."""
    if path.suffix.lower() != ".z80" or not path.is_file():
        return path.suffix.lower() in ASSEMBLY_ENDINGS
    content = read_bytes(path, MAX_BYTES)
    try:
        decode(content, str(path))
    except InputError:
        return False
    return True


def assemble_in_place(
    source: str | PathLike[str], defines: Mapping[str, int] | None = None
) -> Image:
    """A file that is to be run. Its bytes do not depend on the current folder."""
    return assemble(
        source, defines=defines, default_origin=CALLABLE_ORIGIN, working_dir=Path(source).parent
    )


def _is_binary(path: Path, flags: BuildFlags) -> bool:
    """Toolchains give binaries many extensions, or none. An origin shows what is meant."""
    return flags.origin is not None and path.suffix.lower() not in (*OUTPUT_ENDINGS, ".c")


def _unknown(path: Path, advice: str) -> InputError:
    return InputError(f"{path}: {C_ADVICE if path.suffix.lower() == '.c' else advice}")


def _assemble_each(paths: Sequence[Path], flags: BuildFlags) -> tuple[Image, ...]:
    """A define is a mistake only if none of the files reads it."""
    results = [_assemble_with_what_it_reads(path, flags) for path in paths]
    for name in flags.defines:
        if results and all(name in unread for _, unread in results):
            raise results[0][1][name]
    return tuple(image for image, _ in results)


def _assemble_with_what_it_reads(
    path: Path, flags: BuildFlags
) -> tuple[Image, dict[str, UnreadOptionError]]:
    defines, unread = dict(flags.defines), {}
    while True:
        try:
            image = assemble(
                path,
                defines=defines,
                include_dirs=flags.include_dirs,
                auto_local=flags.auto_local,
                default_origin=flags.default_origin,
                working_dir=flags.working_dir,
            )
        except UnreadOptionError as error:
            # pasmo passes over a $ in a name.
            name = next(name for name in defines if name.replace("$", "") == error.option)
            unread[name] = error
            del defines[name]
        else:
            return image, unread
