"""Checks each ASSERTION just before the instruction at its address."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from zxbench.machine.engine import Engine, GuardError
from zxbench.machine.observers import Observer
from zxbench.program.expressions import Expression


class FailedAssertionError(GuardError):
    """Its text names the place, which is the next instruction and not the last."""


class Assertion(NamedTuple):
    location: int
    condition: Expression
    name: str
    """The comment's text and its line."""


class AssertionGuard(Observer):
    is_conditional = True

    def __init__(self, assertions: Iterable[Assertion]) -> None:
        self._assertions: dict[int, list[Assertion]] = {}
        for assertion in assertions:
            self._assertions.setdefault(assertion.location, []).append(assertion)
        self.addresses = frozenset(self._assertions)

    def may_pass(self, engine: Engine, address: int) -> bool:
        registers = engine.registers()
        try:
            for _, condition, _ in self._assertions[address]:
                # A scout may have other values in the two undocumented flags.
                if condition.reads_flags or not condition.value(registers, engine.memory):
                    return False
        except ArithmeticError:
            return False
        return True

    def before(self, engine: Engine, address: int) -> None:
        registers = engine.registers()
        for _, condition, name in self._assertions[address]:
            try:
                if condition.value(registers, engine.memory):
                    continue
                verdict = "is false"
            except ArithmeticError as error:
                verdict = f"has no value ({error})"
            values = ", ".join(_values(condition, engine))
            raise FailedAssertionError(f"{name} {verdict}" + (f": {values}" if values else ""))


def _values(condition: Expression, engine: Engine) -> Iterator[str]:
    for text, term in condition.operands.items():
        with suppress(ArithmeticError):
            value = int(term(engine.registers(), engine.memory))
            yield f"{text} = {value}" + (f" (${value:02X})" if value > 9 else "")
