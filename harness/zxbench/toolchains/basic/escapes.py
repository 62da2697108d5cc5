"""Ways to write the codes that a text file lacks: those of zmakebas, BASin and bas2tap."""

import re
import unicodedata

from zxbench.formats.charset import (
    AT_CONTROL,
    CODES,
    COLOURS,
    FIRST_BLOCK,
    FIRST_COLOUR_CONTROL,
    FIRST_UDG,
    NUMBER_MARK,
    TAB_CONTROL,
    TOKENS,
    UDG_LETTERS,
)
from zxbench.toolchains.basic.refusal import LineError

RAW_MARK = r"\{raw}"
"""Starts a line that is stored as written: no keywords, no hidden numbers, no syntax check."""

# An escaped byte travels through the lexer as a lone surrogate, which is neither a letter, a
# space nor a quote to any pattern, and which no decoded file contains.
_FIRST_ESCAPED = 0xD800
_BACKSLASH = r"""\\(?:\{[^{}"]{0,40}\}|\#[0-9]{3}|[ .':]{2}|[a-uA-U*@`\\])"""
_BRACES = r"""\{[^{}"\\]{1,20}\}"""
_ESCAPE = {False: re.compile(_BACKSLASH), True: re.compile(f"{_BACKSLASH}|{_BRACES}")}
_SPACES = re.compile("[\t\xa0\u2000-\u200a\u202f]")
_SINGLES = {"*": CODES["©"], "`": CODES["£"], "@": ord("@"), "\\": ord("\\")}
_RIGHT_HALF = {" ": 0, "'": 1, ".": 4, ":": 5}
_COLOUR_CONTROLS = {name: code for code, name in enumerate(COLOURS, FIRST_COLOUR_CONTROL)}
_BASIN_COLOURS = {"i": "INK", "p": "PAPER", "f": "FLASH", "b": "BRIGHT", "v": "INVERSE"}
_BASIN_COLOUR = re.compile(r"[ipfb][0-9]|v[in]")
_NAMED = {"(C)": CODES["©"], "CODE": TOKENS["CODE"], "CAT": TOKENS["CAT"]}


def plain_spaces(text: str) -> str:
    """Tabs and no-break spaces as spaces."""
    return _SPACES.sub(" ", text)


def unescape(text: str, *, braces: bool) -> str:
    """The text with each escape resolved, ready for `encode`."""
    return _ESCAPE[braces].sub(_resolve, text)


def encode(text: str) -> bytes:
    """The Spectrum's codes for text that has been through `unescape`."""
    return bytes(map(_code, text))


def escaped(codes: bytes) -> str:
    """What `unescape` gives for an escape of these codes."""
    return "".join(chr(_FIRST_ESCAPED + code) for code in codes)


def _code(letter: str) -> int:
    if letter in CODES:
        return CODES[letter]
    if 0 <= ord(letter) - _FIRST_ESCAPED <= 0xFF:
        return ord(letter) - _FIRST_ESCAPED
    name = unicodedata.name(letter, f"U+{ord(letter):04X}").lower()
    raise LineError(
        f"the Spectrum has no {letter!r} ({name}); use a plain character, or a code as \\{{144}}"
    )


def _resolve(match: re.Match[str]) -> str:
    text = match[0]
    values = _bas2tap(text[1:-1].upper()) if text[0] == "{" else _backslash(text[1:])
    if values is None:
        return text
    if max(values) > 0xFF:
        raise LineError(f"{text} is out of range; a code goes from 0 to 255")
    return escaped(bytes(values))


def _backslash(body: str) -> list[int] | None:
    if body[0] == "{":
        return _bracketed(body[1:-1].lower())
    if body[0] == "#":
        return [int(body[1:])]
    if len(body) == 2:
        return [FIRST_BLOCK + 2 * _RIGHT_HALF[body[0]] + _RIGHT_HALF[body[1]]]
    return [_SINGLES.get(body) or FIRST_UDG + UDG_LETTERS.index(body.lower())]


def _bracketed(body: str) -> list[int] | None:
    for pattern, base in (("0x[0-9a-f]+", 16), ("0[0-7]*", 8), ("[0-9]+", 10)):
        if re.fullmatch(pattern, body):
            return [int(body, base)]
    if re.fullmatch("=[0-9a-f]{10}", body):
        return [NUMBER_MARK, *bytes.fromhex(body[1:])]
    if body.upper() in TOKENS:
        return [TOKENS[body.upper()]]
    colours = _BASIN_COLOUR.findall(body)
    if colours and "".join(colours) == body.replace(" ", ""):
        return [code for letter, value in colours for code in _basin_colour(letter, value)]
    return _control(body.upper())


def _basin_colour(letter: str, value: str) -> tuple[int, int]:
    setting = int(value) if value.isdigit() else int(value == "i")
    return _COLOUR_CONTROLS[_BASIN_COLOURS[letter]], setting


def _bas2tap(body: str) -> list[int] | None:
    if body in _NAMED:
        return [_NAMED[body]]
    if re.fullmatch("[A-U]", body):
        return [FIRST_UDG + UDG_LETTERS.index(body.lower())]
    if re.fullmatch("[0-9A-F]{2}", body):
        return [int(body, 16)]
    if re.fullmatch("[-+][1-8]", body):  # A graphics key, and with + its inverse.
        return [FIRST_BLOCK + (int(body[1]) % 8 ^ (0x0F if body[0] == "+" else 0))]
    return _control(body)


def _control(body: str) -> list[int] | None:
    if match := re.fullmatch("AT *([0-9]+) *, *([0-9]+)", body):
        return [AT_CONTROL, int(match[1]), int(match[2])]
    if match := re.fullmatch("TAB *([0-9]+)", body):
        return [TAB_CONTROL, int(match[1]) & 0xFF, int(match[1]) >> 8]
    if (match := re.fullmatch("([A-Z]+) *([0-9]+)", body)) and match[1] in _COLOUR_CONTROLS:
        return [_COLOUR_CONTROLS[match[1]], int(match[2])]
    return None
