"""The six ways to join a rest to an operand, backward and forward.

The Z80's twins are node.asm, undo_terms.asm and undo_factors.asm, and longs.asm for going forward.
"""

from enum import Enum
from typing import NamedTuple

from compte.fast._sets import LARGEST_LONG
from compte.rules import combine

ENDLESS = 0xFF00
"""A slack from here up has overflowed 16 bits, and stays so."""
LARGEST_WORD = 0xFFFF


class Window(NamedTuple):
    """The values from low to low + slack."""

    low: int
    slack: int

    @property
    def high(self) -> int:
        return self.low + self.slack

    def holds(self, value: int) -> bool:
        return self.low <= value <= self.high


class Operation(Enum):
    """An operator, and whether the operand comes before the rest. They are tried in this order."""

    MULTIPLY = "*", False
    DIVIDE = "/", False
    DIVIDE_INTO = "/", True
    ADD = "+", False
    SUBTRACT_FROM = "-", True
    SUBTRACT = "-", False

    def __init__(self, operator: str, operand_first: bool) -> None:
        self.operator = operator
        self.operand_first = operand_first

    def apply(self, rest: int, operand: int) -> int | None:
        if self.operand_first:
            return combine(operand, self.operator, rest)
        return combine(rest, self.operator, operand)

    def undo(self, window: Window, operand: int) -> Window | None:
        """Where the rest must lie for the result to be in the window, if anywhere."""
        low, high = self._ends(window.low, window.high, operand)
        if low > min(high, LARGEST_LONG):
            return None
        if window.slack < ENDLESS or self.operand_first:
            return Window(low, min(high - low, LARGEST_WORD))
        return Window(low, LARGEST_WORD)

    def _ends(self, low: int, high: int, operand: int) -> tuple[int, int]:
        match self:
            case Operation.MULTIPLY:
                return _divide_up(low, operand), high // operand
            case Operation.DIVIDE:
                return low * operand, high * operand
            case Operation.DIVIDE_INTO:
                return _divide_up(operand, high), operand // low
            case Operation.ADD:
                return max(1, low - operand), high - operand
            case Operation.SUBTRACT_FROM:
                return max(1, operand - high), operand - low
            case Operation.SUBTRACT:
                return low + operand, high + operand


class Link(NamedTuple):
    """How the rest joins a part that was taken off."""

    operation: Operation
    operand: int
    part: int


Links = tuple[Link, ...]
"""From the innermost out."""
Operations = frozenset[Operation]

AS_FACTOR = frozenset({Operation.MULTIPLY, Operation.DIVIDE, Operation.DIVIDE_INTO})
AS_TERM = frozenset({Operation.ADD, Operation.SUBTRACT_FROM, Operation.SUBTRACT})
AS_ANYTHING = AS_FACTOR | AS_TERM


def allowed_after(before: Operation) -> Operations:
    """The rule `runs`: what is left after a term is no sum, and after a factor no product.

    Only a divisor cannot always come off with its run's factors, so they may follow it.
    """
    if before is Operation.DIVIDE:
        return AS_TERM | {Operation.MULTIPLY}
    return AS_TERM if before in AS_FACTOR else AS_FACTOR


def _divide_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)
