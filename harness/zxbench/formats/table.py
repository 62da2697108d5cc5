"""Reads a table of settings so that every mistake names its key."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from zxbench.errors import InputError
from zxbench.formats.numbers import whole_number

Kind = TypeVar("Kind")

_KIND_NAMES: Mapping[type, str] = {
    str: "text in quotes",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}
_LONGEST_SHOWN = 40


def suggestion(name: str, known: Iterable[str]) -> str:
    """The nearest name, or else all of them."""
    names = list(known)
    near = get_close_matches(name.lower(), names, n=1) or get_close_matches(name, names, n=1)
    if near:
        return f"did you mean {near[0]!r}?"
    return f"use {', '.join(names)}" if names else "there are none"


def quoted_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)


def shown(value: object) -> str:
    """A value for a message, written much as it was in the file."""
    text = json.dumps(value, default=str, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


class Table:
    def __init__(self, content: Mapping[str, Any], file: Path, path: str = "") -> None:
        self.content, self.file, self._path = content, file, path

    def __contains__(self, key: str) -> bool:
        return key in self.content

    def __iter__(self) -> Iterator[str]:
        return iter(self.content)

    def error(self, key: str | None, cause: str) -> InputError:
        """About one key, or with None about the table itself."""
        place = self._path if key is None else self._path_of(key)
        return InputError(f"{self.file}: {place}: {cause}" if place else f"{self.file}: {cause}")

    @contextmanager
    def blaming(self, key: str | None) -> Iterator[None]:
        """Put this key in front of an error that does not know where its input came from."""
        try:
            yield
        except InputError as error:
            raise self.error(key, str(error)) from error

    def allow(self, *keys: str) -> None:
        for key in self:
            if key not in keys:
                raise self.error(key, f"there is no such key; {suggestion(key, keys)}")

    def require(self, key: str, advice: str) -> None:
        if key not in self:
            raise self.error(key, f"it is missing; {advice}")

    def get(self, key: str, kind: type[Kind]) -> Kind | None:
        value = self.content.get(key)
        if key in self and not isinstance(value, kind):
            raise self.error(key, f"{shown(value)} is not {_KIND_NAMES[kind]}")
        return value

    def whole(self, key: str, least: int | None = None) -> int | None:
        """An integer, or one in quotes as it is written in assembly, such as "$8000"."""
        if key not in self:
            return None
        value = self.content[key]
        number = whole_number(value) if isinstance(value, str) else value
        if type(number) is not int or (least is not None and number < least):
            bound = "" if least is None else f" from {least} up"
            raise self.error(key, f"{shown(value)} is not a whole number{bound}")
        return number

    def amount(self, key: str, most: float = math.inf) -> float | None:
        if key not in self:
            return None
        value = self.content[key]
        if type(value) not in (int, float) or not (0 <= value <= most and value < 1e30):
            bound = "up" if most == math.inf else f"to {most:g}"
            raise self.error(key, f"{shown(value)} is not a number from 0 {bound}")
        return float(value)

    def texts(self, key: str) -> list[str]:
        """A list of texts, or one alone."""
        value = self.content.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            raise self.error(key, f"{shown(value)} is not text in quotes, or a list of it")
        return items

    def table(self, key: str) -> "Table":
        """An empty one if the key is missing."""
        return Table(self.get(key, dict) or {}, self.file, self._path_of(key))

    def tables(self, key: str) -> Iterator["Table"]:
        for number, content in enumerate(self.get(key, list) or (), 1):
            table = Table(content, self.file, f"{self._path_of(key)}[{number}]")
            if not isinstance(content, dict):
                raise table.error(None, f"{shown(content)} is not a table")
            yield table

    def near(self, name: str) -> Path:
        """A file that this one names."""
        return self.file.parent / name.replace("\\", "/")

    def _path_of(self, key: str) -> str:
        return f"{self._path}.{quoted_key(key)}" if self._path else quoted_key(key)
