"""Warns of a keyword written out in VAL's string, where the ROM looks for the keyword's code."""

import re
from collections.abc import Iterator

from zxbench.formats.charset import TOKENS
from zxbench.toolchains.basic.names import Names
from zxbench.toolchains.basic.stored import Part, parts

_VAL = (bytes([TOKENS["VAL"]]), bytes([TOKENS["VAL$"]]))
_OF_EXPRESSIONS = {word for word, code in TOKENS.items() if code <= TOKENS["<>"]} - {"AT", "TAB"}
_WORD = re.compile(r'""[^"]*""|(?P<word>[A-Za-z]+\$?)[A-Za-z0-9]*|(?P<sign><=|>=|<>)')


def untokenised_keywords(body: bytes, names: Names) -> Iterator[str]:
    """A warning for each string after VAL or VAL$ in a stored line that spells a keyword."""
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
