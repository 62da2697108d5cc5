"""What is wrong with a line, told by code that does not know where the line was written."""

from collections.abc import Iterator
from contextlib import contextmanager

from zxbench.errors import InputError


class LineError(Exception):
    """The cause and what to do, without the place."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Turn a LineError into an InputError that starts with the place."""
    try:
        yield
    except LineError as error:
        raise InputError(f"{place}: {error}") from error
