"""Builds a user's files, each by its ending, into one tape or binary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.tap import Block, FileKind, read_tape, tape_files
from zxbench.image import MEMORY_SIZE, BasicProgram, Image
from zxbench.spelling import whole_number
from zxbench.toolchains.basic import tokenise
from zxbench.toolchains.pasmo import assemble
from zxbench.toolchains.pasmo.options import UnreadOptionError

ASSEMBLY_ENDINGS = (".asm", ".z80", ".a80", ".s")
BASIC_ENDINGS = (".bas",)
CALLABLE_ORIGIN = 0x8000
"""Where a file with no ORG goes when it is to be run."""

_SCREEN_END = 0x5B00


@dataclass(frozen=True)
class BuildFlags:
    defines: Mapping[str, int] = field(default_factory=dict)
    include_dirs: Sequence[Path] = ()
    auto_local: bool = False
    braces: bool = False
    default_origin: int = 0
    working_dir: Path = Path()
    origin: int | None = None
    """Where a binary lies."""
    symbols: Sequence[Path] = ()
    """Files that name the addresses of a program that another toolchain built."""
    machine: str | None = None
    """`48k` or `128k`: what a tape with a loader of its own is loaded on."""


@dataclass(frozen=True)
class Built:
    """An image for each assembly file, and one program from all the BASIC files."""

    images: tuple[Image, ...]
    program: BasicProgram | None = None
    screen: bytes | None = None
    tape: Sequence[Block] = ()
    """A tape that has a BASIC program to load it. The images are then the code on it."""

    @property
    def image(self) -> Image | None:
        """All the machine code as one, with the first image's labels and source lines."""
        if len(self.images) < 2:
            return next(iter(self.images), None)
        first, *others = self.images
        further = tuple(segment for image in others for segment in image.segments)
        return replace(first, further_segments=first.further_segments + further)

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
        for image in self.images:
            if text in image.symbols:
                return image.symbols[text]
        number = whole_number(text)
        if number is None and self.images:
            return self.images[0].address(text)
        if number is None or not 0 <= number <= 0xFFFF:
            raise InputError(f"{text!r} is not an address from 0 to 65535")
        return number


def build_sources(sources: Sequence[Path], flags: BuildFlags) -> Built:
    assembly = [path for path in sources if path.suffix.lower() in ASSEMBLY_ENDINGS]
    basic = [path for path in sources if path.suffix.lower() in BASIC_ENDINGS]
    for path in sources:
        if path not in assembly and path not in basic:
            raise InputError(f"{path}: name an assembly file .asm, and a BASIC file .bas")
    if flags.defines and not assembly:
        raise InputError(f"no assembly source reads {', '.join(flags.defines)}; drop --equ")
    return Built(
        _assemble_each(assembly, flags), tokenise(*basic, braces=flags.braces) if basic else None
    )


def open_program(path: Path, flags: BuildFlags) -> Built:
    """A source or a tape that is to be run. Assembly with no ORG goes at CALLABLE_ORIGIN."""
    if path.suffix.lower() in ASSEMBLY_ENDINGS + BASIC_ENDINGS:
        return build_sources([path], replace(flags, default_origin=CALLABLE_ORIGIN))
    if path.suffix.lower() != ".tap":
        raise InputError(f"{path}: give an .asm, .bas or .tap file")
    if flags.defines:
        raise InputError(f"{path}: a tape is built already; drop --equ")
    blocks = read_tape(path)
    files = tape_files(blocks)
    code = ((file.start or 0, file.data) for file in files if file.kind == FileKind.CODE)
    # A header's address may be one that the loader overrides, and so need not fit.
    images = [Image(start, data[: MEMORY_SIZE - start]) for start, data in code]
    images.sort(key=lambda image: image.end <= _SCREEN_END)  # A picture is no place to start.
    has_loader = any(file.kind == FileKind.PROGRAM for file in files)
    if not has_loader and not images:
        raise InputError(f"{path}: the tape holds neither a BASIC program nor code")
    return Built(tuple(images), tape=blocks if has_loader else ())


def assemble_in_place(
    source: str | PathLike[str], defines: Mapping[str, int] | None = None
) -> Image:
    """A file that is to be run. Its bytes do not depend on the current folder."""
    return assemble(
        source, defines=defines, default_origin=CALLABLE_ORIGIN, working_dir=Path(source).parent
    )


def _assemble_each(paths: Sequence[Path], flags: BuildFlags) -> tuple[Image, ...]:
    """A define is a mistake only if none of the files reads it."""
    results = [_assemble_with_what_it_reads(path, flags) for path in paths]
    for name in flags.defines:
        if all(name in unread for _, unread in results):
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
