"""Warns of lines that the ROM accepts, but takes for something other than what they say."""

import re
from collections.abc import Iterator

from zxbench.formats.charset import TOKENS
from zxbench.toolchains.basic.names import NAME, Names
from zxbench.toolchains.basic.stored import Part, parts

_VAL = (bytes([TOKENS["VAL"]]), bytes([TOKENS["VAL$"]]))
_OF_EXPRESSIONS = {word for word, code in TOKENS.items() if code <= TOKENS["<>"]} - {"AT", "TAB"}
_WORD = re.compile(r'""[^"]*""|(?P<word>[A-Za-z]+\$?)[A-Za-z0-9]*|(?P<sign><=|>=|<>)')


def untokenised_keywords(body: bytes, names: Names) -> Iterator[str]:
    """A warning for each string after VAL or VAL$ that has a keyword's letters, not its code."""
    for string in _evaluated_strings(body):
        for found in _WORD.finditer(string):
            written = found["word"] or found["sign"] or ""
            if written.upper() in _OF_EXPRESSIONS and found[0] not in names:
                yield (
                    f"VAL will read {written} as separate characters, not as the keyword; "
                    f"write \\{{{written.upper()}}} in the string"
                )
                break


def _evaluated_strings(body: bytes) -> Iterator[str]:
    # A doubled quote ends one part and starts the next.
    string, is_evaluated = b"", False
    for part, codes in [*parts(body), (Part.CHARACTER, b":")]:
        if part is Part.TEXT and is_evaluated:
            string += codes
        elif codes not in (b" ", b"("):
            if string:
                yield string[1:-1].decode("latin-1")
            string, is_evaluated = b"", codes in _VAL


def mistaken_names(body: bytes, names: Names) -> Iterator[str]:
    """A warning for each name in a stored line that starts with another variable's.

    The ROM's search accepts any long name that the text starts with, unless a letter or a digit
    comes straight after. So `part size` finds the variable `part`, if that was made first.
    """
    text = b"".join(codes if part is Part.CHARACTER else b":" for part, codes in parts(body))
    for name in dict.fromkeys(re.findall(NAME, text.decode("latin-1"))):
        for space in re.finditer(" +", name):
            head = name[: space.start()]
            if len(head) > 1 and names.has_variable(head):
                yield (
                    f"the ROM may take {name!r} for the variable {head!r}, because it stops "
                    "comparing names at a space; remove the space, or rename one of them"
                )
                break
