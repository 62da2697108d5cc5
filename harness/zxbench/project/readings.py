"""An output of a routine beside what it should be, and the words for a difference."""

import json
from typing import NamedTuple

from zxbench.project.slots import NamedBlock, Value

_LONGEST_SHOWN = 16
_SHOWN_OFFSETS = 4


class Reading(NamedTuple):
    name: str
    found: int | bytes
    wanted: int | bytes

    @property
    def difference(self) -> str:
        name, found, wanted = self
        if isinstance(found, int) or isinstance(wanted, int) or len(wanted) <= _LONGEST_SHOWN:
            content = wanted if isinstance(wanted, int) else bytes(wanted)  # Not its file's name.
            return f"{name} is {as_toml(found)}, not {as_toml(content)}"
        offsets = [offset for offset, byte in enumerate(wanted) if found[offset] != byte]
        first = "; ".join(
            f"offset {offset:#06x} is {found[offset]:#04x}, not {wanted[offset]:#04x}"
            for offset in offsets[:_SHOWN_OFFSETS]
        )
        more = "; and so on" if len(offsets) > _SHOWN_OFFSETS else ""
        return f"{name} differs in {len(offsets):,} of {len(wanted):,} bytes: {first}{more}"


def as_toml(value: Value) -> str:
    """A value as TOML writes it."""
    if isinstance(value, NamedBlock):
        return value.toml
    if not isinstance(value, bytes):
        return json.dumps(value)
    is_text = all(0x20 <= byte < 0x7F for byte in value)
    return json.dumps(value.decode() if is_text else list(value), separators=(",", ":"))
