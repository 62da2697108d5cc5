"""Reads the names that `Workload` has gained since its first release.

A subclass may already use any of them for something of its own, and must keep working.
"""

from collections.abc import Callable, Collection, Iterator
from numbers import Integral
from typing import Any, NamedTuple

from zxbench.bench.definition import Definition
from zxbench.bench.workload import Workload
from zxbench.errors import InputError
from zxbench.machine import Hardware


class _Kind(NamedTuple):
    description: str
    includes: Callable[[Any], bool]


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _is_ranges(value: object) -> bool:
    if not isinstance(value, Collection) or isinstance(value, str | bytes | dict):
        return False
    return all(isinstance(one, tuple | list) and len(one) == 2 for one in value)


def _is_machine(value: object) -> bool:
    try:
        return isinstance(value, str) and Hardware(machine=value).machine is not None
    except InputError:
        return False


_WHOLE = _Kind("a whole number", _is_whole)
SETTINGS = {
    "machine": _Kind('"48k" or "128k"', _is_machine),
    "stack": _WHOLE,
    "writable": _Kind("a list of (start, size) pairs", _is_ranges),
    "limit": _WHOLE,
    "register_seed": _WHOLE,
}


def declared(workload: Workload[Any, Any], name: str) -> Any:
    """One of SETTINGS. None if the workload lacks it, or holds another kind of thing there."""
    value = getattr(workload, name, None)
    return value if SETTINGS[name].includes(value) else None


def ignored_settings(workload: Workload[Any, Any]) -> Iterator[str]:
    """A sentence for each value that `declared` passes over, since it may be a mistake."""
    for name, kind in SETTINGS.items():
        value = getattr(workload, name, None)
        if value is not None and not callable(value) and not kind.includes(value):
            yield (
                f"the workload's `{name}` is not {kind.description}, so zxbench ignores it; "
                "correct it, or rename it if it means something else"
            )


def definition_of(workload: Workload[Any, Any]) -> Definition:
    """Only the bench's own classes are asked."""
    ours = (kind for kind in type(workload).__mro__ if kind.__module__.startswith("zxbench."))
    return next(kind for kind in ours if issubclass(kind, Workload)).definition(workload)
