"""Finds which columns of a table of games hold the tiles, and which the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from zxbench.errors import InputError

_TARGET = re.compile(r"(target|cible|total|goal|objectif|but)([ _]?(number|value))?")
_TILE = re.compile(r"[^\W\d]+[ _.#-]*[0-9]|[^\W\d]|(tile|plaque)\b.*")
_ALL_TILES = re.compile(r"tiles|numbers|plaques|nombres")
_ABOUT_THE_ROW = re.compile(
    r"|#|no\.?|n°|(\w+[ _])?id|index|unnamed: 0|(row|game|round)([ _](no\.?|number))?"
    r"|date|name|score|notes?|comments?"
)


@dataclass(frozen=True)
class Header:
    names: Sequence[str]
    tiles: Sequence[int]
    target: int

    @property
    def is_plain(self) -> bool:
        """Whether it names the tiles, then the target, and nothing else."""
        return [*self.tiles, self.target] == list(range(len(self.names)))

    @property
    def has_tiles_together(self) -> bool:
        """Whether one column holds all the tiles."""
        return len(self.tiles) == 1

    @property
    def is_certain(self) -> bool:
        """Whether we know the names of its tiles, and of every column among them."""
        names = [self.names[index] for index in self.tiles]
        are_known = all(_TILE.fullmatch(name) or _ALL_TILES.fullmatch(name) for name in names)
        return are_known and not self.doubtful

    @property
    def doubtful(self) -> list[str]:
        """The names of columns that are not read, but might have been meant as tiles."""
        leading = enumerate(self.names[: max(*self.tiles, self.target)])
        return [
            name
            for index, name in leading
            if index not in (*self.tiles, self.target) and not _ABOUT_THE_ROW.fullmatch(name)
        ]


def header_of(cells: Sequence[str], place: str) -> Header | None:
    """None for a heading that says nothing about the columns, such as a title."""
    names = [cell.lower() for cell in cells]
    while names and not names[-1]:
        names.pop()
    targets = _matching(_TARGET, names)
    tiles = _matching(_ALL_TILES, names)[:1] or _matching(_TILE, names)
    others = [index for index, name in enumerate(names) if not _ABOUT_THE_ROW.fullmatch(name)]
    unknown = [index for index in others if index not in (*tiles, *targets)]
    if len(tiles) < 2 and not _matching(_ALL_TILES, names):
        # The tiles have names of the user's own, such as first and second.
        candidates = [index for index in others if index not in targets]
        before_target = [index for index in candidates if targets and index < targets[0]]
        tiles = before_target or candidates
        if not targets or len(tiles) < 2:
            return None
    if len({names[index].rstrip("0123456789") for index in tiles}) == 1:
        tiles.sort(key=names.__getitem__)  # Tile 1 comes first, wherever its column is.
    if len(targets) > 1:
        raise InputError(f"{place}: two columns could be the target; name only one of them target")
    if targets:
        return Header(names, tiles, targets[0])
    if len(unknown) == 1 and unknown[0] > max(tiles) and " " not in names[unknown[0]]:
        return Header(names, tiles, unknown[0])
    is_table = not unknown and len(tiles) < len(names)
    if len(tiles) > 1 and (is_table or names[tiles[-1]].startswith(("tile", "plaque"))):
        raise InputError(f"{place}: the header has no column for the target; name one target")
    return None


def _matching(pattern: re.Pattern[str], names: Sequence[str]) -> list[int]:
    return [index for index, name in enumerate(names) if pattern.fullmatch(name)]
