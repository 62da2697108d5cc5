"""Reads lists of games as people save them: one a row, under a header or not."""

import csv
import re
import sys
from contextlib import suppress
from pathlib import Path

from compte.rules import TILE_COUNTS, TILE_VALUES, Game, InvalidGameError
from zxbench.errors import InputError
from zxbench.formats.files import decode, read_bytes, split_lines
from zxbench.numbers_game.games_header import Header, header_of
from zxbench.report.terminal import warn
from zxbench.report.wording import plural
from zxbench.toolchains.brevity import first_warnings, shortened

MAX_HEADINGS = 100
MAX_ROW_LENGTH = 10_000
MAX_BYTES = 64 * 1024 * 1024

_FORM = "a row is the tiles and then the target, unless a header names the columns"
# A spreadsheet's error cell, such as #N/A or #REF!, starts no comment.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])|//")
_DELIMITERS = "\t;,"
_PADDING = " \"'\xa0\ufeff\u200b"
_SEPARATORS = re.compile(r"[\s,;\"'\ufeff\u200b]+")
# A spreadsheet may write 25 as 25.0, but 1.000 could be a thousand.
_NUMBER = re.compile(r"([-+]?[0-9]{1,18})(?:[.,]00?)?")
_NUMBER_LIKE = re.compile(r"\W*\d(?!.*[^\W\d]{2})")
_WITH_COMMA = re.compile(r"[0-9]+,[0-9]+")
_WITH_THOUSANDS = re.compile(r"[0-9]{1,3}[\s'][0-9]{3}")
_SPLIT_THOUSAND = re.compile(r"(?<![0-9])1[,\s']0[0-9]{2}(?=\W*$)")
_NAME_OF_A_TILE = re.compile(r"[^\W\d]+[ _]?[0-9]|[^\W\d]")
_ONE_HEADING = re.compile(r"\S+(?: [0-9](?!\S))?")


def read_games(path: Path) -> list[Game]:
    """The games in a file, or on stdin if it is `-`."""
    if str(path) != "-":
        return parse_games(decode(read_bytes(path, MAX_BYTES), str(path)), str(path))
    if sys.stdin is None:
        raise InputError("stdin is closed; name a file of games")
    content = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"stdin: more than the limit of {MAX_BYTES:,} bytes")
    return parse_games(decode(content, "stdin"), "stdin")


def parse_games(text: str, name: str) -> list[Game]:
    """The games, after any warnings have gone to stderr."""
    reader = _Reader()
    for number, line in enumerate(split_lines(text), 1):
        reader.read(line, f"{name}:{number}")
    if not reader.games:
        raise InputError(
            f"{name}: it holds no game; write one a row, the tiles and then the target"
        )
    for warning in first_warnings(reader.warnings, name):
        warn(shortened(warning))
    return reader.games


def parse_game(row: str, place: str) -> Game:
    """A game from its tiles and then its target."""
    if thousand := _SPLIT_THOUSAND.search(_uncommented(row)):
        raise _no_number(thousand[0], place)
    return _game(_words(row), place)


class _Reader:
    def __init__(self) -> None:
        self.games: list[Game] = []
        self.warnings: list[str] = []
        self._headings: set[tuple[str, ...]] = set()
        self._header: Header | None = None
        self._delimiter: str | None = None

    def read(self, line: str, place: str) -> None:
        if len(line) > MAX_ROW_LENGTH:
            raise InputError(f"{place}: the row is over the limit of {MAX_ROW_LENGTH:,} characters")
        words = _words(line)
        if not words:
            if not self.games and not self._header:
                self._read_comment(line, place)
        elif tuple(words) in self._headings:
            return
        elif not self.games and self._is_heading(line, words):
            self._read_heading(_uncommented(line), words, place)
        elif self._header:
            self.games.append(self._game_under(self._header, line, place))
        else:
            self.games.append(self._game_by_position(line, place))

    def _is_heading(self, line: str, words: list[str]) -> bool:
        """A title or header is mostly words. A game with a slip in it must not pass for one."""
        if self._header:  # A row may now have columns of text.
            cells = _cells(line, self._delimiter)
            wanted = [*self._header.tiles, self._header.target]
            if any(_NUMBER_LIKE.match(cells[index]) for index in wanted if index < len(cells)):
                return False
        numeric = [bool(_NUMBER_LIKE.match(word)) for word in words]
        if all(numeric):
            return False
        return sum(numeric) < 2 or (not numeric[0] and 2 * sum(numeric) <= len(words))

    def _read_heading(self, line: str, words: list[str], place: str) -> None:
        self._headings.add(tuple(words))
        if len(self._headings) > MAX_HEADINGS:
            raise InputError(f"{place}: {MAX_HEADINGS} rows of text, and no game; check the file")
        delimiter = _delimiter_of(line)
        names = _cells(line, delimiter) if delimiter else _ONE_HEADING.findall(line)
        header = header_of(names, place)
        if not header and delimiter and all(map(_NAME_OF_A_TILE.fullmatch, names[-2:])):
            self.warnings.append(
                f"{place}: no column is named target, so the last number of each row is taken "
                "as the target; if that is wrong, rename the target's column"
            )
        # Without delimiters, a title such as "Games with a target" is as likely as a header.
        if header and (delimiter or header.is_certain):
            self._use(header, delimiter, place)

    def _read_comment(self, line: str, place: str) -> None:
        """A header may start with #, as its first column's name or as NumPy writes it."""
        if line.startswith("#") and (delimiter := _delimiter_of(line)):
            with suppress(InputError):
                header = header_of(_cells(line[1:], delimiter), place)
                if header and header.is_certain and not header.is_plain:
                    self._use(header, delimiter, place)

    def _use(self, header: Header, delimiter: str | None, place: str) -> None:
        self._header, self._delimiter = header, delimiter
        self.warnings = [
            f"{place}: the column {name!r} is not read; if it holds a tile, name it such as tile 1"
            for name in header.doubtful
        ]

    def _game_under(self, header: Header, line: str, place: str) -> Game:
        width = len(header.names)
        has_delimiter = self._delimiter is None or self._delimiter in line
        delimiter = self._delimiter if has_delimiter else _delimiter_of(line)
        cells = _cells(_uncommented(line), delimiter)
        if len(cells) < width == len(whole := _cells(line, delimiter)) and not header.is_plain:
            cells = whole  # The # was in a column of text.
        while len(cells) > width and not cells[-1]:
            cells.pop()
        if header.has_tiles_together and len(cells) >= width:
            first, surplus = header.tiles[0], len(cells) - width
            cells[first : first + surplus + 1] = [" ".join(cells[first : first + surplus + 1])]
        if len(cells) != width:
            cause = (
                f"{place}: the row has {plural(len(cells), 'column')}, but the header has {width}"
            )
            if has_delimiter or not header.is_plain:
                raise InputError(f"{cause}; leave a cell empty where there is no tile")
            # It was typed in another form than the table's, so the header may not be meant for it.
            self.warnings.append(f"{cause}; its last number is taken as the target")
            return self._game_by_position(line, place)
        if not cells[header.target]:
            raise InputError(f"{place}: the target's column is empty")
        tiles = [cells[index] for index in header.tiles]
        self._note_gap(tiles, place)
        tiles = _words(tiles[0]) if header.has_tiles_together else list(filter(None, tiles))
        return _game([*tiles, cells[header.target]], place)

    def _game_by_position(self, line: str, place: str) -> Game:
        cells = _cells(_uncommented(line), _delimiter_of(_uncommented(line)))
        filled = list(filter(None, cells))
        if len(filled) > 2:
            self._note_gap(cells[cells.index(filled[0]) : _last_filled(cells)], place)
            # Such a cell is one number, which must not be read as two.
            if any(map(_WITH_COMMA.fullmatch, filled)) or _WITH_THOUSANDS.fullmatch(filled[-1]):
                return _game(filled, place)
        game = parse_game(line, place)
        if len(filled) == max(TILE_COUNTS) and not cells[-1] and game.target in TILE_VALUES:
            self.warnings.append(
                f"{place}: the last cell is empty, so {game.target} is taken as the target; "
                "is the target missing?"
            )
        return game

    def _note_gap(self, tiles: list[str], place: str) -> None:
        if any(tiles) and "" in tiles[: _last_filled(tiles)]:
            self.warnings.append(f"{place}: a cell among the tiles is empty; is a tile missing?")


def checked_game(tiles: list[int], target: int) -> Game:
    try:
        return Game(tiles, target)
    except InvalidGameError as error:
        raise InputError(str(error)) from error


def _game(cells: list[str], place: str) -> Game:
    numbers = []
    for cell in cells:
        if not (found := _NUMBER.fullmatch(cell)):
            raise _no_number(cell, place)
        numbers.append(int(found[1]))
    try:
        return checked_game(numbers[:-1], numbers[-1] if numbers else 0)
    except InputError as error:
        raise InputError(f"{place}: {error}; {_FORM}") from error


def _no_number(cell: str, place: str) -> InputError:
    return InputError(f"{place}: {cell[:40]!r} is not a whole number in plain digits; {_FORM}")


def _uncommented(line: str) -> str:
    return _COMMENT.split(line, maxsplit=1)[0]


def _words(line: str) -> list[str]:
    return [word for word in _SEPARATORS.split(_uncommented(line)) if word]


def _delimiter_of(line: str) -> str | None:
    return next((delimiter for delimiter in _DELIMITERS if delimiter in line.strip()), None)


def _cells(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return _words(line)
    [cells] = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    if len(cells) == 1:  # A spreadsheet that took the whole row for one cell has quoted it.
        cells = cells[0].split(delimiter)
    return [cell.strip().strip(_PADDING) for cell in cells]


def _last_filled(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells) if cell)
