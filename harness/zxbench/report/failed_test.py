"""What the pytest plugin adds to the report of a failed test: its machines, as it left them."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from traceback import walk_tb

from zxbench.errors import InputError, ProgramError
from zxbench.formats.snapshot import snapshot_file
from zxbench.machine import Spectrum
from zxbench.program.listing import state_rows
from zxbench.report.outputs import Outputs

_FLAG, _EXTENSION = "--zx-snapshots", ".szx"
_MAX_MACHINES, _LONGEST_NAME = 4, 100


def machines_report(
    error: BaseException, others: Iterable[object], test: str, folder: Path | None
) -> str:
    """The registers of each machine that the test was using. With a folder, it is saved there.

    Those are the machines that the failing code has variables for, and any among `others`.
    """
    found = dict.fromkeys(filter(None, map(_spectrum_in, (*_variables(error), *others))))
    is_fault = isinstance(error, ProgramError)  # Then it has one machine, and has shown it.
    rows = []
    for number, spectrum in enumerate(list(found)[: 1 if is_fault else _MAX_MACHINES], 1):
        rows += [] if is_fault else state_rows(spectrum)
        if folder:
            rows.append(f"  Snapshot:  {_save(spectrum, folder / _file_name(test, number))}")
    return "\n".join(rows)


def _variables(error: BaseException) -> Iterator[object]:
    """From the place of the failure outwards."""
    for frame, _ in reversed(list(walk_tb(error.__traceback__))):
        yield from frame.f_locals.values()
        yield from map(frame.f_globals.get, frame.f_code.co_names)


def _spectrum_in(value: object) -> Spectrum | None:
    """A Program holds its machine as `spectrum`, and so may a test's own helper."""
    # Asking the value itself would run the code of a mock or a lazy proxy.
    try:
        held = object.__getattribute__(value, "__dict__").get("spectrum")
    except AttributeError:
        return None
    spectrum = next((one for one in (value, held) if issubclass(type(one), Spectrum)), None)
    # Its constructor may be what failed.
    return spectrum if isinstance(spectrum, Spectrum) and hasattr(spectrum, "image") else None


def _file_name(test: str, number: int) -> str:
    """The digest tells apart tests whose names differ only in what a file name cannot hold."""
    words = re.sub(r"\W+", "-", test.rpartition("::")[2], flags=re.ASCII).strip("-")
    digest = hashlib.sha256(test.encode(errors="replace")).hexdigest()[:8]
    return f"{words[:_LONGEST_NAME]}-{digest}{f'-{number}' * (number > 1)}{_EXTENSION}"


def _save(spectrum: Spectrum, path: Path) -> str:
    try:
        Outputs({_FLAG: path}).save(_FLAG, partial(snapshot_file, spectrum.snapshot(), _EXTENSION))
    except InputError as error:  # Raising it would lose the test's own report.
        return f"not saved: {error}"
    return str(path)
