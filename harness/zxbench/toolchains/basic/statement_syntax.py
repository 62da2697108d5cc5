"""The ROM's syntax of statements: what happens to the edit line when ENTER is pressed."""

from collections.abc import Callable
from functools import partial

from zxbench.formats.charset import COLOURS
from zxbench.toolchains.basic.cursor import END, LETTERS, Cursor
from zxbench.toolchains.basic.expression_syntax import (
    STRING,
    expression,
    letter,
    number,
    numbers,
    subscripts,
    variable,
)
from zxbench.toolchains.basic.numbers import NUMBER_BYTES
from zxbench.toolchains.basic.refusal import LineError

_MAX_STATEMENTS = 127
_ENDS = (":", END)
_SEPARATORS = (";", ",", "'")

_Rule = Callable[[Cursor], object]


def enter(keys: bytes) -> bytes:
    """The line with its hidden numbers, or a LineError if the ROM would refuse it."""
    line = Cursor(keys)
    try:
        _statements(line)
    except RecursionError:
        raise LineError("the expression is nested too deeply; split it") from None
    return line.stored()


def _statements(line: Cursor) -> None:
    for _ in range(_MAX_STATEMENTS):
        command = line.peek()
        if command not in _ENDS:
            if command not in _RULES:
                line.fail("a command such as LET or PRINT")
            _RULES[line.take()](line)
        if command == "IF":
            continue
        if line.peek() == END:
            return
        if not line.accept(":"):
            line.fail(f"':' or {END}")
    raise LineError(f"a line holds at most {_MAX_STATEMENTS} statements; split it")


def _sequence(*parts: _Rule | str) -> _Rule:
    def rule(line: Cursor) -> None:
        for part in parts:
            if isinstance(part, str):
                line.expect(part)
            else:
                part(line)

    return rule


def _list_of(item: _Rule) -> _Rule:
    def rule(line: Cursor) -> None:
        item(line)
        while line.accept(","):
            item(line)

    return rule


def _number_after(symbol: str) -> _Rule:
    def rule(line: Cursor) -> None:
        if line.accept(symbol):
            number(line)

    return rule


def _optional_number(line: Cursor) -> None:
    if line.peek() not in _ENDS:
        number(line)


def _string(line: Cursor) -> None:
    expression(line, STRING)


def _let(line: Cursor) -> None:
    wanted = variable(line)
    line.expect("=")
    expression(line, wanted)


def _counter(line: Cursor) -> None:
    if letter(line) is STRING or (line.peek().isalnum() and len(line.peek()) == 1):
        line.refuse("the variable of a FOR loop must be one letter")


def _array(line: Cursor) -> None:
    letter(line)
    if line.peek() in LETTERS:
        line.refuse("the name of an array must be one letter")
    line.expect("(")


def _def_fn(line: Cursor) -> None:
    gives = letter(line)
    line.expect("(")
    if line.peek() != ")":
        _list_of(_parameter)(line)
    line.expect(")")
    line.expect("=")
    expression(line, gives)


def _parameter(line: Cursor) -> None:
    """A name, and directly after it the room where FN will put its value."""
    if line.peek() not in LETTERS:
        line.fail("a parameter of one letter")
    line.take()
    if line.comes_next("$"):
        line.take()
    line.hide(bytes(NUMBER_BYTES))


def _colours(line: Cursor) -> None:
    while line.accept(*COLOURS):
        number(line)
        if not line.accept(","):
            line.expect(";")


def _items(line: Cursor, item: _Rule) -> None:
    """Items with one or more separators between them, and any number before and after."""
    if line.peek() not in _SEPARATORS:
        item(line)
    while line.take_run(_SEPARATORS, spaced=True) and line.peek() not in (")", *_ENDS):
        item(line)


def _print(line: Cursor) -> None:
    if line.peek() not in (")", *_ENDS):
        _items(line, _print_item)


def _print_item(line: Cursor) -> None:
    if line.accept("AT"):
        numbers(line, 2)
    elif line.accept("TAB", "#", *COLOURS):
        number(line)
    else:
        expression(line)


def _input_item(line: Cursor) -> None:
    if line.accept("("):
        _print(line)
        line.expect(")")
    elif line.accept("LINE"):
        if variable(line) is not STRING:
            line.refuse("INPUT LINE needs a string variable")
    elif line.peek() in LETTERS:
        variable(line)
    else:
        _print_item(line)


def _list(line: Cursor) -> None:
    if not line.accept("#"):
        _optional_number(line)
        return
    number(line)
    if line.accept(";", ","):
        number(line)


def _tape(line: Cursor, *, saving: bool) -> None:
    _string(line)
    if line.accept("DATA"):
        _array(line)
        line.expect(")")
    elif line.accept("CODE"):
        if saving:
            numbers(line, 2)
        elif line.peek() not in _ENDS:
            number(line)
            _number_after(",")(line)
    elif not line.accept("SCREEN$") and saving:
        _number_after("LINE")(line)


_PAIR = _sequence(number, ",", number)
_RULES: dict[str, _Rule] = {
    **dict.fromkeys(("STOP", "RETURN", "NEW", "CONTINUE", "CLS", "COPY", "CAT"), _sequence()),
    **dict.fromkeys(("GO TO", "GO SUB", "PAUSE", "BORDER", "CLOSE #", *COLOURS), number),
    **dict.fromkeys(("RUN", "RANDOMIZE", "CLEAR", "RESTORE"), _optional_number),
    **dict.fromkeys(("POKE", "OUT", "BEEP"), _PAIR),
    **dict.fromkeys(("MERGE", "FORMAT", "ERASE"), _string),
    **dict.fromkeys(("PRINT", "LPRINT"), _print),
    **dict.fromkeys(("LIST", "LLIST"), _list),
    **dict.fromkeys(("LOAD", "VERIFY"), partial(_tape, saving=False)),
    "SAVE": partial(_tape, saving=True),
    "INPUT": partial(_items, item=_input_item),
    "LET": _let,
    "IF": _sequence(number, "THEN"),
    "FOR": _sequence(_counter, "=", number, "TO", number, _number_after("STEP")),
    "NEXT": _counter,
    "DIM": _sequence(_array, subscripts),
    "DEF FN": _def_fn,
    "READ": _list_of(variable),
    "DATA": _list_of(expression),
    "REM": Cursor.take_rest,
    "PLOT": _sequence(_colours, _PAIR),
    "DRAW": _sequence(_colours, _PAIR, _number_after(",")),
    "CIRCLE": _sequence(_colours, _PAIR, ",", number),
    "OPEN #": _sequence(number, ",", _string),
    "MOVE": _sequence(_string, ",", _string),
}
