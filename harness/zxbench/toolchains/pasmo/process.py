"""Finds pasmo and runs it, within limits, on a listing with a marker before each line."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from zxbench.errors import InputError, MissingToolError
from zxbench.toolchains.pasmo.options import Options
from zxbench.toolchains.pasmo.source import Listing

TIME_LIMIT = 20
MEMORY_LIMIT = 2**30
TRACE_LIMIT = 2**25
"""Bytes of pasmo's own account of its work, which an endless expansion soon passes."""

PASS_MARKER = "WARNING: zxbench pass"
LINE_MARKER = "WARNING: zxbench line "
_HEADER_LINES = 2
_CHECKOUT = Path(__file__).parent.parent.parent.parent.parent
_HOW_TO_GET = (
    "install it (`sudo apt install pasmo`, or build it from https://pasmo.speccy.org), "
    "then put it on PATH or name it in $PASMO"
)


@dataclass(frozen=True)
class Run:
    status: int | None
    """The exit status, or None if the time ran out."""
    trace: str
    code: bytes


def find() -> str:
    if named := os.environ.get("PASMO"):
        found = shutil.which(named)
        if found is None:
            raise MissingToolError(f"$PASMO is {named!r}, which is not a program; {_HOW_TO_GET}")
    else:
        found = shutil.which("pasmo")
        if found is None and (_CHECKOUT / "pyproject.toml").is_file():
            found = shutil.which(_CHECKOUT / ".tools" / "pasmo")
        if found is None:
            raise MissingToolError(f"the assembler pasmo was not found; {_HOW_TO_GET}")
    return str(Path(found).absolute())


def version() -> str | None:
    """The version of the pasmo that would be run, or None if there is none."""
    try:
        program = find()
        return _version_of(program, Path(program).stat().st_mtime_ns)
    except (MissingToolError, OSError, subprocess.TimeoutExpired):
        return None


@lru_cache
def _version_of(program: str, _modified: int) -> str:
    # pasmo has no flag for it, but its usage starts with it.
    usage = subprocess.run(
        [program], stdin=subprocess.DEVNULL, capture_output=True, timeout=TIME_LIMIT
    )
    found = re.search(rb"Pasmo v\. ([\w.]{1,40})", usage.stdout + usage.stderr)
    return found[1].decode() if found else "unknown"


def run(listing: Listing, options: Options, *, traced: bool) -> Run:
    flags = [*_flags(options), "--err", *(["-1"] if traced else [])]
    command = [*_limits(), find(), *flags, "in.asm", "out.bin"]
    lines = [f" ORG {options.default_origin}", *(_marked(listing) if traced else listing.code)]
    try:
        with TemporaryDirectory(prefix="zxbench-") as scratch:
            folder = Path(scratch)
            (folder / "in.asm").write_bytes("\n".join([*lines, ""]).encode("latin-1"))
            for name, content in listing.binaries.items():
                (folder / name).write_bytes(content)
            return _execute(command, folder)
    except OSError as error:
        raise InputError(f"{listing.name}: cannot run pasmo: {error}") from error


def listing_index(staged_line: int) -> int:
    """Which line of the listing pasmo means by a line number."""
    return (staged_line - _HEADER_LINES - 1) // 2


def last_marker(trace: str) -> int | None:
    """The line of the listing that pasmo had reached."""
    found = re.match(rf"{LINE_MARKER}(\d+) ", trace[trace.rfind(LINE_MARKER, 0, -20) :])
    return int(found[1]) if found else None


def _marked(listing: Listing) -> list[str]:
    # A .WARNING makes no code and opens no scope, and is printed only where the line is assembled.
    lines = [" .WARNING zxbench pass"]
    for index, code in enumerate(listing.code):
        is_empty = code.lstrip()[:1] in ("", ";") and index not in listing.directives
        lines += ["", ""] if is_empty else [f" .WARNING zxbench line {index}", code]
    return lines


def _flags(options: Options) -> list[str]:
    flags = ["--alocal"] if options.auto_local else []
    for name, value in options.defines.items():
        flags += ["--equ", f"{name}={value}"]
    return flags


def _limits() -> list[str]:
    if os.name != "posix":
        return []
    # The shell sets them because Python's preexec_fn is unsafe beside threads.
    limits = f"ulimit -c 0; ulimit -v {MEMORY_LIMIT // 1024}; ulimit -f {TRACE_LIMIT // 512}"
    return ["/bin/sh", "-c", f'{{ {limits}; }} 2>/dev/null; exec "$@"', "sh"]


def _execute(command: list[str], folder: Path) -> Run:
    trace, output = folder / "trace.txt", folder / "out.bin"
    with trace.open("wb") as log:
        try:
            status = subprocess.run(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                timeout=TIME_LIMIT,
            ).returncode
        except subprocess.TimeoutExpired:
            status = None
    code = output.read_bytes() if output.exists() else b""
    return Run(status, trace.read_text("latin-1"), code)
