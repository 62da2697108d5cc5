"""From a program in memory to text that tokenises back to the same bytes."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from zxbench.formats.charset import (
    CODES,
    ENTER,
    FIRST_BLOCK,
    FIRST_KEYWORD,
    FIRST_UDG,
    KEYWORDS,
    UDG_LETTERS,
    character,
    parameter_count,
)
from zxbench.toolchains.basic.escapes import RAW_MARK
from zxbench.toolchains.basic.names import Names
from zxbench.toolchains.basic.numbers import NUMBER_BYTES
from zxbench.toolchains.basic.refusal import LineError
from zxbench.toolchains.basic.source_lines import MAX_LINE_NUMBER
from zxbench.toolchains.basic.stored import Part, StoredLine, parts, stored_lines
from zxbench.toolchains.basic.tokeniser import tokenise_line

_UNSPACED = frozenset({"RND", "INKEY$", "PI", "<=", ">=", "<>"})
_OPERAND_END = re.compile(r'[\w$)":.}]')


def list_program(code: bytes) -> str:
    """The listing, each line in the plainest form that gives back its bytes."""
    lines = stored_lines(code)
    forms = [_forms(line) for line in lines]
    texts = [next(form) for form in forms]
    # How a line is read depends on the names that the others assign, so repeat until all hold.
    while wrong := _misread(lines, texts):
        for index in wrong:
            texts[index] = next(forms[index])
    return "".join(f"{line.number} {text}\n" for line, text in zip(lines, texts, strict=True))


def losses(code: bytes, variables: bytes) -> Iterator[str]:
    """Each reason why the listing would not build back to the program that was saved."""
    lines = stored_lines(code)
    position = 0
    tampered = []
    for line in lines:
        length = int.from_bytes(code[position + 2 : position + 4], "little")
        position += 4 + length
        if position > len(code) or not length or code[position - 1] != ENTER:
            tampered.append(line.number)
    if tampered:
        yield f"line {tampered[0]} has a false length or no end, so it will not build back the same"
    pairs = pairwise(line.number for line in lines)
    if misplaced := [number for before, number in pairs if number <= before]:
        yield f"line {misplaced[0]} is repeated or out of order, so it will not build back the same"
    if tail := code[position:]:
        yield (
            f"the listing leaves out what follows the last line ({_size(tail)}), "
            "which may be machine code"
        )
    if variables:
        yield f"the listing leaves out the saved variables ({_size(variables)})"


def in_ascii(listing: str) -> str:
    """The same program, with escapes for the characters that ASCII lacks."""
    typed = listing.replace("↑", "^")
    return "".join(letter if letter.isascii() else _escape(CODES[letter]) for letter in typed)


def _size(data: bytes) -> str:
    return "1 byte" if len(data) == 1 else f"{len(data):,} bytes"


def _misread(lines: list[StoredLine], texts: list[str]) -> list[int]:
    names = Names(texts)
    return [index for index, line in enumerate(lines) if _read(texts[index], names) != line.body]


def _read(text: str, names: Names) -> bytes | None:
    try:
        return tokenise_line(text, names, {})[0] if text else None
    except LineError:
        return None


def _forms(line: StoredLine) -> Iterator[str]:
    body = line.body
    if line.number <= MAX_LINE_NUMBER:
        for escape_names, show_numbers in product((False, True), repeat=2):
            yield _line(body, show_numbers=show_numbers, escape_names=escape_names)
    raw = (_number(codes) if part is Part.NUMBER else _text(codes) for part, codes in parts(body))
    yield RAW_MARK + _keep_last_space("".join(raw))


def _number(codes: bytes) -> str:
    return f"\\{{={codes[1:].hex().upper()}}}" if len(codes) > NUMBER_BYTES else _text(codes)


def _line(body: bytes, *, show_numbers: bool, escape_names: bool) -> str:
    pieces: list[str] = []
    after_keyword = True
    for part, codes in parts(body):
        if part is Part.KEYWORD:
            _append_keyword(pieces, KEYWORDS[codes[0]], after_keyword=after_keyword)
        elif part is Part.NUMBER:
            if not show_numbers:
                continue
            pieces.append(_number(codes))
        elif part is Part.CHARACTER and (
            (codes == b" " and after_keyword) or (escape_names and codes.isalpha())
        ):
            pieces.append(_escape(codes[0]))
        else:
            pieces.append(_text(codes))
        after_keyword = part is Part.KEYWORD
    text = "".join(pieces)
    return text.rstrip() if after_keyword else _keep_last_space(text)


def _append_keyword(pieces: list[str], keyword: str, *, after_keyword: bool) -> None:
    before = pieces[-1][-1] if pieces else ""
    if before == " " and not after_keyword:
        pieces[-1] = _keep_last_space(pieces[-1])
    if keyword[0].isalpha() and _OPERAND_END.match(before):
        pieces.append(" ")
    pieces.append(keyword if keyword in _UNSPACED or keyword.endswith("#") else keyword + " ")


def _keep_last_space(text: str) -> str:
    """The tokeniser would drop a plain space here."""
    return text[:-1] + _escape(ord(" ")) if text.endswith(" ") else text


def _text(codes: bytes) -> str:
    pieces = []
    parameters = 0
    for code in codes:
        pieces.append(_escape(code) if parameters and code != ord('"') else _character(code))
        parameters = parameters - 1 if parameters else parameter_count(code)
    return "".join(pieces)


def _character(code: int) -> str:
    if code == ord("\\"):
        return "\\\\"
    if code in KEYWORDS:
        return f"\\{{{KEYWORDS[code]}}}"
    if FIRST_UDG <= code < FIRST_KEYWORD:
        return "\\" + UDG_LETTERS[code - FIRST_UDG]
    return (
        character(code) if ord(" ") <= code < FIRST_UDG and code != FIRST_BLOCK else _escape(code)
    )


def _escape(code: int) -> str:
    return f"\\{{{code}}}"
