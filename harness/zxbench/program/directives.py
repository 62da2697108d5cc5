"""Reads a program's ASSERTION and WPMEM comments, as DeZog's manual defines them."""

from functools import cache

from zxbench.errors import InputError
from zxbench.formats.image import Directive, Image
from zxbench.formats.instructions import LONGEST_ENCODING
from zxbench.formats.locations import MEMORY_SIZE, address_of
from zxbench.machine import Registers
from zxbench.machine.labels import code_location
from zxbench.machine.opcodes import never_runs_on
from zxbench.program.assertions import Assertion
from zxbench.program.expressions import Expression
from zxbench.program.places import instruction_before, is_instruction
from zxbench.program.watchpoints import Watchpoint


def read_directives(image: Image) -> tuple[list[Assertion], list[Watchpoint]]:
    """A comment that cannot be read is an InputError that names its line."""
    reader, assertions, watchpoints = _Reader(image), [], []
    for directive in image.directives:
        text, name = directive.text, f"{directive.text} at {_place(directive)}"
        try:
            if text.startswith("WPMEM"):
                addresses, access = reader.watched(text.removeprefix("WPMEM"), directive.location)
                watchpoints.append(Watchpoint(addresses, access, f"watched by {name}"))
            else:
                condition = reader.expression(text.removeprefix("ASSERTION") or "false")
                assertions.append(Assertion(directive.location, condition, name))
        except InputError as error:
            raise InputError(
                f"{_place(directive)}: cannot read `{text:.200}`: {error} "
                "(if this comment is prose, write its keyword in lower case)"
            ) from None
    for location, condition, name in assertions:
        # One that is constant, as a bare ASSERTION is, marks a place that must not be reached.
        if not condition.is_constant and _is_past_the_code(image, location):
            raise InputError(
                f"{name} would never be checked, since no instruction follows it; "
                "put it before the return or the jump"
            )
    return assertions, watchpoints


def _is_past_the_code(image: Image, location: int) -> bool:
    """Whether a return or a jump ends there, and what follows is data or nothing."""
    if is_instruction(image, location) or not is_instruction(image, location - 1):
        return False
    return never_runs_on(image.bytes_at(instruction_before(image, location), LONGEST_ENCODING))


def _place(directive: Directive) -> str:
    calls = ", from ".join(map(str, reversed(directive.expanded_from)))
    return f"{directive.line} (in the macro called at {calls})" if calls else str(directive.line)


class _Reader:
    def __init__(self, image: Image) -> None:
        self._image = image
        # Each expansion of a macro has the same text.
        self.expression = cache(lambda text: Expression(text, self._label_value))

    def watched(self, arguments: str, here: int) -> tuple[range, str]:
        """The locations and the access of `address, length, access`, each of which is optional."""
        address, length, access, *more = [*map(str.strip, arguments.split(",")), "", ""]
        if any(more):
            raise InputError("it takes an address, a length and an access, and no condition")
        if (access := access.lower() or "rw") not in ("r", "w", "rw"):
            raise InputError("the access must be r, w or rw")
        start = self._number(address) if address else address_of(here)
        size = self._number(length or "1")
        if not 0 <= start <= start + size <= MEMORY_SIZE:
            raise InputError(f"{size:,} byte(s) at {start:#06x} do not lie within the 64 KB")
        start = start if address else here
        return range(start, start + size), access

    def _number(self, text: str) -> int:
        expression = self.expression(text)
        if not expression.is_constant:
            raise InputError(f"{text} is not a constant")
        try:
            return int(expression.value(Registers(), memoryview(b"")))
        except ArithmeticError as error:
            raise InputError(f"{text}: {error}") from None

    def _label_value(self, name: str) -> int:
        image = self._image
        if name in image.symbols or not image.symbols:
            return image.address(name)
        return address_of(code_location(image, name))
