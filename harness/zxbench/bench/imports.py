"""Finds the files of a user's own that some Python imports, without running any of it."""

import ast
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from zxbench.errors import InputError
from zxbench.formats.files import decode, read_bytes

Sources = Mapping[Path, str]

_MAX_BYTES = 16 * 1024 * 1024
_BENCH = ("zxbench", "compte")
_LIBRARY_FOLDERS = frozenset(["site-packages", "dist-packages"])


def read_source(path: Path) -> str:
    return decode(read_bytes(path, _MAX_BYTES), str(path))


def is_own_module(name: str) -> bool:
    """Whether it is a user's, as far as its name tells."""
    package = name.partition(".")[0]
    return package not in _BENCH and package not in sys.stdlib_module_names


def with_imports(files: Iterable[Path]) -> Sources:
    """The text of these files, and of all that they import but for installed libraries."""
    sources: dict[Path, str] = {}
    waiting = list(files)
    while waiting:
        file = waiting.pop().resolve()
        if file not in sources:
            # What cannot be read or parsed fails with a better message when it is imported.
            with suppress(InputError, SyntaxError, ValueError, RecursionError):
                sources[file] = read_source(file)
                waiting += _imported_by(file, ast.parse(sources[file]))
    return sources


def module_files(name: str, folder: Path | None = None) -> list[Path]:
    """The files that importing a module runs. `folder` is searched first."""
    top, *rest = name.split(".")
    spec = PathFinder.find_spec(top, [str(folder)]) if folder else None
    if spec is None or spec.origin is None:
        with suppress(ImportError, ValueError):
            spec = find_spec(top) or spec
    return list(_files_along(spec, rest))


def _imported_by(file: Path, tree: ast.AST) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            package = file.parents[node.level - 1]
            for alias in node.names:
                name = ".".join(filter(None, [package.name, node.module, alias.name]))
                yield from module_files(name, package.parent)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for name in filter(is_own_module, (prefix + alias.name for alias in node.names)):
                found = module_files(name, file.parent)
                yield from (one for one in found if _library_of(one) in (None, _library_of(file)))


def _files_along(spec: ModuleSpec | None, names: Sequence[str]) -> Iterator[Path]:
    if spec and spec.origin and spec.origin.endswith(".py"):
        yield Path(spec.origin)
    if spec and names:
        folders = list(spec.submodule_search_locations or ())
        yield from _files_along(PathFinder.find_spec(names[0], folders), names[1:])


def _library_of(file: Path) -> str | None:
    """The installed package that a file is part of."""
    for folder, name in zip(file.parts, file.parts[1:], strict=False):
        if folder in _LIBRARY_FOLDERS:
            return name
    return None
