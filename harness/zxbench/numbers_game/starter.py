"""The files of a project that starts as a copy of a bundled solver."""

import json
import re
from importlib import import_module
from pathlib import Path
from string import Template

from zxbench.bench.options import Option, settle
from zxbench.numbers_game.solvers import SOURCES, Solver
from zxbench.numbers_game.workloads import Z80Solver

_TEMPLATES = Path(__file__).with_name("template")
_MODEL, _MODEL_PARTS = "model.py", "model_parts"


def starter_files(solver: Solver) -> dict[str, str]:
    """Each file's text, by its name in the project."""
    workload = Z80Solver(solver)
    assembly = workload.build(settle(solver.options, {})).inputs
    copied = {_name(path): path.read_text("utf-8") for path in (*assembly, *solver.listing)}
    bounds = {name: bound for name, bound in vars(workload.budget).items() if bound is not None}
    config = Template((_TEMPLATES / "zxbench.toml.in").read_text("utf-8")).substitute(
        name=solver.name,
        source=_name(Path(workload.source)),
        basic=json.dumps(list(map(_name, solver.listing))),
        fewest_steps=json.dumps(solver.is_complete),
        budget="\n".join(f"{name} = {bound:_}" for name, bound in bounds.items()),
        options="\n".join(map(_option_line, solver.options)),
    )
    tests = (_TEMPLATES / "test_solver.py.in").read_text("utf-8")
    if not solver.listing:
        tests = tests[: tests.index("\n\ndef test_the_basic")]
    return {"zxbench.toml": config, "test_solver.py": tests, **_model_files(solver), **copied}


def _name(path: Path) -> str:
    return path.resolve().relative_to(SOURCES.resolve()).as_posix()


def _model_files(solver: Solver) -> dict[str, str]:
    """A model that is a package has its front in model.py, and the rest in a folder."""
    package = f"compte.{solver.name}"
    front = Path(str(import_module(package).__file__))
    files = {_MODEL: front}
    if front.stem == "__init__":
        parts = sorted(set(front.parent.glob("*.py")) - {front})
        files |= {f"{_MODEL_PARTS}/{part.name}": part for part in parts}
    return {
        name: re.sub(rf"\b{package}\b", _MODEL_PARTS, file.read_text("utf-8"))
        for name, file in files.items()
    }


def _option_line(option: Option) -> str:
    if isinstance(option.values, range):
        values = f"from = {option.values[0]}, to = {option.values[-1]}"
    else:
        values = f"values = {json.dumps(list(option.values))}"
    default = json.dumps(option.default)
    return f'{option.name} = {{ {values}, default = {default}, symbol = "{option.symbol}" }}'
