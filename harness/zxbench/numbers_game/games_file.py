"""Reads lists of games as people save them: one a row, the tiles and then the target."""

import re
import sys
from pathlib import Path

from compte.rules import Game, InvalidGameError
from zxbench.errors import InputError
from zxbench.files import decode, read_bytes, split_lines

MAX_BYTES = 64 * 1024 * 1024

_COMMENT = re.compile(r"#|//")
_SEPARATORS = re.compile(r"[\s,;\"'\ufeff\u200b]+")
# A spreadsheet may write 25 as 25.0, but 1.000 could be a thousand.
_NUMBER = re.compile(r"([-+]?[0-9]{1,18})(?:\.00?)?")
_TARGET_HEADINGS = ("target", "cible", "total", "goal")


def read_games(path: Path) -> list[Game]:
    """The games in a file, or on stdin if it is `-`."""
    if str(path) != "-":
        return parse_games(decode(read_bytes(path, MAX_BYTES), str(path)), str(path))
    content = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"stdin: more than the limit of {MAX_BYTES:,} bytes")
    return parse_games(decode(content, "stdin"), "stdin")


def parse_games(text: str, name: str) -> list[Game]:
    games: list[Game] = []
    headings: list[list[str]] = []
    for number, line in enumerate(split_lines(text), 1):
        cells, place = _cells(line), f"{name}:{number}"
        if not cells or cells in headings:
            continue
        if not games and _is_heading(cells):
            _check_heading(line, place)
            headings.append(cells)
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
        return Game(numbers[:-1], numbers[-1] if numbers else 0)
    except InvalidGameError as error:
        raise InputError(f"{place}: {error}; a row is the tiles and then the target") from error


def _cells(line: str) -> list[str]:
    return [cell for cell in _SEPARATORS.split(_COMMENT.split(line)[0]) if cell]


def _is_heading(cells: list[str]) -> bool:
    """A title or header is mostly words. A game with a slip in it must not pass for one."""
    numeric = [
        not re.search(r"[^\W\d]{2}|^[^\W\d]", cell) and re.search(r"\d", cell) for cell in cells
    ]
    count = sum(map(bool, numeric))
    if count == len(cells):
        return False
    return count < 2 or (not numeric[0] and 2 * count <= len(cells))


def _check_heading(line: str, place: str) -> None:
    """Columns are taken by position, so a header that says otherwise must not be ignored."""
    parts = re.split(r"[,;\t]", line) if re.search(r"[,;\t]", line) else line.split()
    columns = [name for part in parts if (name := part.strip(" \"'").lower())]
    if any(column in _TARGET_HEADINGS for column in columns[:-1]) and any(
        re.search(r"\d|tile|plaque", column) for column in columns[1:]
    ):
        raise InputError(f"{place}: the target must be the last column; move it after the tiles")
