"""What a build is asked for, and what it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.image import BasicProgram, Image
from zxbench.formats.numbers import whole_number
from zxbench.formats.tap import Block, FileKind, tape_files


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
    notes: Sequence[str] = ()
    """Warnings that are of no one part."""

    def __post_init__(self) -> None:
        """What `whole` gave is still a tape when it is wrapped again."""
        if not self.tape and self.images:
            object.__setattr__(self, "tape", [Block(*block) for block in self.images[0].tape])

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
        return [*self.notes, *(warning for part in parts if part for warning in part.warnings)]

    def whole(self) -> Image | BasicProgram:
        """The machine code, or with none the BASIC, with all the warnings."""
        warnings = tuple(self.warnings)
        if image := self.image:
            tape = tuple((block.flag, block.data) for block in self.tape)
            return replace(image, warnings=warnings, tape=tape)
        if self.program:
            return replace(self.program, warnings=warnings)
        first = next(file for file in tape_files(self.tape) if file.kind == FileKind.PROGRAM)
        return BasicProgram(first.data, autostart=first.start, warnings=warnings)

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
