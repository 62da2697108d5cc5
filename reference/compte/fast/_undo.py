"""The six ways to join a rest to an operand, backward and forward."""

from enum import Enum
from typing import NamedTuple

from compte.rules import combine


class Window(NamedTuple):
    low: int
    high: int


class Operation(Enum):
    """An operator, and whether the operand comes before the rest. They are tried in this order."""

    MULTIPLY = "*", False
    DIVIDE = "/", False
    ADD = "+", False
    SUBTRACT_FROM = "-", True
    DIVIDE_INTO = "/", True
    SUBTRACT = "-", False

    def __init__(self, operator: str, operand_first: bool) -> None:
        self.operator = operator
        self.operand_first = operand_first

    def apply(self, rest: int, operand: int) -> int | None:
        if self.operand_first:
            return combine(operand, self.operator, rest)
        return combine(rest, self.operator, operand)

    def undo(self, window: Window, operand: int) -> Window:
        """Where the rest must lie for the result to be in the window; it may be empty."""
        low, high = window
        match self:
            case Operation.MULTIPLY:
                return Window(_divide_up(low, operand), high // operand)
            case Operation.DIVIDE:
                return Window(low * operand, high * operand)
            case Operation.ADD:
                return Window(max(1, low - operand), high - operand)
            case Operation.SUBTRACT_FROM:
                return Window(max(1, operand - high), operand - low)
            case Operation.DIVIDE_INTO:
                return Window(_divide_up(operand, high), operand // low)
            case Operation.SUBTRACT:
                return Window(low + operand, high + operand)


AS_ANYTHING = tuple(Operation)
AS_FACTOR = (Operation.MULTIPLY, Operation.DIVIDE, Operation.DIVIDE_INTO)
AS_TERM = (Operation.ADD, Operation.SUBTRACT_FROM, Operation.DIVIDE_INTO, Operation.SUBTRACT)


def _divide_up(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)
