"""Reads lists of games as people save them: one a row, the tiles and then the target."""

import re
import sys
from pathlib import Path

from compte.rules import Game, InvalidGameError
from zxbench.errors import InputError
from zxbench.files import decode, read_bytes, split_lines

MAX_BYTES = 64 * 1024 * 1024

# A spreadsheet's error cell, such as #N/A or #REF!, starts no comment.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])|//")
_DELIMITER = re.compile(r"[,;\t]")
_SEPARATORS = re.compile(r"[\s,;\"'\ufeff\u200b]+")
# A spreadsheet may write 25 as 25.0, but 1.000 could be a thousand.
_NUMBER = re.compile(r"([-+]?[0-9]{1,18})(?:\.00?)?")
_NUMBER_LIKE = re.compile(r"\W*\d(?!.*[^\W\d]{2})")
_TILE_HEADING = re.compile(r"[^\W\d]+[ _]?[1-6]")
_TARGET_HEADINGS = ("target", "cible", "total", "goal")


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
    games: list[Game] = []
    headings: list[list[str]] = []
    width = 0
    for number, line in enumerate(split_lines(text), 1):
        cells, place = _cells(line), f"{name}:{number}"
        if not cells or cells in headings:
            continue
        if not games and _is_heading(cells):
            width = _header_width(line, place) or width
            headings.append(cells)
        elif width and _columns(line)[width - 1 : width] == [""]:
            raise InputError(f"{place}: the target's column is empty")
        else:
            games.append(parse_game(line, place))
    if not games:
        raise InputError(
            f"{name}: it holds no game; write one a row, the tiles and then the target"
        )
    return games


def parse_game(row: str, place: str) -> Game:
    numbers = []
    for cell in _cells(row):
        if not (found := _NUMBER.fullmatch(cell)):
            raise InputError(
                f"{place}: {cell[:40]!r} is not a whole number; "
                "a row is the tiles and then the target"
            )
        numbers.append(int(found[1]))
    try:
        return checked_game(numbers[:-1], numbers[-1] if numbers else 0)
    except InputError as error:
        raise InputError(f"{place}: {error}; a row is the tiles and then the target") from error


def checked_game(tiles: list[int], target: int) -> Game:
    try:
        return Game(tiles, target)
    except InvalidGameError as error:
        raise InputError(str(error)) from error


def _cells(line: str) -> list[str]:
    return [cell for cell in _SEPARATORS.split(_COMMENT.split(line)[0]) if cell]


def _columns(line: str) -> list[str]:
    parts = _DELIMITER.split(line) if _DELIMITER.search(line) else line.split()
    return [part.strip(" \"'").lower() for part in parts]


def _is_heading(cells: list[str]) -> bool:
    """A title or header is mostly words. A game with a slip in it must not pass for one."""
    numeric = [bool(_NUMBER_LIKE.match(cell)) for cell in cells]
    if all(numeric):
        return False
    return sum(numeric) < 2 or (not numeric[0] and 2 * sum(numeric) <= len(cells))


def _header_width(line: str, place: str) -> int:
    """How many columns a header names, up to the target's; 0 for any other heading.

    Columns are taken by position, so a header that says otherwise must not be passed over.
    """
    columns = _columns(line)
    while not columns[-1]:
        columns.pop()
    if sum(bool(_TILE_HEADING.fullmatch(column)) for column in columns) < 2:
        return 0
    if columns[-1] in _TARGET_HEADINGS:
        return len(columns)
    if columns[-1].startswith(("tile", "plaque")) or any(c in _TARGET_HEADINGS for c in columns):
        raise InputError(f"{place}: the target must be the last column, after the tiles")
    return 0
