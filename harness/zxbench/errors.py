"""The errors that a user can meet. Each message gives the place, the cause and what to do."""

from collections.abc import Collection
from difflib import get_close_matches


class BenchError(Exception):
    """Base of every error that the command line shows without a traceback."""

    exit_status = 2


class InputError(BenchError):
    """A file, argument or setting that cannot be used."""


class MissingToolError(BenchError):
    """A program or package that must be installed first."""


class ProgramError(BenchError):
    """The emulated program failed."""

    exit_status = 1


class BuildWarning(UserWarning):
    """Source that builds, but probably not as its author meant."""


def nearest_name(name: str, known: Collection[str]) -> str | None:
    """What was probably meant: the same in another case, or else the closest."""
    near = [other for other in known if other.lower() == name.lower()]
    return next(iter(near or get_close_matches(name, known, n=1)), None)
