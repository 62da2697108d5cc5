"""Reads pasmo's errors and warnings, which its versions word differently."""

import re
from typing import NamedTuple

# Up to 0.5.4 the place is on a line before the cause. From 0.5.5 it follows the cause.
_ERROR = re.compile(
    r"^ERROR:? ?(?P<cause>.*?) *(?:on line (?P<line>\d+) of file \S+|detected after end of file)?$",
    re.MULTILINE,
)
_MACRO_CALL = "expanding macro"
_ONLY_A_PLACE = ("", "Caught unexpected exception")

_WARNING = re.compile(r"^WARNING: (.*) on line \d+ of file", re.MULTILINE)
# 0.5.5 reports every name that is not used, though a routine's callers are often elsewhere.
_ABOUT_NAMES = re.compile(
    r"(Var|Local var) \S+ (is never \w+|declared but never referenced)|redeclared LOCAL \S+"
)


class Complaint(NamedTuple):
    """Lines are counted in the file that pasmo was given."""

    cause: str
    line: int | None
    calls: list[int]
    """The macro calls that led to the line, outermost first."""


def error_in(trace: str) -> Complaint | None:
    cause, line = None, None
    calls: list[int] = []
    for found in _ERROR.finditer(trace):
        if found["cause"] == _MACRO_CALL:
            calls[:0] = [int(found["line"])] if found["line"] else []
            continue
        line = int(found["line"]) if found["line"] else line
        if found["cause"] not in _ONLY_A_PLACE:
            cause = found["cause"].replace("'found", "' found").replace("Inavlid", "Invalid")
    return None if cause is None else Complaint(cause, line, calls)


def warnings_in(trace: str) -> list[str]:
    return [text for text in _WARNING.findall(trace) if not _ABOUT_NAMES.fullmatch(text)]
