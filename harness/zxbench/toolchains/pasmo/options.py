"""The settings of one assembly, checked before pasmo can wrap or ignore them."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from zxbench.errors import InputError
from zxbench.toolchains.pasmo.tokens import RESERVED, is_name


class UnreadOptionError(InputError):
    """A define that the source never reads."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True)
class Options:
    defines: dict[str, int]
    auto_local: bool
    default_origin: int

    @classmethod
    def checked(cls, defines: Mapping[str, int], auto_local: bool, default_origin: int) -> Self:
        for name in defines:
            if not is_name(name) or name.upper() in RESERVED:
                raise InputError(f"cannot define {name!r}: pasmo does not take it as a name")
        words = {
            name.replace("$", ""): _word(f"cannot define {name}", defines[name], -0x8000)
            for name in sorted(defines)
        }
        return cls(words, bool(auto_local), _word("default origin", default_origin, 0))


def _word(place: str, value: int, lowest: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or not lowest <= number <= 0xFFFF:
        raise InputError(f"{place}: {value!r} is not a whole number from {lowest} to 65535")
    return number & 0xFFFF
