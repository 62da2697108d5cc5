"""What `zxbench build` is to put on a tape."""

from dataclasses import dataclass

from zxbench.formats.image import BasicProgram, Image


@dataclass(frozen=True)
class TapeParts:
    """An image for each assembly file, and one program from all the BASIC files."""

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
