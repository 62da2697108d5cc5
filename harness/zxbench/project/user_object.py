"""Finds the Python that a zxbench.toml names, in any process."""

import hashlib
import os
import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from zxbench.bench.user_code import UserCode, short_path, user_errors
from zxbench.errors import InputError
from zxbench.formats.files import read_text
from zxbench.formats.table import suggestion


class UserObject:
    """A name in a Python file or an installed module. It pickles as the way to find it."""

    def __init__(self, home: Path | str, name: str) -> None:
        """`home` is a file, or a module's name."""
        self.home, self.name = home, name
        self.is_bundled = isinstance(home, str) and home.partition(".")[0] == "zxbench"
        with user_errors(str(self)):
            self.code, self._module = _run_file(home) if isinstance(home, Path) else _import(home)
        self.value = self.sibling(name)

    @classmethod
    def named(cls, text: str, folder: Path) -> Self:
        home, _, name = text.strip().rpartition(":")
        if home.endswith(".py") and name.isidentifier():
            return cls((folder / home.replace("\\", "/")).resolve(), name)
        if not all(part.isidentifier() for part in (*home.split("."), name)):
            raise InputError(f'write {text!r} as "file.py:name" or "package.module:name"')
        return cls(home, name)

    def __str__(self) -> str:
        return f"{short_path(self.home) if isinstance(self.home, Path) else self.home}:{self.name}"

    def __reduce__(self) -> tuple[type[Self], tuple[Path | str, str]]:
        return type(self), (self.home, self.name)

    @property
    def portable_name(self) -> str:
        """A name for it that stays the same when the project is moved."""
        return f"{self.home.name if isinstance(self.home, Path) else self.home}:{self.name}"

    def sibling(self, name: str) -> Any:
        """Another name in the same module."""
        if not hasattr(self._module, name):
            public = [one for one in vars(self._module) if not one.startswith("_")]
            wanted = str(self).removesuffix(self.name) + name
            raise InputError(f"there is no {wanted}; {suggestion(name, public)}")
        return getattr(self._module, name)

    def call(self, keywords: Mapping[str, Any], *arguments: Any) -> Any:
        self.code.enter()
        try:
            return self.value(*arguments, **keywords)
        except Exception:
            # Arguments that do not fit fail before any line of the user's has run.
            with user_errors(str(self)):
                raise


def _import(name: str) -> tuple[UserCode, ModuleType]:
    package = name.partition(".")[0]
    spec = find_spec(package)
    origin = Path(spec.origin).resolve() if spec and spec.origin else None
    code = UserCode(origin.parent if origin else Path.cwd(), is_on_path=False)
    if package == "zxbench":
        return code, import_module(name)
    UserCode.installed_packages.add(package)
    code.enter()
    module = import_module(name)
    for other, loaded in list(sys.modules.items()):
        if other.partition(".")[0] == package and (file := getattr(loaded, "__file__", None)):
            code.include(Path(file).resolve())
    return code, module


def _run_file(path: Path) -> tuple[UserCode, ModuleType]:
    """The module's name is the same in every process, so that the classes in it pickle."""
    code, text = UserCode(path.parent), read_text(path)
    name = "zxbench_user_" + hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    module = code.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    code.enter()
    code.include(path)
    # Python would trust a neighbour's bytecode after an edit that keeps the size and the second.
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    finally:
        sys.dont_write_bytecode = usual
    return code, module
