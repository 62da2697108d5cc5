"""The Python and the settings that play and judge a workload's cases, and their digest."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from zxbench.bench.imports import Sources, is_own_module, with_imports

_NO_BEARING = frozenset(["budget", "default_cases", "proof", "unit"])
"""Attributes of a workload that change no case's result."""
_SCRIPT_ONLY = ast.dump(ast.parse("__name__ == '__main__'", mode="eval").body)


@dataclass(frozen=True)
class Definition:
    sources: Sources
    settings: Mapping[str, object] = field(default_factory=dict)
    """One that is None counts as absent, so a new setting leaves old digests as they are."""

    def plus(self, other: "Definition") -> "Definition":
        return Definition({**self.sources, **other.sources}, {**self.settings, **other.settings})

    def digest(self) -> str:
        """The same in any folder and with any Python, and whatever the comments or the layout."""
        settings = {name: value for name, value in self.settings.items() if value is not None}
        parts = sorted(map(_digest_of_meaning, self.sources.values())), settings
        return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()


@cache
def class_sources(kind: type) -> Sources:
    """Read once, since editing a file does not change a class that is loaded already."""
    modules = (one.__module__ for one in kind.__mro__)
    files = (getattr(sys.modules.get(m), "__file__", None) for m in modules if is_own_module(m))
    return with_imports(Path(file) for file in files if file)


@lru_cache(maxsize=256)
def _digest_of_meaning(source: str) -> str:
    with suppress(SyntaxError, ValueError, RecursionError):
        source = " ".join(_meaning(ast.parse(source)))
    return hashlib.sha256(source.encode(errors="backslashreplace")).hexdigest()


def _meaning(node: object) -> Iterator[str]:
    """A syntax tree as words. Unlike ast.dump, it leaves out fields that a Python version adds."""
    if isinstance(node, list):
        for item in node:
            yield from _meaning(item)
    elif not isinstance(node, ast.AST):
        yield ascii(node)
    elif isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
        yield from ("Raise", *_meaning(node.exc.func))  # Its wording decides no verdict.
    elif not _has_no_bearing(node):
        yield f"{type(node).__name__}("
        for name, value in ast.iter_fields(node):
            if value is not None and value != [] and (words := list(_meaning(value))):
                yield from (f"{name}=", *words)
        yield ")"


def _has_no_bearing(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()):  # A docstring.
            return True
        case ast.ClassDef(body=body):
            body[:] = [one for one in body if not _NO_BEARING.intersection(_assigned(one))]
        case ast.If(test=test):
            return ast.dump(test) == _SCRIPT_ONLY and not _defines_anything(node)
        case ast.Call(func=ast.Name(id="run_sweep") | ast.Attribute(attr="run_sweep")):
            return True  # A script may sweep one part today and the rest tomorrow.
    return False


def _assigned(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
    return []


def _defines_anything(node: ast.AST) -> bool:
    return any(isinstance(one, ast.ClassDef | ast.FunctionDef) for one in ast.walk(node))
