"""Checks an answer step by step."""

from compte.rules import OPERATORS, Answer, Game, Step, combine

__all__ = ["IllegalAnswerError", "referee"]


class IllegalAnswerError(ValueError):
    """An answer that breaks the rules."""


def referee(game: Game, answer: Answer) -> None:
    """Raise IllegalAnswerError, naming the step at fault, unless the answer is legal."""
    hand = list(game.tiles)
    for number, step in enumerate(answer.steps, 1):
        if fault := _play(hand, step):
            raise IllegalAnswerError(f"step {number}, {step}: {fault}")
    if answer.steps and answer.value != answer.steps[-1].result:
        raise IllegalAnswerError(
            f"the steps end at {answer.steps[-1].result}, not at {answer.value}"
        )
    if answer.value not in hand:
        raise IllegalAnswerError(f"{answer.value} is not a tile, and no step makes it")


def _play(hand: list[int], step: Step) -> str | None:
    """Make the step in `hand`, or say why it cannot be made."""
    if step.operator not in OPERATORS:
        return f"{step.operator!r} is not an operator"
    for operand in (step.a, step.b):
        if operand not in hand:
            return f"there is no {operand} left to use"
        hand.remove(operand)
    result = combine(step.a, step.operator, step.b)
    if result is None:
        return "the result is not a positive whole number"
    if result != step.result:
        return f"the result is {result}"
    hand.append(result)
    return None
