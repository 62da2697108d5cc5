"""The digest of judging code that zxbench 0.1 wrote, so that its sweeps are still recognised.

It hashed the syntax trees of a user's files, less their comments, budgets and the like.
"""

import ast
import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from zxbench.bench.user_code import UserCode
from zxbench.errors import InputError
from zxbench.formats.files import read_text

_NEWER_SETTINGS = ("judge", "solver_revision")
_SOLVER_REVISION_1 = (
    "09535da4a9d494c4f99061137482be13fff1c0a8c7fd45a31af0b5aab90b46e6",
    "92425bafc016b0e782acaf0155a72b4241d441c4fda277adbec56622745a8972",
    "d12ffa87f07ed1321dc6af1952ea72228399796824dd6c98b714dab7281ef9fb",
    "d7c5c48111997050b02e72cdf82997d381c2d84af558a8c1fca9be1b6a8e6960",
    "dc5db413e04c6b1b3ec55dd99aa158f70816fc68bc9d282f02a1b3a128232a98",
)
"""The five files that judged the bundled solvers in that release."""
_NO_BEARING = frozenset(["budget", "default_cases", "proof", "unit"])
_SCRIPT_ONLY = ast.dump(ast.parse("__name__ == '__main__'", mode="eval").body)


def release_digest(code: UserCode, settings: Mapping[str, object]) -> str:
    trees: dict[Path, ast.AST] = {}
    waiting = [code.folder / name for name in code.files if name.endswith(".py")]
    while waiting:
        if (file := waiting.pop().resolve()) not in trees:
            with suppress(InputError, SyntaxError, ValueError, RecursionError):
                trees[file] = ast.parse(read_text(file))
                waiting += filter(Path.is_file, _imported_by(file, trees[file]))
    parts = [_sha256(" ".join(_meaning(tree))) for tree in trees.values()]
    parts += _SOLVER_REVISION_1 if settings.get("solver_revision") == 1 else ()
    known = {name: value for name, value in settings.items() if name not in _NEWER_SETTINGS}
    return _sha256(json.dumps((sorted(parts), known), sort_keys=True, default=repr))


def _imported_by(file: Path, tree: ast.AST) -> Iterator[Path]:
    """The files that its imports could name, even those that have not been run."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            folder = file.parents[max(getattr(node, "level", 0) - 1, 0)]
            for alias in node.names:
                parts = f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split(".")
                for end in range(1, len(parts) + 1):
                    module = folder.joinpath(*parts[:end])
                    yield from (module / "__init__.py", module.with_name(f"{module.name}.py"))


def _meaning(node: object) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from _meaning(item)
    elif not isinstance(node, ast.AST):
        yield ascii(node)
    elif isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
        yield from ("Raise", *_meaning(node.exc.func))
    elif not _has_no_bearing(node):
        yield f"{type(node).__name__}("
        for name, value in ast.iter_fields(node):
            if value is not None and value != [] and (words := list(_meaning(value))):
                yield from (f"{name}=", *words)
        yield ")"


def _has_no_bearing(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()):
            return True
        case ast.ClassDef(body=body):
            body[:] = [one for one in body if _assigned(one) not in _NO_BEARING]
        case ast.If(test=test) if ast.dump(test) == _SCRIPT_ONLY:
            return not any(isinstance(n, ast.ClassDef | ast.FunctionDef) for n in ast.walk(node))
        case ast.Call(func=ast.Name(id="run_sweep") | ast.Attribute(attr="run_sweep")):
            return True
    return False


def _assigned(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
