"""Follows pasmo's own account of every pass, and notes what each line did.

pasmo prints a marker for each line that it assembles, then the labels, bytes and blocks that
came of it. So files, lines and addresses are its word, not a guess.
"""

import re
from dataclasses import dataclass, field

from zxbench.formats.image import Label
from zxbench.toolchains.pasmo.expression import OPERATORS, evaluate
from zxbench.toolchains.pasmo.messages import warnings_in
from zxbench.toolchains.pasmo.options import Options
from zxbench.toolchains.pasmo.process import LINE_MARKER, PASS_MARKER
from zxbench.toolchains.pasmo.scopes import Block, Scopes, Symbol
from zxbench.toolchains.pasmo.source import Listing
from zxbench.toolchains.pasmo.tokens import (
    Statement,
    Tokens,
    is_name,
    parse,
    split_operands,
    tokenise,
)

_LABEL = re.compile(r"^([0-9A-F]{4}):\t+(local )?label (\S+)$", re.MULTILINE)
_EQUATE = re.compile(r"^(\S+)[ \t]+(EQU|DEFL) (?:local )?([0-9A-F]{4})$", re.MULTILINE)
_BYTES = re.compile(r"^[0-9A-F]{4}:([0-9A-F]+)\t+(.+)$", re.MULTILINE)
_DATA = re.compile(r"DEF([BSW]) of (\d+) ")
_DIRECTIVE = re.compile(r"^(?:[0-9A-F]{4}:)?\t\t([A-Z]+) ?(.*)$", re.MULTILINE)
_MACRO = re.compile(r"^(Defining|Expanding|End of) MACRO (\S+)$", re.MULTILINE)


@dataclass(slots=True)
class Step:
    """One line being assembled. A line in a macro or a loop has a step for each time."""

    index: int
    calls: tuple[int, ...]
    statement: Statement
    address: int
    size: int = 0
    instruction: str = ""
    """As pasmo understood it, such as `LD A, 2C`."""
    label: Label | None = None
    values: dict[str, int] = field(default_factory=dict)
    """What `$` and the names in the operands stood for at the time."""
    symbols: list[Symbol] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def operators(self, operand: Tokens) -> frozenset[str]:
        """The operators that went into an operand's value, through equates too."""
        inherited = [symbol.operators for symbol in self.symbols if symbol.name in operand]
        return OPERATORS.intersection(map(str.upper, operand)).union(*inherited)


class Replay:
    def __init__(self, trace: str, listing: Listing, options: Options) -> None:
        self.steps: list[Step] = []
        self.passes: list[list[Step]] = []
        """Two, or three where 0.5.4 and later find a value still changing. `steps` is the last."""
        self.entry: int | None = None
        self._listing = listing
        self._scopes = Scopes(options.auto_local)
        self._parameters: dict[str, list[str]] = {}
        for name, value in options.defines.items():
            self._scopes.symbol(name).value = value
        for account in trace.split(f"{PASS_MARKER} ")[1:]:
            self.steps = []
            self.passes.append(self.steps)
            self._address = options.default_origin
            self._scopes.start_pass()
            for report in account.split(f"\n{LINE_MARKER}")[1:]:
                marker, _, events = report.partition("\n")
                self._follow(int(marker.split()[0]), events)

    def global_values(self) -> dict[str, int]:
        return {
            symbol.name: symbol.value
            for symbol in self._scopes.symbols.values()
            if symbol.is_global and symbol.value is not None
        }

    def _follow(self, index: int, events: str) -> None:
        self._count_round(index)
        statement = parse(self._scopes.expand(tokenise(self._listing.code[index])))
        step = Step(index, self._scopes.calls(), statement, self._address)
        step.warnings = warnings_in(events)
        self.steps.append(step)
        if "Enter autolocal level" in events:
            self._scopes.open_auto_local()
        if found := _LABEL.search(events):
            step.label = Label(found[3], int(found[1], 16), is_local=bool(found[2]))
            self._define(step.label.name, "label", step.label.address, frozenset())
        self._read_names(step)
        if found := _EQUATE.search(events):
            self._define(found[1], found[2], int(found[3], 16), step.operators(statement.rest))
        if found := _BYTES.search(events):
            _measure(step, found[1], found[2])
        for keyword, argument in _DIRECTIVE.findall(events):
            self._directive(step, keyword, argument)
        if statement.keyword == "IRPC" and not _MACRO.search(events):
            self._start_characters(step)  # pasmo does not announce it.
        for action, name in _MACRO.findall(events):
            self._macro(step, action, name)
        if statement.keyword == ".SHIFT" and (macro := self._scopes.innermost("MACRO")):
            del macro.arguments[:1]
        self._address += step.size

    def _define(self, name: str, kind: str, value: int, operators: frozenset[str]) -> None:
        symbol = self._scopes.symbol(name)
        symbol.kind, symbol.value, symbol.operators = kind, value, operators

    def _read_names(self, step: Step) -> None:
        step.values["$"] = step.address & 0xFFFF
        tokens = step.statement.rest
        for before, token in zip(("", *tokens), tokens, strict=False):
            if is_name(token) and before.upper() != "DEFINED":
                symbol = self._scopes.symbol(token)
                if symbol.value is not None:
                    step.values[token] = symbol.value
                    step.symbols.append(symbol)

    def _directive(self, step: Step, keyword: str, argument: str) -> None:
        scopes = self._scopes
        match keyword:
            case "ORG":
                self._address = int(argument, 16)
            case "END" if argument:
                self.entry = int(argument, 16)
            case "INCBIN":
                step.size = len(self._listing.binaries[argument])
            case "LOCAL" if scopes.blocks:
                scopes.blocks[-1].local_names.update(filter(is_name, step.statement.rest))
            case "PROC":
                scopes.open("PROC", step.index)
            case "ENDP":
                scopes.close(scopes.innermost("PROC"))
            case "REPT" if argument != "0":
                self._start_counter(scopes.open("REPT", step.index), step)
            case "IRP":
                loop = scopes.open("IRP", step.index)
                loop.parameters = list(step.statement.rest[:1])
                loop.arguments = split_operands(step.statement.rest)[1:]
            case "ENDM" | "EXITM":
                block = scopes.innermost("MACRO", "REPT", "IRP")
                if block and block.kind != "MACRO":
                    scopes.close(block)

    def _macro(self, step: Step, action: str, name: str) -> None:
        label, _, rest = step.statement
        if action == "Defining":
            names = list(filter(is_name, rest))
            self._parameters[name] = names if label else names[1:]
        elif action == "Expanding":
            macro = self._scopes.open("MACRO", step.index)
            macro.parameters = self._parameters[name]
            macro.arguments = split_operands(rest[1:] if step.label else rest)
        else:
            self._scopes.close(self._scopes.innermost("MACRO"))

    def _start_characters(self, step: Step) -> None:
        loop = self._scopes.open("IRP", step.index)
        loop.parameters = list(step.statement.rest[:1])
        loop.arguments = [(character,) for character in step.statement.rest[-1].strip("'\"")]

    def _start_counter(self, loop: Block, step: Step) -> None:
        operands = split_operands(step.statement.rest)
        if len(operands) < 2:
            return
        name = "".join(operands[1])
        loop.local_names.add(name)
        loop.counter = self._scopes.symbol(name)
        loop.counter.kind = "DEFL"
        loop.counter.value = evaluate(operands[2], step.values) if operands[2:] else 0
        loop.stride = evaluate(operands[3], step.values) if operands[3:] else 1

    def _count_round(self, index: int) -> None:
        loop = self._scopes.innermost("MACRO", "REPT", "IRP")
        if loop is None:
            return
        if loop.first_line is None:
            loop.first_line = index
        elif loop.first_line == index:
            del loop.arguments[:1]
            if (counter := loop.counter) and counter.value is not None:
                counter.value = None if loop.stride is None else counter.value + loop.stride


def _measure(step: Step, first_bytes: str, description: str) -> None:
    if data := _DATA.match(description):
        step.size = int(data[2]) * (2 if data[1] == "W" else 1)
    else:
        step.size = len(first_bytes) // 2
        step.instruction = re.sub(r"^(\w+)\(", r"\1 (", description)  # 0.5.5 writes `OUT(FE), A`.
