"""What the ULA does to the Z80 while it draws the screen: contention, and the floating bus."""

from collections.abc import Sequence

from zxbench.machine.model import Model

SCREEN_LINES, FETCH_TSTATES = 192, 128
BORDER_LINES = 24
MOST_DELAY_IN_A_FRAME = SCREEN_LINES * FETCH_TSTATES
_DELAYS = (6, 5, 4, 3, 2, 1, 0, 0)
_ATTRIBUTES, _IDLE_BUS = 0x1800, 0xFF
_FETCHES = {2: (False, 0), 3: (True, 0), 4: (False, 1), 5: (True, 1)}
"""By the T-state in each eight: whether it is an attribute, and which of two columns."""


def is_contended(address: int, paging: int) -> bool:
    """A 128K shares its odd banks with the ULA."""
    return 0x4000 <= address < 0x8000 or (address >= 0xC000 and paging & 1 == 1)


def latest_end(start: int, tstates: int) -> int:
    """When code has surely ended, if it takes this long with no contention."""
    return start + tstates + min(tstates * max(_DELAYS), MOST_DELAY_IN_A_FRAME)


def picture_times(model: Model) -> range:
    """The T-states of a frame from the ULA's first delay to the end of the picture's last line."""
    return range(model.first_pixel - 1, model.first_pixel - 1 + SCREEN_LINES * model.line)


def delay_period(model: Model, time: int) -> tuple[int, range]:
    """After how many T-states the delays repeat, and the times around this one when they do."""
    top, picture = time - time % model.frame, picture_times(model)
    first, last = top + picture.start, top + picture.stop
    if first <= time < last:
        return model.line, range(first, last)
    return 1, range(top, first) if time < first else range(last, top + model.frame)


def after_cycles(model: Model, time: int, paging: int, cycles: Sequence[tuple[int, int]]) -> int:
    """The time after some machine cycles, each given as its address and its length."""
    for address, length in cycles:
        line, across = divmod(time % model.frame - model.first_pixel + 1, model.line)
        if 0 <= line < SCREEN_LINES and across < FETCH_TSTATES and is_contended(address, paging):
            time += _DELAYS[across % len(_DELAYS)]
        time += length
    return time


def floating_bus(model: Model, time: int, screen: memoryview) -> int:
    """What a port with nothing attached reads: the byte that the ULA is fetching, if it is."""
    line, across = divmod(time % model.frame - model.first_pixel, model.line)
    if not 0 <= line < SCREEN_LINES or across >= FETCH_TSTATES or across % 8 not in _FETCHES:
        return _IDLE_BUS
    is_attribute, column = _FETCHES[across % 8]
    row = attribute_row(line) if is_attribute else pixel_row(line)
    return screen[row + across // 8 * 2 + column]


def last_visible(model: Model) -> int:
    """The T-state of a frame by which the beam has drawn all that our pictures show."""
    return model.first_pixel + (SCREEN_LINES + BORDER_LINES) * model.line


def attribute_row(line: int) -> int:
    return _ATTRIBUTES + line // 8 * 32


def pixel_row(line: int) -> int:
    """Where a line of pixels starts in the display file."""
    return (line & 0xC0) << 5 | (line & 0x07) << 8 | (line & 0x38) << 2
