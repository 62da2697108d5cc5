"""What must be the same for two sets of results to belong together."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from zxbench.bench.variant import Variant
from zxbench.machine.model import SPECTRUM_48K

_SAMPLED_CASES = 64
_TITLES = {
    "program": "another program",
    "options": "other options",
    "machine": "another machine",
    "image_sha256": "a different build",
    "origin": "another origin",
    "clock_mhz": "another clock",
    "contended": "another setting of --contended",
    "rom_sha256": "another ROM",
    "space_size": "another number of cases",
    "space_sha256": "other cases",
    "code_sha256": "other Python or settings to play and judge the cases",
}


@dataclass(frozen=True)
class Identity:
    program: str
    options: Mapping[str, str | int]
    image_sha256: str
    """Of the program's bytes, as in the .bin that `zxbench build` writes.

    With several segments or a snapshot, it is of them all and of where they lie.
    """
    origin: int
    clock_mhz: float
    contended: bool
    rom_sha256: str
    space_size: int
    space_sha256: str
    """Of an even sample of the cases."""
    code_sha256: str | None = None
    """Of the workload's definition. The first release did not record it."""
    machine: str = SPECTRUM_48K.machine

    @classmethod
    def of(cls, variant: Variant[Any, Any], space: Sequence[Any] | None = None) -> "Identity":
        workload, program = variant.workload, variant.program
        space = workload.space() if space is None else space
        last = len(space) - 1
        sampled = {last * n // _SAMPLED_CASES for n in range(_SAMPLED_CASES + 1) if last >= 0}
        texts = (workload.format_case(space[place]) for place in sorted(sampled))
        hardware = variant.hardware.fingerprint()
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
            variant.definition().digest(),
            hardware.machine,
        )

    def difference(self, other: "Identity") -> str | None:
        """The first way in which the other differs, such as `a different build`."""
        names = (name for name in _TITLES if getattr(other, name) is not None)
        return next((_TITLES[n] for n in names if getattr(self, n) != getattr(other, n)), None)


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
