"""The figures of an earlier check, in a file that is committed with the code."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from zxbench.bench.gates import METRICS
from zxbench.bench.results import Results
from zxbench.errors import InputError
from zxbench.formats.files import locked, read_text, write_whole
from zxbench.formats.table import Table, shown
from zxbench.machine.model import SPECTRUM_48K

VERSION = 1

_DIGEST_LENGTH = 16
_LOCK_WAIT_SECONDS = 30
_NEWER_CONDITIONS = ("kempston", "phase", "interrupts", "register_seed")
_REMEDY = "restore the file, or delete it and run `zxbench check --update-baseline`"


class Record(NamedTuple):
    """One program's entry."""

    conditions: Mapping[str, Any]
    """Figures can be compared only when these are the same."""
    figures: Mapping[str, float]

    @classmethod
    def of(cls, results: Results) -> "Record":
        """The record of results in which no case crashed."""
        variant, plan = results.variant, results.plan
        parts = plan.extremes, plan.sample
        texts = json.dumps([list(map(variant.workload.format_case, part)) for part in parts])
        machine = variant.hardware.fingerprint()
        conditions = {
            "options": dict(variant.settings),
            "contended": machine.contended,
            "kempston": machine.kempston,
            "clock_mhz": machine.clock_mhz,
            "rom": variant.hardware.rom and machine.rom_sha256[:_DIGEST_LENGTH],
            "cases": len(plan.cases),
            "seed": plan.seed,
            "cases_digest": hashlib.sha256(texts.encode()).hexdigest()[:_DIGEST_LENGTH],
        }
        if machine.machine != SPECTRUM_48K.machine:  # A file that names none is of a 48K.
            conditions["machine"] = machine.machine
        figures = {metric.name: round(metric.of(results) or 0, 2) for metric in METRICS}
        if played := results.playthrough:
            return cls(conditions | dict(played.conditions), figures | dict(played.figures))
        return cls(conditions | dict(variant.conditions.as_json()), figures)

    def mismatch(self, now: "Record") -> str | None:
        """How this was made differently, if it was."""
        then, current = self._flat_conditions(), now._flat_conditions()
        if self._is_older:  # Its figures are compared in spite of the defaults that have changed.
            then = {name: current[name] for name in _NEWER_CONDITIONS if name in current} | then
            then["contended"] = then.get("contended") or current["contended"]
            if self._has_fewer_corners(now):
                then |= {name: current[name] for name in ("cases", "cases_digest")}
        for name in current | then:
            if then.get(name) != current.get(name):
                if name == "cases_digest":
                    return "other cases"
                return f"{name} {shown(then.get(name))}, not {shown(current.get(name))}"
        return None

    def changed_defaults(self, now: "Record") -> list[str]:
        """What a check does today that it did not when this was recorded."""
        then, current = self.conditions, now.conditions
        first, last = current.get("phase", (0, 0))
        changes = {
            "contention is modelled (`contended`)": current["contended"] != then.get("contended"),
            "a call may start anywhere in the frame (`phase`)": (first, last) != (0, 0),
            "unset registers and free RAM vary (`register_seed`)": (
                current.get("register_seed") is not None
            ),
            "more of the inputs are tried": "phase" in current,
            "a joystick is attached (`kempston`)": current["kempston"],
        }
        return [change for change, is_made in changes.items() if is_made and self._is_older]

    @property
    def _is_older(self) -> bool:
        """Whether it dates from before the real machine was the default."""
        return "kempston" not in self.conditions

    def _has_fewer_corners(self, now: "Record") -> bool:
        """Many inputs once had only two corners among the fixed cases."""
        cases, seed = self.conditions.get("cases"), self.conditions.get("seed")
        is_same_draw = seed == now.conditions["seed"] and "phase" in now.conditions
        return is_same_draw and isinstance(cases, int) and cases < now.conditions["cases"]

    def _flat_conditions(self) -> dict[str, Any]:
        flat = {"machine": SPECTRUM_48K.machine, **self.conditions}
        return {f"option {name}": value for name, value in flat.pop("options", {}).items()} | flat


def read_baseline(path: Path) -> dict[str, Record]:
    """Each program's record, by name."""
    text = read_text(path)
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}; {_REMEDY}") from error
    if not isinstance(content, dict) or not {"version", "programs"} <= content.keys():
        raise InputError(f"{path}: this is not a zxbench baseline; {_REMEDY}")
    top = Table(content, path)
    if content["version"] != VERSION:
        found = shown(content["version"])
        raise top.error("version", f"this zxbench reads version {VERSION}, not {found}")
    try:
        programs = top.table("programs")
        return {name: _record(programs.table(name)) for name in programs}
    except InputError as error:
        raise InputError(f"{error}; {_REMEDY}") from error


def update_baseline(path: Path, records: Mapping[str, Record], *, keeps_others: bool) -> None:
    """The file is read again under a lock, since another check may have updated it meanwhile."""
    busy = f"another check is still updating it; if none is running, delete .{path.name}.updating"
    with locked(path, _LOCK_WAIT_SECONDS, busy, is_brief=True):
        others = read_baseline(path) if keeps_others and path.exists() else {}
        programs = {name: record._asdict() for name, record in {**others, **records}.items()}
        content = {"version": VERSION, "programs": programs}
        write_whole(path, json.dumps(content, indent=2, sort_keys=True) + "\n")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A careless merge keeps both sides' lines."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"{key!r} is there twice")
    return dict(pairs)


def _record(table: Table) -> Record:
    conditions, figures = table.table("conditions"), table.table("figures")
    conditions.get("options", dict)
    for name in (*(metric.name for metric in METRICS), *figures):
        if figures.amount(name) is None:
            raise figures.error(name, "it is missing")
    return Record(conditions.content, figures.content)
