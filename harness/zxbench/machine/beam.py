"""A frame as the ULA drew it, with each byte as it was when the beam came to it."""

from collections.abc import Callable
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from zxbench.machine import ula
from zxbench.machine.engine import LONGEST_INSTRUCTION, MEMORY_SIZE, Engine, EngineState
from zxbench.machine.paging import displayed_bank
from zxbench.machine.registers import Registers
from zxbench.machine.screen import BORDER_CELLS, COLUMNS, palette

Bytes = NDArray[np.uint8]

OFFSETS = np.array(
    [
        [range(start, start + COLUMNS) for start in (ula.pixel_row(y), ula.attribute_row(y))]
        for y in range(ula.SCREEN_LINES)
    ]
)
"""For each line, where its pixels and its attributes lie in a screen."""

_BORDER_LINES, _CELL_TSTATES, _PAIR_TSTATES = ula.BORDER_LINES, 4, 8
_BORDER_LATCH = 3
"""The ULA takes a border colour this long before the OUT's cycle ends."""
_BLOCK_COPIES = b"\xed\xb0", b"\xed\xb8"
_WORD_STORES = b"\x22", b"\xdd\x22", b"\xfd\x22", *(bytes([0xED, n]) for n in b"\x43\x53\x63\x73")


class Raster:
    """The picture of one frame, without its border. It fills as the engine is run through it."""

    def __init__(self, engine: Engine, top: int, *, every_step: bool = False) -> None:
        """Without `every_step`, a byte that changes and changes back within a line is missed."""
        self.top, self._engine, self._every_step = top, engine, every_step
        self._lines = [bytearray() for _ in range(ula.SCREEN_LINES)]
        self._first_pixel = top + engine.model.first_pixel
        self.drawn = 0
        """How many lines are complete."""

    @property
    def is_complete(self) -> bool:
        return self.drawn == ula.SCREEN_LINES

    def shown(self) -> Bytes:
        """In the shape of OFFSETS."""
        return np.frombuffer(b"".join(self._lines), np.uint8).reshape(OFFSETS.shape)

    def draw(self, until: int) -> None:
        """Run the engine, which has had its interrupt, to the time or to the picture's end."""
        engine = self._engine
        while engine.now < until and not self.is_complete:
            start = self._first_pixel + self.drawn * engine.model.line
            if not self._lines[self.drawn]:
                engine.run_unwatched(min(start - LONGEST_INSTRUCTION, until))
                if engine.now < start - LONGEST_INSTRUCTION:
                    return
                self._lines[self.drawn] += self._row()
            self._follow_line(start, min(start + ula.FETCH_TSTATES, until))
            self.drawn += engine.now >= start + ula.FETCH_TSTATES

    def _row(self) -> bytes:
        screen = self._engine.displayed_screen()
        pixels, attributes = ula.pixel_row(self.drawn), ula.attribute_row(self.drawn)
        return bytes(screen[pixels : pixels + COLUMNS]) + screen[attributes : attributes + COLUMNS]

    def _follow_line(self, start: int, until: int) -> None:
        engine, row = self._engine, self._row()
        if not self._every_step and not engine.halted:
            before = engine.save()
            engine.run_unwatched(until)
            if self._row() == row:
                return
            engine.restore(before)
        while engine.now < until:
            began, registers, paging = engine.now, engine.registers(), engine.ports.paging
            engine.run_unwatched(until if engine.halted else began + 1)
            if (changed := self._row()) != row:
                time_of = self._write_times(began, registers, paging)
                for at, (old, new) in enumerate(zip(row, changed, strict=True)):
                    # The ULA fetches two columns at a time.
                    if old != new and (time_of(at) - start) // _PAIR_TSTATES <= at % COLUMNS // 2:
                        self._lines[self.drawn][at] = new
                row = changed

    def _write_times(self, began: int, before: Registers, paging: int) -> Callable[[int], int]:
        """When the instruction that has just run wrote each byte of the row."""
        engine, pc = self._engine, before.pc
        code, first = bytes(engine.memory[pc : pc + 4]), None
        if displayed_bank(paging) != displayed_bank(engine.ports.paging):
            return lambda _at: engine.now - _BORDER_LATCH
        if code.startswith(_BLOCK_COPIES):
            cycles = [(pc, 4), (pc + 1, 4), (before.hl, 3), (before.de, 3)]
            return lambda _at: ula.after_cycles(engine.model, began, paging, cycles)
        # Of the two writes of a word, the first comes one fetch earlier.
        if (before.sp - engine.sp) % MEMORY_SIZE == 2:
            first = before.sp - 1
        for store in _WORD_STORES:
            if code.startswith(store):
                first = int.from_bytes(code[len(store) :][:2], "little")
        offsets = OFFSETS[self.drawn].ravel()
        offset = None if first is None else first % 0x4000
        return lambda at: engine.now - _PAIR_TSTATES * (int(offsets[at]) == offset)


def colours(shown: Bytes) -> Bytes:
    """Each pixel's number in the palette. A cell that flashes is in its first phase."""
    pixels, attributes = np.unpackbits(shown[:, 0], axis=1), shown[:, 1].repeat(8, axis=1)
    plain = np.where(pixels, attributes & 7, attributes >> 3 & 7)
    return np.where(plain, plain | attributes >> 3 & 8, 0).astype(np.uint8)  # No black is bright.


def frame_png(engine: Engine, top: EngineState, scale: int) -> bytes:
    """The frame that begins at a state, inside its border. The engine is left as it was."""
    from PIL import Image

    with engine.looking_back(top):
        model, frame_top = engine.model, engine.now - engine.now % engine.frame
        first_colour, writes = engine.ports.border, engine.start_port_log()
        raster = Raster(engine, frame_top, every_step=True)
        raster.draw(end := frame_top + ula.last_visible(model))
        engine.run_unwatched(end)
    lines = np.arange(-_BORDER_LINES, ula.SCREEN_LINES + _BORDER_LINES)
    cells = np.arange(-BORDER_CELLS, COLUMNS + BORDER_CELLS)
    times = frame_top + model.first_pixel + lines[:, None] * model.line + cells * _CELL_TSTATES
    changes = [(time - _BORDER_LATCH, value & 7) for time, _, port, value in writes if not port & 1]
    latest = np.searchsorted([time for time, _ in changes], times + _CELL_TSTATES)
    border = np.array([first_colour, *(colour for _, colour in changes)], np.uint8)
    picture = border[latest].repeat(8, axis=1)
    picture[_BORDER_LINES:-_BORDER_LINES, _BORDER_LINES:-_BORDER_LINES] = colours(raster.shown())
    image, png = Image.fromarray(picture.repeat(scale, 0).repeat(scale, 1)), BytesIO()
    image.putpalette(palette())
    image.save(png, "PNG")
    return png.getvalue()
