"""The system variables, and what they tell of BASIC."""

import math
from typing import Any

from zxbench.machine import rom
from zxbench.toolchains.basic.numbers import decode_number

SYSTEM_VARIABLES = range(0x5C00, 0x5CB6)
SYSTEM_VARIABLES_128 = range(0x5B00, 0x5CB6)
BANKM = 23388
"""Where a 128K's ROMs keep what they last wrote to port 0x7FFD."""
OLDSP, TSTACK = 23425, 23551
LAST_K = 23560
CHARS = 23606
ERR_NR = 23610
FLAGS = 23611
PPC = 23621
SUBPPC = 23623
VARS = 23627
E_LINE = 23641
K_CUR = 23643
WORKSP = 23649
STKBOT = 23651
STKEND = 23653
FLAGX = 23665
FRAMES = 23672
RAMTOP = 23730

NEW_KEY = 0x20
"""The bit of FLAGS that is set from a key press until a program takes the key."""
IN_INPUT = 0x20
"""The bit of FLAGX that is set while the editor serves INPUT."""
ENTER = 0x0D
_END_OF_VARIABLES = 0x80
_DIRECT_COMMAND = 0xFFFE
_REPORT_CODES = "0123456789ABCDEFGHIJKLMNOPQR"
_REPORT_CODES_128, _FIRST_REPORT_128 = "abcdefghijklmno", 0x1D
_NUMBER_SIZE = 5
_STRING, _NUMBER, _NUMBERS, _LONG_NAME, _STRINGS, _LOOP = range(2, 8)
_LOOP_SIZE = 18


def word(memory: memoryview, address: int) -> int:
    return memory[address] | memory[address + 1] << 8


def set_word(memory: memoryview, address: int, value: int) -> None:
    memory[address], memory[address + 1] = value & 0xFF, value >> 8


def submit_line(memory: memoryview, line: bytes) -> None:
    """Replace the line in the waiting editor, and press ENTER."""
    start = word(memory, E_LINE)
    end = start + len(line) + 2
    memory[start:end] = line + bytes([ENTER, _END_OF_VARIABLES])
    set_word(memory, K_CUR, start + len(line))
    for pointer in (WORKSP, STKBOT, STKEND):
        set_word(memory, pointer, end)
    memory[LAST_K] = ENTER
    memory[FLAGS] |= NEW_KEY


def report(memory: memoryview, editor_rom: memoryview | None = None) -> str:
    """The report that BASIC is about to print, such as `0 OK, 10:1`.

    `memory` has 48 BASIC's ROM. That of 128 BASIC holds further messages.
    """
    number = memory[ERR_NR] + 1 & 0xFF
    line = 0 if word(memory, PPC) == _DIRECT_COMMAND else word(memory, PPC)
    return f"{_report_text(memory, number, editor_rom)}, {line}:{memory[SUBPPC]}"


def _report_text(memory: memoryview, number: int, editor_rom: memoryview | None) -> str:
    if number < len(_REPORT_CODES):
        return f"{_REPORT_CODES[number]} {_message(memory, rom.REPORT_MESSAGES, number + 1)}"
    further = number - _FIRST_REPORT_128
    if editor_rom is None or further not in range(len(_REPORT_CODES_128)):
        return f"? Unknown error {number - 1}"
    message, _ = _marked_text(editor_rom, word(editor_rom, rom.REPORT_MESSAGES_128 + 2 * further))
    return f"{_REPORT_CODES_128[further]} {message}"


def _message(memory: memoryview, table: int, index: int) -> str:
    for _ in range(index):
        _, table = _marked_text(memory, table)
    return _marked_text(memory, table)[0]


def variables(memory: memoryview) -> dict[str, Any]:
    """BASIC's variables by lower-case name. An array is nested lists, under `a()` or `a$()`."""
    found: dict[str, Any] = {}
    at = word(memory, VARS)
    while memory[at] != _END_OF_VARIABLES:
        kind, name = memory[at] >> 5, chr(memory[at] & 0x1F | 0x60)
        at += 1
        if kind == _LONG_NAME:
            rest, at = _marked_text(memory, at)
            name += rest
        if kind in (_NUMBER, _LONG_NAME, _LOOP):
            found[name] = decode_number(bytes(memory[at : at + _NUMBER_SIZE]))
            at += _LOOP_SIZE if kind == _LOOP else _NUMBER_SIZE
            continue
        body = memory[at + 2 : at + 2 + word(memory, at)]
        at += 2 + len(body)
        if kind == _STRING:
            found[f"{name}$"] = str(body, "latin-1")
        else:
            found[f"{name}$()" if kind == _STRINGS else f"{name}()"] = _array(body, kind)
    return found


def _array(body: memoryview, kind: int) -> Any:
    shape = [word(body, 1 + 2 * dimension) for dimension in range(body[0])]
    data = bytes(body[1 + 2 * len(shape) :])
    size = shape.pop() if kind == _STRINGS else _NUMBER_SIZE
    cells = (data[size * n : size * (n + 1)] for n in range(math.prod(shape)))
    items: list[Any] = [
        cell.decode("latin-1") if kind == _STRINGS else decode_number(cell) for cell in cells
    ]
    for length in reversed(shape):
        items = [items[n : n + length] for n in range(0, len(items), length)]
    return items[0]


def _marked_text(memory: memoryview, start: int) -> tuple[str, int]:
    """Text whose last character has bit 7 set, and the address after it."""
    end = start
    while memory[end] < 0x80:
        end += 1
    return "".join(chr(code & 0x7F) for code in memory[start : end + 1]), end + 1
