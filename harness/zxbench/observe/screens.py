"""Compares the screen with a stored picture."""

from collections.abc import Iterable
from functools import cache, partial
from hashlib import sha256
from io import BytesIO
from itertools import groupby, product
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageDraw
from PIL.PngImagePlugin import PngInfo

from zxbench.errors import InputError
from zxbench.formats.files import read_bytes, write_whole
from zxbench.machine import Spectrum
from zxbench.machine.screen import BORDER_CELLS, COLUMNS, ROWS, SCREEN, screen_png

Area = tuple[int | range, int | range]
"""Rows and columns of character cells."""
_Pixels = NDArray[np.uint8]
_Flags = NDArray[np.bool_]

_CELL, _FLASH = 8, 0x80
_HEIGHT, _WIDTH = (_CELL * (cells + 2 * BORDER_CELLS) for cells in (ROWS, COLUMNS))
_SIZES = [(_WIDTH * scale, _HEIGHT * scale) for scale in range(1, 9)]
_INSIDE = (slice(BORDER_CELLS, -BORDER_CELLS),) * 2
_MAX_BYTES = 16 << 20
_DIFFERENCE = ".diff.png"
_UPDATE = "run pytest with --zx-update-screens"
_FLASH_KEY = "zxbench flash"
"""A PNG's text of this name has a bit for each cell, since a still picture cannot show FLASH."""
_NAMED_ROWS = 8
_MARK, _CELL_MARK = (255, 0, 0), (255, 225, 130)
_PANELS = "The expected screen, the actual one and the difference"
_WHITE = 7
_MARGIN, _CAPTION = 8, 28


class ScreenCheck:
    def __init__(
        self, spectrum: Spectrum, path: Path, ignored: Iterable[Area], *, beam: bool
    ) -> None:
        if path.suffix.lower() != ".png" or path.name.lower().endswith(_DIFFERENCE):
            raise InputError(f"{path}: a screen's name must end in .png, but not in {_DIFFERENCE}")
        self._spectrum, self._path, self._compared = spectrum, path, _compared_cells(ignored)
        self._png = partial(spectrum.screen_png, beam=beam)
        self._difference_path = path.with_suffix(_DIFFERENCE)

    def failure(self) -> str | None:
        """What is wrong with the screen. A picture of that is left beside the stored one."""
        if not self._path.exists():
            return f"there is no picture {self._path}; to store this screen, {_UPDATE}"
        expected, actual, cells = self._comparison()
        if not cells.any():
            self._difference_path.unlink(missing_ok=True)
            return None
        write_whole(self._difference_path, _side_by_side(expected, actual, cells))
        return "\n".join(
            [
                f"the screen differs from {self._path} in {_extent(cells)}",
                *_named(cells[_INSIDE]),
                *(
                    ["  They look the same, but FLASH has changed."]
                    * np.array_equal(expected, actual)
                ),
                f"{_PANELS}: {self._difference_path}",
                f"If the new screen is right, {_UPDATE}.",
            ]
        )

    def update(self, claims: Path) -> tuple[bool, str | None]:
        """Whether the screen had to be stored, and a failure if another was stored there already.

        `claims` is a folder in which the tests of one run mark the pictures that they have stored.
        """
        claim = claims / sha256(bytes(self._path.resolve())).hexdigest()
        with FileLock(claim.with_suffix(".lock")):
            if claim.exists():
                differs = self._comparison()[-1].any()
                clash = f"two different screens are stored as {self._path}; give each its own name"
                return False, clash if differs else None
            claim.touch()
            try:
                is_stale = self._comparison()[-1].any() or self._stored()[1] is None
            except InputError:  # It is missing or unreadable.
                is_stale = True
            if is_stale:
                write_whole(self._path, self._png_with_flash())
        self._difference_path.unlink(missing_ok=True)
        return bool(is_stale), None

    def _png_with_flash(self) -> bytes:
        info, png = PngInfo(), BytesIO()
        info.add_text(_FLASH_KEY, np.packbits(self._flashing()).tobytes().hex())
        Pillow.open(BytesIO(self._png())).save(png, "PNG", pnginfo=info)
        return png.getvalue()

    def _flashing(self) -> _Flags:
        attributes = np.frombuffer(self._spectrum.displayed_screen()[-ROWS * COLUMNS :], np.uint8)
        return attributes.reshape(ROWS, COLUMNS) >= _FLASH

    def _stored(self) -> tuple[_Pixels, _Flags | None]:
        return self._decoded(read_bytes(self._path, _MAX_BYTES))

    def _comparison(self) -> tuple[_Pixels, _Pixels, _Flags]:
        """The two pictures, and whether each cell differs. The border counts as cells too."""
        expected, flashing = self._stored()
        scale = len(expected) // _HEIGHT
        actual = self._decoded(self._png(scale))[0]
        cells = _differing_cells(expected, actual)
        if flashing is not None:
            cells[_INSIDE] |= flashing != self._flashing()
        return expected, actual, cells & self._compared

    def _decoded(self, png: bytes) -> tuple[_Pixels, _Flags | None]:
        """The pixels, and the cells that flash if the picture records them."""
        try:
            picture = Pillow.open(BytesIO(png), formats=["PNG"])
            if picture.size not in _SIZES:
                raise InputError(
                    f"{self._path}: it is {picture.width} by {picture.height} pixels, but a screen "
                    f"with its border is {_WIDTH} by {_HEIGHT}, or up to {len(_SIZES)} times that; "
                    f"to replace it, {_UPDATE}"
                )
            pixels = np.asarray(picture.convert("RGBA"))[..., :3]
            if _FLASH_KEY not in picture.info:
                return pixels, None
            bits = np.frombuffer(bytes.fromhex(picture.info[_FLASH_KEY]), np.uint8)
            return pixels, np.unpackbits(bits).reshape(ROWS, COLUMNS) == 1
        except (OSError, SyntaxError, ValueError, Pillow.DecompressionBombError) as error:
            raise InputError(
                f"{self._path}: it is damaged, or is not a PNG file; to replace it, {_UPDATE}"
            ) from error


@cache
def saved_difference(expected: bytes, actual: bytes) -> str:
    """Saves a picture of two display files, outside the user's folders, and says where it is."""
    pngs = (
        screen_png(memoryview(bytes(SCREEN.start) + one), _WHITE, 2) for one in (expected, actual)
    )
    before, after = (np.asarray(Pillow.open(BytesIO(png)).convert("RGB")) for png in pngs)
    cells = _differing_cells(before, after)
    # Bytes can differ unseen, as when ink and paper are the same.
    differs = np.frombuffer(expected, np.uint8) != np.frombuffer(actual, np.uint8)
    pixels, attributes = np.split(differs, [_CELL * ROWS * COLUMNS])
    in_pixels = pixels.reshape(3, _CELL, -1).any(axis=1).ravel()
    cells[_INSIDE] |= (in_pixels | attributes).reshape(ROWS, COLUMNS)
    with NamedTemporaryFile(prefix="zxbench-", suffix=_DIFFERENCE, delete=False) as file:
        file.write(_side_by_side(before, after, cells))
    return f"{_PANELS}: {file.name}"


def _differing_cells(expected: _Pixels, actual: _Pixels) -> _Flags:
    side = _CELL * len(expected) // _HEIGHT
    by_cell = (expected != actual).reshape(_HEIGHT // _CELL, side, _WIDTH // _CELL, -1)
    return np.asarray(by_cell.any(axis=(1, 3)))


def _compared_cells(ignored: Iterable[Area]) -> _Flags:
    compared = np.ones((_HEIGHT // _CELL, _WIDTH // _CELL), bool)
    for area in ignored if isinstance(ignored, Iterable) else [ignored]:
        if not isinstance(area, tuple | list) or len(area) != 2:
            raise InputError(f"ignore lists (rows, columns) pairs, and {area!r} is not one")
        for cell in product(_span(area[0], "rows", ROWS), _span(area[1], "columns", COLUMNS)):
            compared[_INSIDE][cell] = False
    if not compared[_INSIDE].any():
        raise InputError("ignore leaves out every cell, so the screen could not differ")
    return compared


def _span(given: int | range, what: str, count: int) -> range:
    span = range(given, given + 1) if isinstance(given, int) else given
    if not isinstance(span, range) or not all(0 <= number < count for number in span):
        raise InputError(
            f"ignore takes {what} as a number or a range within 0 to {count - 1}, not {given!r}"
        )
    return span


def _extent(cells: _Flags) -> str:
    count = int(cells[_INSIDE].sum())
    parts = [f"{count} cell{'s' * (count > 1)}"] if count else []
    return " and ".join([*parts, "the border"] if cells.sum() > count else parts)


def _named(cells: _Flags) -> list[str]:
    """The cells in words, numbered from 0 as by PRINT AT."""
    rows = [
        f"  row {row}, column{'s' * (len(columns) > 1)} {_runs(columns)}"
        for row in range(ROWS)
        if (columns := np.flatnonzero(cells[row]).tolist())
    ]
    if further := np.flatnonzero(cells.any(axis=1)).tolist()[_NAMED_ROWS:]:
        rows[_NAMED_ROWS:] = [f"  and in row{'s' * (len(further) > 1)} {_runs(further)}"]
    return rows


def _runs(numbers: list[int]) -> str:
    """The numbers as text, such as `1-3, 7`."""
    groups = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _side_by_side(expected: _Pixels, actual: _Pixels, cells: _Flags) -> bytes:
    height, width, _ = actual.shape
    side = height // len(cells)
    in_cells = cells.repeat(side, axis=0).repeat(side, axis=1)
    faded = (176 + actual.mean(axis=2, keepdims=True) / 4).astype(np.uint8)
    difference = faded.repeat(3, axis=2)
    difference[in_cells] = _CELL_MARK
    difference[in_cells & (expected != actual).any(axis=2)] = _MARK
    panels = {"Expected": expected, "Actual": actual, "Difference": difference}
    size = len(panels) * (width + _MARGIN) + _MARGIN, _CAPTION + height + _MARGIN
    sheet, png = Pillow.new("RGB", size, "white"), BytesIO()
    for number, (caption, pixels) in enumerate(panels.items()):
        left = _MARGIN + number * (width + _MARGIN)
        ImageDraw.Draw(sheet).text((left, _MARGIN // 2), caption, "black", font_size=16)
        sheet.paste(Pillow.fromarray(pixels), (left, _CAPTION))
    sheet.save(png, "PNG")
    return png.getvalue()
