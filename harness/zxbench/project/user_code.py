"""Loads the Python that a zxbench.toml names, in any process, and reports its mistakes."""

import hashlib
import os
import sys
import traceback
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module, invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any, ParamSpec, Self, TypeVar

from zxbench.bench.imports import Sources, is_own_module, module_files, read_source, with_imports
from zxbench.errors import BenchError, InputError
from zxbench.formats.table import suggestion

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_imported: dict[Path | str, Sources] = {}
"""For each file or module that this process has loaded: it and its imports, as they were then."""


@dataclass
class UserObject:
    """A name in a Python file or an installed module. It pickles as the way to find it."""

    home: Path | str
    """A file, or a module's name."""
    name: str
    _module: ModuleType | None = field(default=None, compare=False, repr=False)
    _found: Any = field(default=None, compare=False, repr=False)
    sources: Sources = field(default_factory=dict, compare=False, repr=False)
    """Its file and the user's files that it imports, as they were when it was loaded."""

    @classmethod
    def named(cls, text: str, folder: Path) -> Self:
        home, _, name = text.strip().rpartition(":")
        if home.endswith(".py") and name.isidentifier():
            return cls((folder / home.replace("\\", "/")).resolve(), name)
        if not all(part.isidentifier() for part in (*home.split("."), name)):
            raise InputError(f'write {text!r} as "file.py:name" or "package.module:name"')
        return cls(home, name)

    def __str__(self) -> str:
        return f"{_short(self.home) if isinstance(self.home, Path) else self.home}:{self.name}"

    def __reduce__(self) -> tuple[type[Self], tuple[Path | str, str]]:
        return type(self), (self.home, self.name)

    def load(self) -> Any:
        if self._module is None:
            self._module = self.call(self._import)
        if not hasattr(self._module, self.name):
            public = [name for name in vars(self._module) if not name.startswith("_")]
            raise InputError(f"there is no {self}; {suggestion(self.name, public)}")
        self._found = getattr(self._module, self.name)
        return self._found

    def call(
        self,
        function: Callable[Arguments, Returned],
        /,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Returned:
        """Run the user's code. What it raises becomes an error with their file and line."""
        return self._run(function, arguments, keywords)

    def call_itself(self, keywords: Mapping[str, Any]) -> Any:
        return self._run(self.load() if self._found is None else self._found, (), keywords)

    def _run(
        self,
        function: Callable[..., Returned],
        arguments: Sequence[Any],
        keywords: Mapping[str, Any],
    ) -> Returned:
        if not isinstance(self.home, str):
            _NEIGHBOURS.enter(self.home)
        # What they print must stay out of --json. redirect_stdout would slow a sweep's every case.
        stdout, sys.stdout = sys.stdout, sys.stderr
        try:
            return function(*arguments, **keywords)
        except BenchError:
            raise
        except (Exception, SystemExit) as error:
            cause = error.msg if isinstance(error, SyntaxError) else str(error)
            summary = ": ".join([type(error).__name__, *cause.splitlines()[:1]])
            raise InputError(f"{self._place_of(error)}: {summary}") from error
        finally:
            sys.stdout = stdout

    def _import(self) -> ModuleType:
        """Today's code, even in a process that has seen yesterday's, as a Dask worker may have."""
        home = self.home
        if isinstance(home, Path):
            roots = [home]
        else:
            roots = module_files(home) if is_own_module(home) else []
        _forget_outdated(with_imports(roots))
        module = _run_file(home) if isinstance(home, Path) else import_module(home)
        # Running it may have added to sys.path, and so led to more files.
        self.sources = with_imports(roots)
        _imported[home] = self.sources
        return module

    def _place_of(self, error: BaseException) -> str:
        """The last line of the user's own that was running."""
        if isinstance(error, SyntaxError) and error.filename:
            return f"{_short(Path(error.filename))}:{error.lineno}"
        file = self.home if isinstance(self.home, Path) else getattr(self._module, "__file__", None)
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if file and _lies_in(frame.f_globals, Path(file).parent, itself=Path(file)):
                return f"{_short(Path(frame.f_code.co_filename))}:{line}"
        return str(self)


class _Neighbours:
    """Lets a file import the ones beside it, though two folders may each have a reference.py."""

    def __init__(self) -> None:
        self._file: Path | None = None
        self._put_aside: dict[Path, dict[str, ModuleType]] = {}

    def enter(self, file: Path) -> None:
        if file is self._file:
            return
        if self._file is None or self._file.parent != file.parent:
            if self._file is not None:
                self._leave(self._file.parent)
            sys.path.insert(0, str(file.parent))
            sys.modules.update(self._put_aside.pop(file.parent, {}))
            invalidate_caches()
        self._file = file

    def forget(self, files: Container[Path]) -> None:
        """So that these are run again when they are next imported, from whichever folder."""
        for modules in (sys.modules, *self._put_aside.values()):
            for name, module in list(modules.items()):
                file = vars(module).get("__file__") if type(module) is ModuleType else None
                if file and name != "__main__" and Path(file).resolve() in files:
                    del modules[name]
        invalidate_caches()

    def _leave(self, folder: Path) -> None:
        if str(folder) in sys.path:
            sys.path.remove(str(folder))
        own = [
            name
            for name, module in list(sys.modules.items())
            if type(module) is ModuleType and _lies_in(vars(module), folder)
        ]
        self._put_aside[folder] = {name: sys.modules.pop(name) for name in own}


_NEIGHBOURS = _Neighbours()


def _lies_in(namespace: dict[str, Any], folder: Path, itself: Path | None = None) -> bool:
    """Whether a module was imported from this folder, and not from a virtualenv inside it."""
    file, package = str(namespace.get("__file__")), str(namespace.get("__name__")).split(".")[0]
    start = f"{folder}{os.sep}{package}"
    return file in (f"{start}.py", str(itself or start)) or file.startswith(start + os.sep)


def _forget_outdated(sources: Sources) -> None:
    """All that was loaded along with a changed file goes too, since it may hold parts of that."""
    for home, then in list(_imported.items()):
        if any(then.get(file, text) != text for file, text in sources.items()):
            _NEIGHBOURS.forget(_imported.pop(home))
    for file in sources:
        # Python would trust its bytecode after an edit that keeps the size and the second.
        if not any(file in then for then in _imported.values()):
            with suppress(OSError):
                Path(cache_from_source(str(file))).unlink()


def _run_file(path: Path) -> ModuleType:
    """The module's name is the same in every process, so the classes in it pickle."""
    text = read_source(path)
    name = "zxbench_user_" + hashlib.sha256(os.fsencode(path) + text.encode()).hexdigest()[:16]
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(text, path, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
