"""Keeps a user's script from being run again by workers that start afresh.

Windows and macOS cannot fork safely, and Python starts a process there by importing the parent's
script. A worker needs that only when its job uses something that the script defines.
"""

import multiprocessing
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path

from zxbench.errors import InputError

UNGUARDED_STATUS = 86
"""A worker exits with this when the script that it is importing starts to measure."""


def start_method() -> str:
    # A fork starts at once. $ZXBENCH_SPAWN lets Linux try what the other systems do.
    return "fork" if sys.platform == "linux" and not os.environ.get("ZXBENCH_SPAWN") else "spawn"


def needs_script(*values: object) -> bool:
    """Whether they hold a class or a function that the script defines."""
    return b"__main__" in pickle.dumps(values)


@contextmanager
def script_hidden() -> Iterator[None]:
    """A process that is started meanwhile does not import the script."""
    script = sys.modules["__main__"]
    # Python never imports a package's __main__ again, and knows one by this name.
    spec, script.__spec__ = script.__spec__, ModuleSpec("__main__", None)
    try:
        yield
    finally:
        script.__spec__ = spec


def check_script() -> None:
    """Refuse, before any worker starts, a script that none could import."""
    file = Path(getattr(sys.modules["__main__"], "__file__", ""))
    if not file.is_file():
        raise InputError(
            "on this system, worker processes cannot use a class or function that was defined at "
            "a prompt or in a notebook; import it from a .py file, or pass workers=1"
        )
    if b"__name__" not in file.read_bytes():
        raise unguarded_script()


def leave_if_importing_script() -> None:
    """The parent then says what the script lacks: once, and not once for each worker."""
    is_worker = getattr(sys.modules.get("__mp_main__"), "__name__", "") == "__mp_main__"
    if is_worker and multiprocessing.parent_process() is None:  # It has one after the import.
        os._exit(UNGUARDED_STATUS)


def unguarded_script() -> InputError:
    return InputError(
        f"{sys.modules['__main__'].__file__}: on this system each worker process imports this "
        "script, to find the classes that it defines; put the lines that measure under "
        '`if __name__ == "__main__":`, or pass workers=1'
    )
