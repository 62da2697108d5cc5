"""Finds the variables that a program assigns, so that none is mistaken for a keyword."""

import re
from collections.abc import Iterable

# The bounds keep the work on a huge line linear. A longer name is still taken, in pieces.
WORD = "[A-Za-z][A-Za-z0-9]{0,63}+"
NAME = WORD + "(?: +[A-Za-z0-9]{1,64}+){0,7}"
"""The ROM ignores spaces in a name."""
STRING = re.compile('"[^"]*"?')

_STATEMENT_START = re.compile(r":|THEN(?= *(?:LET|READ|INPUT|REM|IF))", re.IGNORECASE)
_LET = re.compile(rf"LET *({NAME}) *=", re.IGNORECASE | re.ASCII)
_READ = re.compile("(?:READ|INPUT)(.*)", re.IGNORECASE)
_NAME = re.compile(NAME)


class Names:
    def __init__(self, lines: Iterable[str] = ()) -> None:
        # PI and RND in capitals stay functions: no context could tell them from a variable.
        self._as_written = {name for line in lines for name in _assigned(line)} - {"PI", "RND"}
        self._folded = {name.lower() for name in self._as_written}
        self._unspaced = {name.replace(" ", "") for name in self._folded}

    def has_variable(self, name: str) -> bool:
        """Whether it is assigned, in any case and with any spaces."""
        return name.lower().replace(" ", "") in self._unspaced

    def __contains__(self, name: str) -> bool:
        """Whether it is assigned, in any case."""
        return name.lower() in self._folded

    def has_exactly(self, name: str) -> bool:
        """Whether it is assigned in this very case."""
        return name in self._as_written


def has_remark(line: str) -> bool:
    return any(map(_is_remark, _statements(line)))


def _statements(line: str) -> list[str]:
    return [part.strip() for part in _STATEMENT_START.split(STRING.sub('""', line))]


def _is_remark(statement: str) -> bool:
    return statement[:3].upper() == "REM"


def _assigned(line: str) -> Iterable[str]:
    for statement in _statements(line):
        if _is_remark(statement):
            return
        if match := _LET.match(statement):
            yield match[1]
        elif match := _READ.match(statement):
            items = (item.strip() for item in re.split("[,;']", match[1]))
            yield from (item for item in items if " " not in item and _NAME.fullmatch(item))
