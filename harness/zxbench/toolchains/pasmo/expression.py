"""Works out an operand's full value, which pasmo does not show. It never decides a byte."""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache

from zxbench.toolchains.pasmo.tokens import Tokens

_CHOICE, _BYTE, _EITHER, _BOTH, _OR, _AND, _UNARY, _COMPARE, _ADD, _MULTIPLY = range(10)
_TRUE = 0xFFFF

_INFIX_GROUPS: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "*": (_MULTIPLY, operator.mul),
    "/": (_MULTIPLY, operator.floordiv),
    "% MOD": (_MULTIPLY, operator.mod),
    "<< SHL": (_MULTIPLY, lambda a, b: a << min(b, 16)),
    ">> SHR": (_MULTIPLY, operator.rshift),
    "+": (_ADD, operator.add),
    "-": (_ADD, operator.sub),
    "= EQ": (_COMPARE, lambda a, b: _TRUE * (a == b)),
    "!= NE": (_COMPARE, lambda a, b: _TRUE * (a != b)),
    "< LT": (_COMPARE, lambda a, b: _TRUE * (a < b)),
    "<= LE": (_COMPARE, lambda a, b: _TRUE * (a <= b)),
    "> GT": (_COMPARE, lambda a, b: _TRUE * (a > b)),
    ">= GE": (_COMPARE, lambda a, b: _TRUE * (a >= b)),
    "& AND": (_AND, operator.and_),
    "| OR": (_OR, operator.or_),
    "XOR": (_OR, operator.xor),
    "&&": (_BOTH, lambda a, b: _TRUE * bool(a and b)),
    "||": (_EITHER, lambda a, b: _TRUE * bool(a or b)),
}
_INFIX = {name: rule for names, rule in _INFIX_GROUPS.items() for name in names.split()}
_PREFIX: dict[str, tuple[int, Callable[[int], int]]] = {
    "+": (_UNARY, operator.pos),
    "-": (_UNARY, operator.neg),
    "~": (_UNARY, operator.invert),
    "NOT": (_UNARY, operator.invert),
    "!": (_UNARY, lambda a: _TRUE * (not a)),
    "HIGH": (_BYTE, lambda a: a >> 8),
    "LOW": (_BYTE, lambda a: a & 0xFF),
}
OPERATORS = frozenset({*_INFIX, *_PREFIX})
_BRACKETS = {"(": ")", "[": "]"}
_BASE_PREFIXES = {"0X": 16, "&H": 16, "&X": 16, "&O": 8, "&": 16, "$": 16, "#": 16, "%": 2}
_BASE_SUFFIXES = {"H": 16, "D": 10, "O": 8, "Q": 8, "B": 2}


def evaluate(tokens: Tokens, values: Mapping[str, int], *, tight_signs: bool = False) -> int | None:
    """The 16-bit value, or None if it is not known: a register, a string, an undefined name.

    pasmo reads `-1+2` as `-(1+2)`. With `tight_signs` it is read as in arithmetic.
    """
    reader = _Reader(tokens, values, tight_signs)
    try:
        value = reader.expression(_CHOICE)
    except (LookupError, ValueError, ZeroDivisionError, RecursionError):
        return None
    return None if reader.unread else value


@lru_cache(maxsize=4096)
def number(token: str) -> int | None:
    """A numeric literal's value as written, before pasmo cuts it to 16 bits."""
    text = token[0] + token[1:].upper().replace("$", "")
    prefix = next((prefix for prefix in _BASE_PREFIXES if text.startswith(prefix)), None)
    if prefix:
        digits, base = text.removeprefix(prefix), _BASE_PREFIXES[prefix]
    elif not text[0].isdigit():
        return None
    elif text[-1] in _BASE_SUFFIXES:
        digits, base = text[:-1], _BASE_SUFFIXES[text[-1]]
    else:
        digits, base = text, 10
    try:
        return int(digits, base)
    except ValueError:
        return None


class _Reader:
    def __init__(self, tokens: Tokens, values: Mapping[str, int], tight_signs: bool) -> None:
        self.unread = list(reversed(tokens))
        self._values = values
        self._tight_signs = tight_signs

    def expression(self, loosest: int) -> int:
        value = self._operand() & 0xFFFF
        while self.unread and (rule := _INFIX.get(self.unread[-1].upper())) and rule[0] >= loosest:
            self.unread.pop()
            value = rule[1](value, self.expression(rule[0] + 1)) & 0xFFFF
        if loosest == _CHOICE and self.unread[-1:] == ["?"]:
            self.unread.pop()
            if_true, if_false = self._enclosed(":"), self.expression(_CHOICE)
            return if_true if value else if_false
        return value

    def _operand(self) -> int:
        token = self.unread.pop()
        if token in _BRACKETS:
            return self._enclosed(_BRACKETS[token])
        if token.upper() in _PREFIX:
            level, apply = _PREFIX[token.upper()]
            is_tight = self._tight_signs and token in "-~"
            return apply(self.expression(_MULTIPLY if is_tight else level))
        if token[0] in "'\"" and len(token) == len("'x'"):
            return ord(token[1])
        value = number(token)
        return self._values[token] if value is None else value

    def _enclosed(self, closer: str) -> int:
        value = self.expression(_CHOICE)
        if self.unread.pop() != closer:
            raise ValueError(closer)
        return value
