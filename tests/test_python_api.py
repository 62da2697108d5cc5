"""Holds the Python API to stored/python_api.txt."""

import re
from importlib import import_module
from inspect import Parameter, get_annotations, signature
from pathlib import Path
from pkgutil import resolve_name

import pytest

import compte

LISTED = Path(__file__).with_name("stored").joinpath("python_api.txt").read_text()
CALLABLES = re.findall(r"^([\w.]+)\((.*)\)$", LISTED, re.MULTILINE)
MEMBERS = re.findall(r"^([\w.]+):(.*)$", LISTED, re.MULTILINE)
MODULES = ["zxbench", *(f"compte.{name}" for name in compte.__all__)]
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def breaks(promised, function):
    """The parameters over which a call that was valid would now fail, or mean something else."""
    old, new = (
        signature(eval(f"lambda {promised}: None")).parameters,
        signature(function).parameters,
    )
    for place, (name, was) in enumerate(old.items()):
        now = new.get(name)
        if (
            now is None
            or now.kind != was.kind
            or (was.kind < Parameter.VAR_POSITIONAL and list(new).index(name) != place)
            or (was.default is not was.empty and now.default is now.empty)
            or was.default not in (was.empty, ..., now.default)
        ):
            yield name
    for name, now in new.items():
        if name not in old and now.default is now.empty and now.kind not in VARIADIC:
            yield name


@pytest.mark.parametrize(("name", "promised"), CALLABLES, ids=[name for name, _ in CALLABLES])
def test_old_calls_keep_their_meaning(name, promised):
    assert list(breaks(promised, resolve_name(name))) == []


@pytest.mark.parametrize(
    ("changed", "broken"),
    [
        (lambda a, b=1, *, c=2, d=3: None, []),
        (lambda a, d=3, b=1, *, c=2: None, ["b"]),
        (lambda a, *, b=1, c=2: None, ["b"]),
        (lambda a, b=1, *, c=9: None, ["c"]),
        (lambda a, b, *, c=2: None, ["b"]),
        (lambda z, b=1, *, c=2: None, ["a", "z"]),
    ],
)
def test_a_break_is_noticed(changed, broken):
    assert list(breaks("a, b=1, *, c=2", changed)) == broken


@pytest.mark.parametrize(("name", "members"), MEMBERS, ids=[name for name, _ in MEMBERS])
def test_members_stay(name, members):
    found = resolve_name(name)
    fields = get_annotations(found) if isinstance(found, type) else {}
    assert set(members.split()) <= {*dir(found), *fields}


@pytest.mark.parametrize("module", MODULES)
def test_what_is_exported_is_what_is_promised(module):
    promised = set(re.findall(rf"^{module}\.(\w+)", LISTED, re.MULTILINE))
    assert set(import_module(module).__all__) == promised
