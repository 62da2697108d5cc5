"""What each name means at a point of the assembly: macro arguments, locals and globals."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from zxbench.toolchains.pasmo.tokens import Tokens

BlockKind = Literal["MACRO", "REPT", "IRP", "PROC"]
_GLOBAL = 0


@dataclass
class Symbol:
    name: str
    is_global: bool
    value: int | None = None
    kind: str = "EQU"
    """`label`, `EQU` or `DEFL`."""
    operators: frozenset[str] = frozenset("-")
    """Those that made the value. An option or a loop counter may be negative."""


@dataclass
class Block:
    kind: BlockKind
    opened_at: int
    serial: int
    local_names: set[str] = field(default_factory=set)
    parameters: list[str] = field(default_factory=list)
    arguments: list[Tokens] = field(default_factory=list)
    first_line: int | None = None
    """Where each round of a loop starts."""
    counter: Symbol | None = None
    stride: int | None = None


class Scopes:
    def __init__(self, auto_local: bool) -> None:
        self.symbols: dict[tuple[int, str], Symbol] = {}
        self.blocks: list[Block] = []
        self._auto_local = auto_local
        self._serial = self._auto_serial = _GLOBAL

    def start_pass(self) -> None:
        """Symbols keep their values, as in pasmo: that is how forward references work."""
        self.blocks = []
        self._serial = self._auto_serial = _GLOBAL

    def open(self, kind: BlockKind, line: int) -> Block:
        self._serial += 1
        self.blocks.append(Block(kind, line, self._serial))
        return self.blocks[-1]

    def open_auto_local(self) -> None:
        self._serial += 1
        self._auto_serial = self._serial

    def close(self, block: Block | None) -> None:
        while block is not None and self.blocks.pop() is not block:
            pass

    def innermost(self, *kinds: BlockKind) -> Block | None:
        return next((block for block in reversed(self.blocks) if block.kind in kinds), None)

    def calls(self) -> tuple[int, ...]:
        return tuple(block.opened_at for block in self.blocks if block.kind == "MACRO")

    def symbol(self, name: str) -> Symbol:
        outermost = self._auto_serial if self._auto_local and name[0] == "_" else _GLOBAL
        owners = (block.serial for block in reversed(self.blocks) if name in block.local_names)
        key = (next(owners, outermost), name)
        if key not in self.symbols:
            self.symbols[key] = Symbol(name, is_global=key[0] == _GLOBAL)
        return self.symbols[key]

    def expand(self, tokens: Tokens) -> Tokens:
        """The line with arguments in place of parameters, and `##` applied."""
        arguments = dict(self._arguments())
        expanded: list[str] = []
        for token in tokens:
            for part in arguments.get(token, (token,)):
                if len(expanded) > 1 and expanded[-1] == "##":
                    expanded[-2:] = [expanded[-2] + part]
                else:
                    expanded.append(part)
        return tuple(expanded)

    def _arguments(self) -> Iterator[tuple[str, Tokens]]:
        for block in reversed(self.blocks):
            for position, name in enumerate(block.parameters):
                yield name, block.arguments[position] if position < len(block.arguments) else ()
            if block.kind == "MACRO":
                return
