"""Warns of a name with a space, which the ROM may take for a shorter one.

Its search accepts any long name that the text starts with, unless a letter or a digit comes
straight after. So `part size` finds the variable `part`, if that was made first.
"""

import re
from collections.abc import Iterator

from zxbench.toolchains.basic.names import NAME, Names
from zxbench.toolchains.basic.stored import Part, parts

_NAME = re.compile(NAME)


def mistaken_names(body: bytes, names: Names) -> Iterator[str]:
    """A warning for each name in a stored line that starts with another variable's."""
    text = b"".join(codes if part is Part.CHARACTER else b":" for part, codes in parts(body))
    for name in dict.fromkeys(_NAME.findall(text.decode("latin-1"))):
        for space in re.finditer(" +", name):
            head = name[: space.start()]
            if len(head) > 1 and names.has_variable(head):
                yield (
                    f"the ROM may take {name!r} for the variable {head!r}, because it stops "
                    "comparing names at a space; remove the space, or rename one of them"
                )
                break
