"""The results file, as docs/sweep.md describes it. It is always replaced whole."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

from zxbench.bench.sweep.identity import Identity
from zxbench.bench.sweep.ranges import joined
from zxbench.bench.sweep.record import Recheck, Sweep
from zxbench.bench.sweep.tally import MOST_LISTED, ListedCase, Tally
from zxbench.bench.workload import Budget
from zxbench.errors import InputError
from zxbench.formats.files import decode, read_bytes, write_whole
from zxbench.machine.model import model_named
from zxbench.machine.timing import Clock

FORMAT, VERSION = "zxbench-sweep", 1

Shape = TypeVar("Shape")
_MAX_BYTES = 64 * 1024 * 1024
_LISTS = ("slowest", "first_faults", "worst_losses")
_KEYS = {"faults": "wrong", "size": "bytes", "stack_depth": "stack_bytes", "unchecked": "lapses"}
"""Fields that are stored under the names that every command's JSON gives them."""
_ABSENT: dict[str, Any] = {
    "code_sha256": None,
    "machine": "48k",
    "cases_of_unknown_code": 0,
    "lapses": {},
    "conditions": None,
    "code_files": {},
    "recheck": None,
}
"""Keys that older files lack. They are left out while they have these values."""


def sweep_document(sweep: Sweep) -> dict[str, Any]:
    tally = vars(sweep.tally)
    return {
        "format": FORMAT,
        "version": VERSION,
        **asdict(sweep.identity),
        "budget": asdict(sweep.budget),
        **{_KEYS.get(name, name): value for name, value in tally.items()},
        "times": list(sweep.tally.times.items()),
        **{name: list(map(_case_document, tally[name])) for name in _LISTS},
        "cases_of_unknown_code": sweep.cases_of_unknown_code,
        "recheck": sweep.recheck and asdict(sweep.recheck),
        "done": [(one.start, one.stop) for one in sweep.done],
    }


def _case_document(case: ListedCase) -> dict[str, Any]:
    return {key: value for key, value in vars(case).items() if key != "phase" or value is not None}


def write_sweep(path: Path, sweep: Sweep) -> None:
    """A line for each key and for each listed case, so that it reads well in a diff."""
    rows = []
    for key, value in sweep_document(sweep).items():
        if key in _ABSENT and value == _ABSENT[key]:
            continue
        text = json.dumps(value)
        if key in _LISTS and value:
            text = "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        rows.append(f' "{key}": {text}')
    write_whole(path, "{\n" + ",\n".join(rows) + "\n}\n")


def read_sweep(path: str | PathLike[str]) -> Sweep:
    text = decode(read_bytes(Path(path), _MAX_BYTES), str(path))
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if FORMAT in text[:100]:
            raise _damaged(path, str(error)) from error
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path} does not hold the results of a sweep; name another file")
    if (version := document.get("version")) != VERSION:
        raise InputError(f"{path} is of version {version!r}; this zxbench reads version {VERSION}")
    try:
        return _checked(_sweep(_ABSENT | document))
    except KeyError as error:
        raise _damaged(path, f"it has no {error}") from error
    except (TypeError, ValueError, OverflowError, InputError) as error:
        raise _damaged(path, str(error)) from error


def _sweep(document: Mapping[str, Any]) -> Sweep:
    lists = {name: tuple(map(_listed_case, document[name])) for name in _LISTS}
    return Sweep(
        _shaped(Identity, document),
        _shaped(Budget, document["budget"]),
        joined(range(start, stop) for start, stop in document["done"]),
        _shaped(Tally, {**document, **lists, "times": dict(document["times"])}),
        document["cases_of_unknown_code"],
        None if document["recheck"] is None else _recheck(document["recheck"]),
    )


def _listed_case(found: Mapping[str, Any]) -> ListedCase:
    return _shaped(ListedCase, {"phase": None, **found})


def _recheck(found: Mapping[str, Any]) -> Recheck:
    cases = {key: found[key] and _listed_case(found[key]) for key in ("slowest", "first_fault")}
    return _shaped(Recheck, {**found, **cases})


def _shaped(shape: type[Shape], found: Mapping[str, Any]) -> Shape:
    """An object from the keys that name its fields, each of the declared type."""
    hints = get_type_hints(shape)
    for name, hint in hints.items():
        key = _KEYS.get(name, name)
        choices = get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]
        kind = tuple(get_origin(one) or one for one in choices)
        # In JSON a number is a number, but a count must be whole.
        if not isinstance(found[key], kind) and not (
            isinstance(found[key], int) and isinstance(0.5, kind)
        ):
            raise ValueError(f"{key} cannot be {found[key]!r:.40}")
    return shape(**{name: found[_KEYS.get(name, name)] for name in hints})


def _checked(sweep: Sweep) -> Sweep:
    tally, size = sweep.tally, sweep.identity.space_size
    Clock(sweep.identity.clock_mhz, model_named(sweep.identity.machine))
    conditions = sweep.identity.conditions
    holds = (
        size > 0
        and all(one.start >= 0 and one.stop <= size for one in sweep.done)
        and all(isinstance(n, int) and n >= 0 for pair in tally.times.items() for n in pair)
        and sum(map(len, sweep.done)) == tally.cases
        and tally.cases - tally.faults <= tally.timed <= tally.cases
        and tally.optimal >= 0
        and all(isinstance(digest, str) for digest in tally.code_files.values())
        and (conditions is None or ("interrupts" in conditions and _is_pair(conditions["phase"])))
        and all(
            n in range(tally.cases + 1)
            for n in [sweep.cases_of_unknown_code, *tally.unchecked.values()]
        )
        and len(tally.slowest) == min(tally.timed, MOST_LISTED)
        and len(tally.first_faults) == min(tally.faults, MOST_LISTED)
        and len(tally.worst_losses) == min(tally.not_optimal, MOST_LISTED)
    )
    if not holds:
        raise ValueError("its counts disagree")
    return sweep


def _is_pair(value: object) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [int, int]


def _damaged(path: str | PathLike[str], cause: str) -> InputError:
    return InputError(f"{path} is damaged ({cause}); restore it, or delete it to start again")
