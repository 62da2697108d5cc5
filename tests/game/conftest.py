"""A player who loads the tape through the ROM, presses keys and reads the screen."""

import re
from functools import cache

import numpy as np
import pytest

from compte.rules import Game, Step
from zxbench import Ending, Spectrum, loading_tape
from zxbench.machine import system
from zxbench.machine.observers import Observer
from zxbench.machine.screen import UNKNOWN
from zxbench.machine.timing import STOCK_FRAME, Clock
from zxbench.numbers_game.tape import game_part

SECOND = Clock().tstates(1)
CHARS = 23606
OUT_N_A = 0xD3
STEP = re.compile(r"(\d+) ?([-+*/]) ?(\d+) ?= ?(\d+)")
MESSAGE_ROW = 13
COLOURS = ("black", "blue", "red", "magenta", "green", "cyan", "yellow", "white")


@cache
def built_game(solver, **options):
    return game_part("game", solver, options, None)


class Speaker(Observer):
    """Notes the time and the value of each write to port 0xFE."""

    def __init__(self, image):
        self.writes = []
        code = (span.address for span in image.spans if span.is_code)
        self.addresses = frozenset(at for at in code if image.byte_at(at) == OUT_N_A)

    def before(self, engine, address):
        if engine.memory[address + 1] == 0xFE:
            self.writes.append((engine.now, engine.registers().a))

    def sounds(self):
        """The times of the speaker's moves, in bursts."""
        bursts, level = [], 0
        for time, value in self.writes:
            if value & 16 != level:
                if not bursts or time - bursts[-1][-1] > SECOND / 50:
                    bursts.append([])
                bursts[-1].append(time)
            level = value & 16
        return bursts


class Player:
    def __init__(self, solver="fast", *, contended=False, **options):
        self.built = built = built_game(solver, **options)
        self.image = built.images[-1]
        self.spectrum = Spectrum(contended=contended)
        self.spectrum.load_tape(
            loading_tape("compte", built.images, start=built.start, screen=built.screen)
        )
        self.reach("read_key")

    def reach(self, label):
        """Run to a label of the game, and give the seconds that it took."""
        run = self.spectrum.run(limit=100 * SECOND, stop_at=self.image.address(label))
        assert run.ending is Ending.STOPPED
        return run.tstates / SECOND

    def wait(self, seconds):
        assert self.spectrum.run(limit=round(seconds * SECOND)).ending is Ending.LIMIT

    def press(self, keys):
        """Type, and wait until the game wants another key."""
        self.spectrum.type_keys(keys)
        while self.spectrum.script:
            assert self.spectrum.run(limit=STOCK_FRAME).ending is Ending.LIMIT
        self.reach("read_key")
        while self.spectrum.memory[system.FLAGS] & system.NEW_KEY:
            self.reach("read_key")

    def deal(self, key, tiles, target):
        """Press the key that starts a round, and put this game in place of the one dealt."""
        self.spectrum.type_keys(key)
        self.reach("reveal_game")
        start = self.image.address("tiles")
        self.spectrum.memory[start : start + 8] = bytes(tiles) + target.to_bytes(2, "little")
        self.press("")

    def listen(self):
        self.spectrum.observers = (speaker := Speaker(self.image),)
        return speaker

    def rows(self):
        pixels = self._pixels()
        return [
            "".join(
                self._accented(pixels[8 * r : 8 * r + 8, 8 * c : 8 * c + 8])
                if character == UNKNOWN
                else character
                for c, character in enumerate(row)
            )
            for r, row in enumerate(self.spectrum.screen_text())
        ]

    def sees(self, text):
        return any(text in row for row in self.rows())

    def row(self, number):
        """With single spaces, and without any frame."""
        return " ".join(self.rows()[number].replace(UNKNOWN, " ").split())

    def message(self):
        return self.row(MESSAGE_ROW)

    def steps(self, columns=slice(None)):
        rows = self.spectrum.screen_text()[MESSAGE_ROW + 1 : -2]
        found = filter(None, (STEP.search(row[columns]) for row in rows))
        return tuple(Step(int(s[1]), s[2], int(s[3]), int(s[4])) for s in found)

    def entry(self):
        (row,) = (row for row in self.spectrum.screen_text() if "_" in row)
        return row.replace(UNKNOWN, " ").strip()

    def tiles(self):
        return [self._big_number(72, 11 + 40 * place, 34) for place in range(6)]

    def tile_colours(self):
        attributes = self.spectrum.memory[0x5800 + 32 * 9 :]
        return [COLOURS[attributes[3 + 5 * place] >> 3 & 7] for place in range(6)]

    def target(self):
        return self._big_number(16, 80, 96, scale=2)

    def game(self):
        return Game(filter(None, self.tiles()), self.target())

    def gauges(self):
        return self._big_number(28, 0, 64), self._big_number(28, 192, 64)

    def totals(self):
        """The player's and the Spectrum's, at the end of a match."""
        return tuple(self._big_number(32, left, 96, scale=2) for left in (16, 144))

    def rows_at_an_edge(self):
        """The rows with any ink in the first or last column."""
        edges = self._pixels()[:, [*range(8), *range(248, 256)]]
        return np.flatnonzero(edges.reshape(24, -1).any(axis=1)).tolist()

    def _pixels(self):
        thirds = np.array(self.spectrum.memory[0x4000:0x5800]).reshape(3, 8, 8, 32)
        return np.unpackbits(thirds.transpose(0, 2, 1, 3).reshape(192, 32), axis=1)

    def _big_number(self, top, left, width, scale=1):
        area = self._pixels()[top : top + 16 * scale : scale, left : left + width : scale]
        digits = [self._big_digits().index(shape) for shape in shapes(area)]
        return int("".join(map(str, digits))) if digits else None

    def _big_digits(self):
        start = self.image.address("big_glyphs") - self.image.origin
        words = np.frombuffer(self.image.code[start : start + 320], "<u2").reshape(2, 16, 5)
        rows = words.transpose(1, 0, 2).reshape(16, 10).astype(">u2", order="C")
        return shapes(np.unpackbits(rows.view(np.uint8), axis=1))

    def _accented(self, cell):
        """An ellipsis, a slash, or a letter with a mark that leans or hangs the right way."""
        font = system.word(self.spectrum.memory, CHARS)
        rows = bytes(np.packbits(cell))
        letters = {bytes(self.spectrum.memory[font + 8 * ord(c) :][2:7]): c for c in "ace"}
        letter = letters.get(rows[2:7])
        if rows[:5] == bytes(5) and len(shapes(cell)) == 3:
            return "…"
        if rows[1:7] == bytes(6 << shift for shift in range(6)):
            return "/"
        if letter == "c" and rows[7] and not any(rows[:2]):
            return "ç"
        if letter in ("a", "e") and rows[0] and rows[1]:
            return {"e": "éè", "a": "áà"}[letter][rows[0] > rows[1]]
        return UNKNOWN


def shapes(area):
    """What stands between the blank columns."""
    edges = np.flatnonzero(np.diff(area.any(axis=0), prepend=False, append=False))
    return [area[:, start:end].tolist() for start, end in edges.reshape(-1, 2)]


@pytest.fixture
def load():
    """Loads the game with a solver and options, as far as the choice of language."""
    return Player


@pytest.fixture
def player():
    """At the English menu."""
    player = Player()
    player.press("e")
    return player


@pytest.fixture
def game_image():
    return built_game("fast").images[-1]
