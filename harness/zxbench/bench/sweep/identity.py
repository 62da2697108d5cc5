"""What must be the same for two sets of results to belong together."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from zxbench.bench.conditions import BUILD_WARNINGS
from zxbench.bench.variant import Variant
from zxbench.machine.model import SPECTRUM_48K

_SAMPLED_CASES = 64
CODE_TITLE = "other Python or settings to play and judge the cases"
_TITLES = {
    "program": "another program",
    "options": "other options",
    "machine": "another machine",
    "image_sha256": "a different build",
    "origin": "another origin",
    "clock_mhz": "another clock",
    "contended": "another setting of `contended`",
    "rom_sha256": "another ROM",
    "space_size": "another number of cases",
    "space_sha256": "other cases",
    "code_sha256": CODE_TITLE,
}


@dataclass(frozen=True)
class Identity:
    program: str
    options: Mapping[str, str | int]
    image_sha256: str
    """The hash of the program's bytes, as in the .bin that `zxbench build` writes.

    With several segments or a snapshot, it is of them all and of where they lie.
    """
    origin: int
    clock_mhz: float
    contended: bool
    rom_sha256: str
    space_size: int
    space_sha256: str
    """The hash of an even sample of the cases."""
    code_sha256: str | None = None
    """The hash of the settings that play and judge the cases. The oldest files have none."""
    machine: str = SPECTRUM_48K.machine
    conditions: Mapping[str, Any] | None = None
    """How the cases find the machine. None stands for `Conditions.unrecorded`, with no joystick."""

    @classmethod
    def of(cls, variant: Variant[Any, Any]) -> "Identity":
        variant.code.enter()
        workload, program, space = variant.workload, variant.program, variant.space
        last = len(space) - 1
        sampled = {last * n // _SAMPLED_CASES for n in range(_SAMPLED_CASES + 1) if last >= 0}
        texts = (workload.format_case(space[index]) for index in sorted(sampled))
        hardware = variant.hardware.fingerprint()
        conditions = {
            **variant.conditions.as_json(),
            "kempston": hardware.kempston,
            "accept": sorted(variant.conditions.accepted - {BUILD_WARNINGS}),
        }
        settings = json.dumps(judging_settings(variant), sort_keys=True, default=repr)
        return cls(
            workload.name,
            dict(variant.settings),
            _sha256(program.built.content),
            program.image.origin,
            hardware.clock_mhz,
            hardware.contended,
            hardware.rom_sha256,
            len(space),
            _sha256("\n".join(texts).encode()),
            _sha256(settings.encode()),
            hardware.machine,
            None if variant.conditions.is_from_top else conditions,
        )

    def difference(self, other: "Identity") -> str | None:
        """The first way in which the other differs, such as `a different build`."""
        names = (name for name in _TITLES if getattr(other, name) is not None)
        found = [_TITLES[name] for name in names if getattr(self, name) != getattr(other, name)]
        ours, theirs = self.conditions or {}, other.conditions or {}
        keys = (key for key in {**ours, **theirs} if ours.get(key) != theirs.get(key))
        return next(iter([*found, *(f"another setting of `{key}`" for key in keys)]), None)


def judging_settings(variant: Variant[Any, Any]) -> dict[str, object]:
    """One that is None counts as absent, so a new setting leaves old digests as they are."""
    settings = {**variant.workload.judging_settings(), **variant.guards}
    return {name: value for name, value in settings.items() if value is not None}


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
