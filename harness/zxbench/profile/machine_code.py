"""Turns the T-states of each address into those of source lines and routines."""

from collections import Counter, defaultdict

from zxbench.image import Image, SourceLine
from zxbench.machine.engine import ROM_SIZE
from zxbench.machine.z80_engine import disassemble
from zxbench.profile.layout import Layout
from zxbench.profile.opcodes import INDEX_PREFIXES
from zxbench.profile.results import Line, Profile
from zxbench.profile.tracer import Tracer

_LONGEST_INSTRUCTION = 4


class CodeProfiler(Tracer):
    def __init__(self, image: Image) -> None:
        self._layout = Layout(image)
        super().__init__(self._layout)

    def fill(self, profile: Profile, memory: memoryview) -> None:
        self.stack.finish(self.total)
        spent = {at: int(self.tstates[at]) for at in self.tstates.nonzero()[0].tolist()}
        own_by_line: defaultdict[int, Counter[SourceLine | None]] = defaultdict(Counter)
        macro_calls: Counter[SourceLine] = Counter()
        for address, tstates in spent.items():
            if span := self._layout.span_at(address):
                own_by_line[self._layout.regions[address]][self._source(address)] += tstates
                macro_calls.update(dict.fromkeys(span.expanded_from, tstates))
        profile.tstates = self.total
        profile.routines = self.stack.routines(self._layout.name, self._source, own_by_line)
        profile.lines = self._lines(spent, memory)
        profile.macro_calls = dict(macro_calls.most_common())

    def _source(self, address: int) -> SourceLine | None:
        """In a macro, the line that calls it."""
        span = self._layout.span_at(address)
        return (*span.expanded_from, span.line)[0] if span else None

    def _lines(self, spent: dict[int, int], memory: memoryview) -> list[Line]:
        tstates: Counter[tuple[SourceLine | None, str]] = Counter()
        passes = tstates.copy()
        key: tuple[SourceLine | None, str]
        for address in spent:
            span = self._layout.span_at(address)
            is_first_byte = span.address == address if span else address >= ROM_SIZE
            if span:
                key = span.line, " ".join(span.line.text.split())
            elif address < ROM_SIZE:
                key = None, "ROM"
            elif address - 1 in spent and memory[address - 1] in INDEX_PREFIXES:
                is_first_byte = False  # The rest of the instruction that `key` names.
            else:
                code = bytes(memory[address : address + _LONGEST_INSTRUCTION])
                key = None, f"{address:#06x} {disassemble(code)}"
            tstates[key] += spent[address]
            passes[key] += int(self.passes[address]) * is_first_byte
        return [Line(*key, total, passes[key]) for key, total in tstates.most_common()]
