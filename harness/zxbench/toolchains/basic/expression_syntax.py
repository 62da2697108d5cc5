"""The ROM's syntax of expressions, with its check of their types."""

from enum import Enum

from zxbench.toolchains.basic.cursor import DIGITS, LETTERS, Cursor
from zxbench.toolchains.basic.literals import binary_literal, decimal_literal


class Type(Enum):
    NUMBER = "a number"
    STRING = "a string"


NUMBER, STRING = Type.NUMBER, Type.STRING

_COMPARISONS = ("=", "<", ">", "<=", ">=", "<>")
_PRIORITIES = {"OR": 2, "AND": 3, "+": 6, "-": 6, "*": 8, "/": 8, "↑": 10}
_PRIORITIES |= dict.fromkeys(_COMPARISONS, 5)
_FUNCTION = 16
_MATHS = ("SIN", "COS", "TAN", "ASN", "ACS", "ATN", "LN", "EXP", "INT", "SQR", "SGN", "ABS")
# The priority, what it takes (None for either type), and what it gives.
_PREFIXES: dict[str, tuple[int, Type | None, Type]] = {
    **dict.fromkeys((*_MATHS, "PEEK", "IN"), (_FUNCTION, NUMBER, NUMBER)),
    **dict.fromkeys(("CODE", "VAL", "LEN"), (_FUNCTION, STRING, NUMBER)),
    **dict.fromkeys(("STR$", "CHR$"), (_FUNCTION, NUMBER, STRING)),
    "VAL$": (_FUNCTION, STRING, STRING),
    "USR": (_FUNCTION, None, NUMBER),
    "-": (9, NUMBER, NUMBER),
    "NOT": (4, NUMBER, NUMBER),
}
_OF_COORDINATES = {"POINT": NUMBER, "ATTR": NUMBER, "SCREEN$": STRING}
_NAME_CHARACTERS = LETTERS | DIGITS


def expression(line: Cursor, wanted: Type | None = None, above: int = 0) -> Type:
    """Step over an expression, as far as its operators have a priority above `above`."""
    found = _operand(line)
    while _PRIORITIES.get(line.peek(), 0) > above:
        operator = line.peek()
        if found is STRING and operator not in ("+", "AND", *_COMPARISONS):
            line.refuse(f"{operator} needs a number on its left, not a string")
        line.take()
        expression(line, NUMBER if operator == "AND" else found, _PRIORITIES[operator])
        if operator in _COMPARISONS:
            found = NUMBER
    if wanted not in (None, found):
        line.refuse(f"expected {wanted.value}, found {found.value}")
    return found


def number(line: Cursor) -> None:
    expression(line, NUMBER)


def numbers(line: Cursor, count: int) -> None:
    """So many numbers, with commas between."""
    number(line)
    for _ in range(count - 1):
        line.expect(",")
        number(line)


def subscripts(line: Cursor) -> None:
    """The numbers after an opening bracket, and the closing one."""
    number(line)
    while line.accept(","):
        number(line)
    line.expect(")")


def letter(line: Cursor) -> Type:
    """A name of one letter, with $ for a string."""
    if line.peek() not in LETTERS:
        line.fail("a variable")
    line.take()
    return STRING if line.accept("$") else NUMBER


def variable(line: Cursor) -> Type:
    if letter(line) is STRING:
        if line.accept("("):
            _string_subscripts(line)
        _slices(line)
        return STRING
    if line.accept("("):
        subscripts(line)
    elif line.take_run(_NAME_CHARACTERS, spaced=True) and line.peek() in ("$", "("):
        line.refuse("the name of a string or an array must be one letter")
    return NUMBER


def _operand(line: Cursor) -> Type:
    while line.accept("+"):
        pass
    if line.peek() in _PREFIXES:
        priority, takes, gives = _PREFIXES[line.take()]
        expression(line, takes, priority)
        return gives
    found = _value(line)
    if found is STRING:
        _slices(line)
    return found


def _value(line: Cursor) -> Type:
    symbol = line.peek()
    if symbol in LETTERS:
        return variable(line)
    if symbol in DIGITS or symbol in (".", "BIN"):
        _literal(line)
        return NUMBER
    if line.accept('"'):
        line.take_string()
        return STRING
    if line.accept("("):
        found = expression(line)
        line.expect(")")
        return found
    return _function(line)


def _function(line: Cursor) -> Type:
    if line.accept("RND", "PI"):
        return NUMBER
    if line.accept("INKEY$"):
        if line.accept("#"):
            expression(line, NUMBER, _FUNCTION)
        return STRING
    if line.accept("FN"):
        return _call(line)
    if line.peek() not in _OF_COORDINATES:
        line.fail("a value")
    gives = _OF_COORDINATES[line.take()]
    line.expect("(")
    numbers(line, 2)
    line.expect(")")
    return gives


def _call(line: Cursor) -> Type:
    gives = letter(line)
    line.expect("(")
    if line.peek() != ")":
        expression(line)
        while line.accept(","):
            expression(line)
    line.expect(")")
    return gives


def _string_subscripts(line: Cursor) -> None:
    while line.peek() not in (")", "TO"):
        number(line)
        if not line.accept(","):
            break
    _slice_end(line)


def _slices(line: Cursor) -> None:
    while line.accept("("):
        if line.peek() not in (")", "TO"):
            number(line)
        _slice_end(line)


def _slice_end(line: Cursor) -> None:
    if line.accept("TO") and line.peek() != ")":
        number(line)
    line.expect(")")


def _literal(line: Cursor) -> None:
    if line.accept("BIN"):
        value = binary_literal(line.take_run(("0", "1"), spaced=True))
    else:
        value = _decimal(line)
    line.peek()  # The hidden number goes after any spaces.
    line.hide(value)


def _decimal(line: Cursor) -> bytes:
    # The ROM reads across spaces after the point, but not before it or in the exponent.
    whole = line.take_run(DIGITS, spaced=False)
    fraction = exponent = ""
    look = line.peek_adjacent
    if look() == ".":
        line.take()
        look = line.peek
        fraction = line.take_run(DIGITS, spaced=True)
        if not whole and not fraction:
            line.fail("a digit")
    negative = False
    if look() in ("E", "e"):
        line.take()
        negative = line.peek() == "-"
        line.accept("+", "-")
        if line.peek() not in DIGITS:
            line.fail("the digits of an exponent")
        exponent = line.take_run(DIGITS, spaced=False)
    return decimal_literal(whole, fraction, exponent, negative_exponent=negative)
