"""The expressions in DeZog's comments. Their operators are JavaScript's, so 7/2 is 3.5."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from zxbench.errors import InputError
from zxbench.formats.numbers import whole_number
from zxbench.machine.engine import MEMORY_SIZE
from zxbench.machine.registers import REGISTER_NAMES, Registers

Term = Callable[[Registers, memoryview], float]
"""Gives a value from the registers and the 64 KB. It may raise ArithmeticError."""

_MOST_TOKENS = 200
_TOKEN = re.compile(r"[bw]@|'[ -~]'|[@$]?[\w.]+'?|[=!]==?|>>>|<<|>>|[<>]=|&&|\|\||\S", re.ASCII)
_NAME = re.compile(r"@?[A-Za-z_.][\w.]*")
_LEVELS = ("||", "&&", "|", "^", "&", "== != === !==", "< <= > >=", "<< >> >>>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_WORD_VALUES = {"true": 1, "false": 0}
_MEMORY_SIZES = {"b@": 1, "w@": 2}
_REGISTERS: dict[str, Callable[[Registers], int]] = {
    f"{name[4:]}'" if name.startswith("alt_") else name: operator.attrgetter(name)
    for name in REGISTER_NAMES
    if name not in ("carry", "overflow", "zero", "sign", "iff")  # These may well be labels.
} | {"a'": lambda state: state.alt_af >> 8, "f'": lambda state: state.alt_af & 0xFF}


def _int32(value: float) -> int:
    return (int(value) + 2**31) % 2**32 - 2**31


_UNARY: dict[str, Callable[[Any], float]] = {
    "-": operator.neg,
    "+": operator.pos,
    "!": operator.not_,
    "~": lambda value: ~_int32(value),
}
_BINARY: dict[str, Callable[[Any, Any], float]] = {
    "|": lambda left, right: _int32(int(left) | int(right)),
    "^": lambda left, right: _int32(int(left) ^ int(right)),
    "&": lambda left, right: _int32(int(left) & int(right)),
    **dict.fromkeys(("==", "==="), operator.eq),
    **dict.fromkeys(("!=", "!=="), operator.ne),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "<<": lambda left, right: _int32(int(left) << int(right) % 32),
    ">>": lambda left, right: _int32(left) >> int(right) % 32,
    ">>>": lambda left, right: int(left) % 2**32 >> int(right) % 32,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": lambda left, right: math.copysign(abs(left) % abs(right), left),
}


class Expression:
    """Parsed by precedence climbing. Text that cannot be read is an InputError."""

    def __init__(self, text: str, label_value: Callable[[str], int]) -> None:
        self.operands: dict[str, Term] = {}
        """Its registers, labels and reads of memory, as they were written."""
        self.is_constant = True
        self._label_value, self._tokens, self._next = label_value, _TOKEN.findall(text), 0
        if len(self._tokens) > _MOST_TOKENS:
            raise InputError(f"it has more than {_MOST_TOKENS} parts; split it")
        self.value = self._binary(0)
        self._expect("")
        self.reads_flags = any(name.lower() in ("f", "af", "f'", "af'") for name in self.operands)

    def _peek(self) -> str:
        return self._tokens[self._next] if self._next < len(self._tokens) else ""

    def _expect(self, wanted: str) -> None:
        if (found := self._peek()) != wanted:
            hint = "; compare with ==" if found == "=" else ""
            raise InputError(f"{found!r} is out of place{hint}" if found else "a ) is missing")
        self._next += 1

    def _binary(self, lowest: int) -> Term:
        left = self._operand()
        while (level := _PRECEDENCE.get(sign := self._peek(), -1)) >= lowest:
            self._next += 1
            left = _combined(sign, left, self._binary(level + 1))
        return left

    def _operand(self) -> Term:
        first, token = self._next, self._peek()
        self._next += 1
        if token in _UNARY:
            function, inner = _UNARY[token], self._operand()
            return lambda state, memory: function(inner(state, memory))
        if token == "(":
            return self._bracketed()
        if token in _MEMORY_SIZES:
            if self._peek() != "(":
                raise InputError(f"write the address in brackets, as in {token}(hl)")
            term, self.is_constant = _in_memory(self._operand(), _MEMORY_SIZES[token]), False
        elif register := _REGISTERS.get(token.lower()):
            term, self.is_constant = lambda state, _: register(state), False
        elif _NAME.fullmatch(token) and token not in _WORD_VALUES:
            term = _constant(self._named(token))
        else:
            return _constant(_literal(token))
        self.operands["".join(self._tokens[first : self._next])] = term
        return term

    def _bracketed(self) -> Term:
        inner = self._binary(0)
        self._expect(")")
        return inner

    def _named(self, name: str) -> int:
        try:
            return self._label_value(name.removeprefix("@"))
        except InputError:
            if re.fullmatch("[0-9a-f]+h", name, re.IGNORECASE):  # FFh needs no leading zero.
                return _literal(f"0{name}")
            raise


def _literal(token: str) -> int:
    if token in _WORD_VALUES:
        return _WORD_VALUES[token]
    if len(token) == 3 and token[0] == token[2] == "'":
        return ord(token[1])
    is_binary = re.fullmatch("[01]+b", token, re.IGNORECASE)
    if (value := whole_number(f"%{token[:-1]}" if is_binary else token)) is None:
        raise InputError(f"{token!r} is not a value" if token else "a value is missing at the end")
    return value


def _constant(value: int) -> Term:
    return lambda state, memory: value


def _in_memory(address: Term, size: int) -> Term:
    def read(state: Registers, memory: memoryview) -> int:
        start = int(address(state, memory))
        return sum(memory[(start + offset) % MEMORY_SIZE] << 8 * offset for offset in range(size))

    return read


def _combined(sign: str, left: Term, right: Term) -> Term:
    if sign == "&&":
        return lambda state, memory: left(state, memory) and right(state, memory)
    if sign == "||":
        return lambda state, memory: left(state, memory) or right(state, memory)
    function = _BINARY[sign]
    return lambda state, memory: function(left(state, memory), right(state, memory))
