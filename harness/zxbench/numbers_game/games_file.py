"""Reads lists of games: one a row, the tiles and then the target, or under a header."""

import csv
import re
import sys
from pathlib import Path
from typing import Self

from compte.rules import TILE_COUNTS, TILE_VALUES, Game, InvalidGameError
from zxbench.errors import InputError
from zxbench.formats.files import decode, read_bytes, split_lines
from zxbench.report.terminal import warn

MAX_ROW_LENGTH = 10_000
MAX_BYTES = 64 * 1024 * 1024

_FORM = "a row is the tiles and then the target, unless a header names the columns"
_NAMING = "name one column target, and the tiles' columns tile 1, tile 2 and so on"
# A spreadsheet's error cell, such as #N/A or #REF!, starts no comment.
_COMMENT = re.compile(r"(#(?!N/A|[A-Z/0]+[!?])|//).*")
_WORD = re.compile(r"[^\s,;\"'\ufeff\u200b]+")
# A spreadsheet may write 25 as 25.0, but 1.000 could be a thousand.
_NUMBER = re.compile(r"([-+]?[0-9]{1,18})(?:[.,]00?)?")
_NUMBER_LIKE = re.compile(r"\W*\d(?!.*[^\W\d]{2})")
_NUMBER_WITH_SEPARATOR = re.compile(r"[0-9]+,[0-9]+|[0-9]{1,3}[\s'][0-9]{3}")
_SPLIT_THOUSAND = re.compile(r"(?<![0-9])1[,\s']0[0-9]{2}(?=\W*$)")

_SPACED_NAME = re.compile(r"\S+(?: [0-9](?!\S))?")
_TARGET = re.compile(r"(target|total|goal|cible)([ _]?(number|value))?")
_TILE = re.compile(r"[^\W\d]+[ _.#-]*[0-9]|[^\W\d]")
_NOT_A_TILE = re.compile(r"|#|no\.?|(\w+[ _])?id|index|row|game|round|date|name|score|notes?")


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
    """The games in a text. `name` is what errors call it."""
    games: list[Game] = []
    headings: dict[str, _Heading] = {}
    header = None
    for number, line in enumerate(split_lines(text), 1):
        place, row = f"{name}:{number}", _COMMENT.sub("", line)
        if len(line) > MAX_ROW_LENGTH:
            raise InputError(f"{place}: the row is over the limit of {MAX_ROW_LENGTH:,} characters")
        if not _WORD.search(row) or row in headings:  # Files that were joined repeat their header.
            if line.startswith("#") and not games and not header:
                header = _commented_header(line, place)
        elif header:
            games.append(header.game(line, place))
        elif not games and _is_text(row):
            headings[row] = _Heading(row, place)
            header = headings[row].as_header()
        else:
            for title in () if games else headings.values():
                title.refuse_if_header(row)
            games.append(_game_by_position(row, place))
    if not games:
        raise InputError(f"{name}: it holds no game; {_FORM}")
    return games


def parse_game(row: str, place: str) -> Game:
    """A game from its tiles and then its target."""
    row = _COMMENT.sub("", row)
    if thousand := _SPLIT_THOUSAND.search(row):
        raise _not_a_number(thousand[0], place)
    return _game(_WORD.findall(row), place)


def checked_game(tiles: list[int], target: int) -> Game:
    try:
        return Game(tiles, target)
    except InvalidGameError as error:
        raise InputError(str(error)) from error


class _Heading:
    """A row of text above the games: a header if it names tiles and a target, or else a title."""

    def __init__(self, row: str, place: str) -> None:
        self.place, self.delimiter = place, _delimiter(row)
        cells = _cells(row) if self.delimiter else _SPACED_NAME.findall(row.replace('"', ""))
        self.names = [cell.lower() for cell in _trimmed(cells)]
        self.targets = [n for n, name in enumerate(self.names) if _TARGET.fullmatch(name)]
        self.tiles = [n for n, name in enumerate(self.names) if _TILE.fullmatch(name)]
        if len({self.names[column].rstrip("0123456789") for column in self.tiles}) == 1:
            self.tiles.sort(key=self.names.__getitem__)  # Tile 1 comes first, wherever it stands.

    def as_header(self) -> Self | None:
        """The heading if it is a header, after a warning of any column that could be a tile."""
        if len(self.targets) != 1 or len(self.tiles) < 2:
            return None
        read = [*self.tiles, *self.targets]
        for column, name in enumerate(self.names[: max(read)]):
            if column not in read and not _NOT_A_TILE.fullmatch(name):
                warn(f"{self.place}: the column {name[:40]!r} is not read; {_NAMING}")
        return self

    def refuse_if_header(self, first_game: str) -> None:
        """Refuse a title that may be a header, since skipping it could read the wrong columns."""
        lines_up = len(self.names) == len(_trimmed(_cells(first_game))) > 2
        if self.delimiter:  # "tiles, target" only describes the usual row.
            is_doubtful = lines_up or bool(self.targets and len(self.names) > 2)
        else:
            is_doubtful = lines_up and len(self.tiles) > 1
        has_early_target = any(column < len(self.names) - 1 for column in self.targets)
        if is_doubtful or (has_early_target and (lines_up or self.delimiter)):
            raise InputError(
                f"{self.place}: the header does not say which column is which; {_NAMING}, "
                "or put # before a title"
            )

    def game(self, line: str, place: str) -> Game:
        width = len(self.names)
        cells = _cells(_COMMENT.sub("", line), self.delimiter)
        if len(cells) < width == len(whole := _cells(line, self.delimiter)):
            cells = whole  # The # was in a column of text.
        if len(cells) < width or any(cells[width:]):
            raise InputError(
                f"{place}: the header has {width} columns, but the row has {len(cells)}; "
                "leave a cell empty where there is no tile"
            )
        tiles, target = [cells[column] for column in self.tiles], cells[self.targets[0]]
        if not target:
            raise InputError(f"{place}: the target's cell is empty; fill it in")
        return _game([*_without_gaps(tiles, place), target], place)


def _commented_header(line: str, place: str) -> _Heading | None:
    """A header may start with #, as its first column's name or as NumPy writes it."""
    heading = _Heading(line[1:], place)
    is_usual_order = [*heading.tiles, *heading.targets] == list(range(len(heading.names)))
    return heading.as_header() if heading.delimiter and not is_usual_order else None


def _is_text(row: str) -> bool:
    """Whether a row is mostly words. A game with a slip in it must not pass for a title."""
    numeric = [bool(_NUMBER_LIKE.match(word)) for word in _WORD.findall(row)]
    if numeric[0]:
        return sum(numeric) == 1 < len(numeric)
    return 2 * sum(numeric) <= len(numeric)


def _game_by_position(row: str, place: str) -> Game:
    cells = _cells(row)
    filled = list(filter(None, cells))
    if len(filled) < 3:
        return parse_game(row, place)
    _without_gaps(_trimmed(cells)[cells.index(filled[0]) : -1], place)
    is_splittable = not any(map(_NUMBER_WITH_SEPARATOR.fullmatch, filled))
    game = parse_game(row, place) if is_splittable else _game(filled, place)
    if len(filled) == max(TILE_COUNTS) and not cells[-1] and game.target in TILE_VALUES:
        raise InputError(
            f"{place}: the last cell is empty, so {game.target} could be a tile or the target; "
            "end the row with the target"
        )
    return game


def _without_gaps(cells: list[str], place: str) -> list[str]:
    if "" in (tiles := _trimmed(cells)):
        raise InputError(
            f"{place}: a cell among the tiles is empty; fill it in, or move the later tiles left"
        )
    return tiles


def _game(cells: list[str], place: str) -> Game:
    numbers = []
    for cell in cells:
        if not (found := _NUMBER.fullmatch(cell)):
            raise _not_a_number(cell, place)
        numbers.append(int(found[1]))
    try:
        return checked_game(numbers[:-1], numbers[-1] if numbers else 0)
    except InputError as error:
        raise InputError(f"{place}: {error}; {_FORM}") from error


def _not_a_number(cell: str, place: str) -> InputError:
    return InputError(f"{place}: {cell[:40]!r} is not a whole number in plain digits; {_FORM}")


def _delimiter(row: str, preferred: str = "") -> str:
    return next((mark for mark in preferred + "\t;," if mark in row.strip()), "")


def _cells(row: str, preferred_delimiter: str = "") -> list[str]:
    if not (delimiter := _delimiter(row, preferred_delimiter)):
        return _WORD.findall(row)
    [cells] = csv.reader([row], delimiter=delimiter, skipinitialspace=True)
    if len(cells) == 1:  # A spreadsheet that took the whole row for one cell has quoted it.
        cells = cells[0].split(delimiter)
    return [cell.strip().strip(" \"'\xa0\ufeff\u200b") for cell in cells]


def _trimmed(cells: list[str]) -> list[str]:
    """The cells up to the last that is not empty."""
    return cells[: max((n for n, cell in enumerate(cells, 1) if cell), default=0)]
