"""Reads a program's ASSERTION and WPMEM comments, as DeZog's manual defines them."""

from collections import defaultdict
from functools import cache, cached_property

from zxbench.errors import InputError
from zxbench.formats.image import Directive, Image
from zxbench.formats.locations import MEMORY_SIZE, address_of
from zxbench.machine import Registers
from zxbench.program.assertions import Assertion
from zxbench.program.expressions import Expression
from zxbench.program.watchpoints import Watchpoint


def read_directives(image: Image) -> tuple[list[Assertion], list[Watchpoint]]:
    """A comment that cannot be read is an InputError that names its line."""
    reader, assertions, watchpoints = _Reader(image), [], []
    for directive in image.directives:
        text = directive.text.partition(";")[0].strip()
        name = f"{text} at {_place(directive)}"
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
    return assertions, watchpoints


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
        if name in self._image.symbols or name not in self._local_labels:
            return self._image.address(name)
        address, *others = self._local_labels[name]
        if others:
            raise InputError(f"several local labels are named {name}")
        return address

    @cached_property
    def _local_labels(self) -> dict[str, set[int]]:
        addresses = defaultdict(set)
        for label in self._image.labels:
            addresses[label.name].add(label.address)
        return addresses
