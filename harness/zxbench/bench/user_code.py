"""Where a user's Python is imported from, which files it reads, and how its mistakes are told."""

import hashlib
import os
import sys
import sysconfig
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import invalidate_caches
from importlib.util import find_spec, source_from_cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, ClassVar

from zxbench.errors import BenchError, InputError

MISSING = "missing"
"""Stands for the hash of a file that is not there."""

_OUR_PACKAGES = ("zxbench", "compte")
_LIBRARY_FOLDERS = frozenset(["site-packages", "dist-packages"])
_SYSTEM_FOLDERS = ("/dev", "/proc", "/sys")


class UserCode:
    """The Python of one program, and the files that it has imported or opened so far.

    Only one at a time has its folder on `sys.path`, since two may each have a reference.py.
    A copy in another process starts afresh, and so imports the files as they are there.
    """

    _current: ClassVar["UserCode | None"] = None
    _on_path: ClassVar["UserCode | None"] = None
    installed_packages: ClassVar[set[str]] = set()
    """Those that a project has named. Their code is a user's, although it lies among libraries."""

    def __init__(self, folder: Path, *, is_on_path: bool = True) -> None:
        self.folder, self._is_on_path = folder, is_on_path
        self.modules: dict[str, ModuleType] = {}
        """Its imports from the folder, while another's are in `sys.modules`."""
        self._hashes: dict[Path, str] = {}
        self._written: set[Path] = set()
        """What it has written is its output or its cache, even if it reads that back."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.folder,), {"_is_on_path": self._is_on_path}

    @staticmethod
    @cache
    def of_class(kind: type) -> "UserCode":
        """The code of a workload that its user has imported already."""
        modules = (sys.modules.get(one.__module__) for one in kind.__mro__)
        files = [_file_of(one) for one in modules if one and not _is_ours(one.__name__)]
        own = [file for file in files if file and not _is_standard(file)]
        code = UserCode(own[0].parent if own else Path.cwd(), is_on_path=False)
        for file in own:
            code.include(file)
        return code

    def enter(self) -> None:
        """Call this before any of its code runs."""
        if UserCode._current is self:
            return
        _watch_opens()
        UserCode._current = self
        if self._is_on_path and (previous := UserCode._on_path) is not self:
            if previous:
                previous.modules |= {name: sys.modules.pop(name) for name in previous._imported()}
                with suppress(ValueError):
                    sys.path.remove(str(previous.folder))
            sys.path.insert(0, str(self.folder))
            sys.modules.update(self.modules)
            invalidate_caches()
            UserCode._on_path = self

    def include(self, file: Path) -> None:
        """Count a file of code, and the modules beside it that were imported before it was."""
        beside = (_file_of(sys.modules[name]) for name in self._imported())
        for one in filter(None, (file, *beside)):
            self._record(one)

    @property
    def files(self) -> dict[str, str]:
        """Each file's hash as it was when first read, by its path from the folder."""
        return {self.name_of(file): digest for file, digest in self._hashes.items()}

    def hash_of(self, name: str) -> str:
        """The hash of a file as this code has read it, or would read it now."""
        file = (self.folder / name).resolve()
        return self._hashes.get(file) or _hash(file)

    def name_of(self, file: Path) -> str:
        try:
            return Path(os.path.relpath(file, self.folder)).as_posix()
        except ValueError:  # It is on another drive.
            return file.as_posix()

    def _record(self, file: Path) -> None:
        if file not in self._hashes:
            self._hashes[file] = _hash(file)

    def _imported(self) -> list[str]:
        """The modules that came from the folder itself, and not from a virtualenv inside it."""

        def is_inside(name: str, module: object) -> bool:
            file = str(vars(module).get("__file__")) if type(module) is ModuleType else ""
            top = f"{self.folder}{os.sep}{name.partition('.')[0]}"
            return file == f"{top}.py" or file.startswith(top + os.sep)

        if self.folder.name in _LIBRARY_FOLDERS:
            return []
        inside = {name for name, module in list(sys.modules.items()) if is_inside(name, module)}
        # A package with no __init__.py has no file, but holds on to its modules.
        packages = {name.rsplit(".", up)[0] for name in inside for up in range(name.count(".") + 1)}
        return sorted(packages & sys.modules.keys())

    def _note_open(self, name: str, frame: FrameType | None, *, writes: bool) -> None:
        """Count a file if this code opens it, or a library does for it, while the bench runs it."""
        is_opened_by_it = False
        while frame and not _is_ours(str(frame.f_globals.get("__name__"))):
            source = frame.f_code.co_filename
            is_opened_by_it = is_opened_by_it or Path(os.path.realpath(source)) in self._hashes
            frame = frame.f_back
        if frame and is_opened_by_it:
            with suppress(ValueError):
                name = source_from_cache(name) if name.endswith(".pyc") else name
            file = Path(name).resolve()
            if writes:
                self._written.add(file)
                self._hashes.pop(file, None)
            elif file not in self._written and self._is_of_the_project(file):
                self._record(file)

    def _is_of_the_project(self, file: Path) -> bool:
        scratch = Path(tempfile.gettempdir()).resolve()
        if file.is_dir() or (
            file.is_relative_to(scratch) and not self.folder.is_relative_to(scratch)
        ):
            return False
        is_own = file.is_relative_to(self.folder) and is_installed(self.folder)
        return is_own or not (is_installed(file) or _is_standard(file))


@contextmanager
def user_errors(culprit: str | None = None) -> Iterator[None]:
    """Turn an exception in a user's code into an error of one line, with its file and line.

    Without a `culprit` to blame, one that never passed through a user's code is left as it is.
    """
    try:
        yield
    except BenchError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, BrokenPipeError) or not (where := _last_line(error) or culprit):
            raise
        cause = error.msg if isinstance(error, SyntaxError) else str(error)
        cases = [note for note in getattr(error, "__notes__", ()) if note.startswith("case ")]
        parts = [*cases[:1], where, type(error).__name__, *cause.splitlines()[:1]]
        raise InputError(": ".join(parts)) from error


def short_path(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _last_line(error: BaseException) -> str | None:
    if isinstance(error, SyntaxError) and _is_users(file := Path(error.filename or "")):
        return f"{short_path(file)}:{error.lineno}"
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file, module = Path(frame.f_code.co_filename), str(frame.f_globals.get("__name__"))
        is_named = module.partition(".")[0] in UserCode.installed_packages
        if is_named or _is_users(file):
            return f"{short_path(file)}:{line}"
    return None


@cache
def _watch_opens() -> None:
    """Python tells an audit hook of every file that is opened, and so of every import too."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and UserCode._current:
            name, _, flags = arguments
            if not isinstance(name, int):
                writes = bool(flags & (os.O_TRUNC | os.O_EXCL | os.O_APPEND))
                UserCode._current._note_open(os.fsdecode(name), sys._getframe(1), writes=writes)

    sys.addaudithook(hook)


def _hash(file: Path) -> str:
    digest = MISSING
    with suppress(OSError):
        if file.suffix == ".py":  # Git may check it out with either kind of line end.
            digest = hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
        elif file.is_file():
            with file.open("rb") as content:
                digest = hashlib.file_digest(content, "sha256").hexdigest()
    return digest


def _file_of(module: ModuleType) -> Path | None:
    file = vars(module).get("__file__")
    return Path(file).resolve() if file else None


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] in _OUR_PACKAGES


def _is_users(file: Path) -> bool:
    return file.is_file() and not is_installed(file) and not _is_standard(file)


def is_installed(file: Path) -> bool:
    return not _LIBRARY_FOLDERS.isdisjoint(file.parts)


def _is_standard(file: Path) -> bool:
    """Whether it belongs to Python, to the system or to the bench."""
    library = file.is_relative_to(sysconfig.get_path("stdlib")) and not is_installed(file)
    return library or any(map(file.is_relative_to, _fixed_folders()))


@cache
def _fixed_folders() -> list[Path]:
    specs = filter(None, map(find_spec, _OUR_PACKAGES))
    ours = [folder for spec in specs for folder in spec.submodule_search_locations or ()]
    return [Path(folder).resolve() for folder in (*ours, *_SYSTEM_FOLDERS)] + list(map(Path, ours))
