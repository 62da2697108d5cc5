"""The display file as text and as a picture."""

from io import BytesIO

from zxbench.formats.charset import character
from zxbench.machine import rom, system

ROWS, COLUMNS = 24, 32
BORDER_CELLS = 3
SCREEN = range(0x4000, 0x5B00)
UNKNOWN = "\N{REPLACEMENT CHARACTER}"

_FIRST_CHARACTER, _FIRST_BLOCK, _FIRST_USER_GRAPHIC = 32, 128, 144


def screen_text(memory: memoryview) -> list[str]:
    """24 rows of 32 characters, in the ROM's font or the program's; other cells are UNKNOWN."""
    upright = _blocks() | _font(memory, system.word(memory, system.CHARS) + 256)
    upright |= _font(memory, rom.FONT)
    inverse = {bytes(byte ^ 0xFF for byte in shape): text for shape, text in upright.items()}
    known = inverse | upright
    return [
        "".join(known.get(_cell(memory, row, column), UNKNOWN) for column in range(COLUMNS))
        for row in range(ROWS)
    ]


def screen_png(memory: memoryview, border: int, scale: int) -> bytes:
    """The screen inside its border. Flashing cells are shown in their first phase."""
    from skoolkit.components import get_image_writer
    from skoolkit.graphics import Frame, Udg, scr_udgs
    from skoolkit.image import PNG_ENABLE_ANIMATION

    edge = [Udg(border << 3, [0] * 8)] * BORDER_CELLS
    middle = [edge + row + edge for row in scr_udgs(list(memory), 0, 0, COLUMNS, ROWS)]
    rim = [edge[:1] * len(middle[0])] * BORDER_CELLS
    png = BytesIO()
    get_image_writer({PNG_ENABLE_ANIMATION: 0}).write_image([Frame(rim + middle + rim, scale)], png)
    return png.getvalue()


def palette() -> bytes:
    """Red, green and blue for the eight colours and then their bright ones, as in `screen_png`."""
    from skoolkit.image import ImageWriter

    _, black, *colours = ImageWriter().colours
    return b"".join(bytes(rgb) for rgb in (black, *colours[:7], black, *colours[7:14]))


def _cell(memory: memoryview, row: int, column: int) -> bytes:
    top = SCREEN.start + 2048 * (row // 8) + COLUMNS * (row % 8) + column
    return bytes(memory[top : top + 2048 : 256])


def _font(memory: memoryview, address: int) -> dict[bytes, str]:
    # Backward, so that a space wins over any other blank shape.
    return {
        bytes(memory[address + 8 * n : address + 8 * n + 8]): character(_FIRST_CHARACTER + n)
        for n in reversed(range(_FIRST_BLOCK - _FIRST_CHARACTER))
    }


def _blocks() -> dict[bytes, str]:
    halves = (0x00, 0x0F, 0xF0, 0xFF)
    return {
        bytes([halves[code & 3]] * 4 + [halves[code >> 2 & 3]] * 4): character(code)
        for code in range(_FIRST_BLOCK, _FIRST_USER_GRAPHIC)
    }
