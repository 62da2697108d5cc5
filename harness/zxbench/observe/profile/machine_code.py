"""Turns the T-states of each address into those of source lines and routines."""

from collections import Counter, defaultdict

from zxbench.formats.image import SourceLine
from zxbench.formats.instructions import LONGEST_ENCODING
from zxbench.formats.locations import EDITOR_ROM, address_of, bank_of, format_location
from zxbench.machine import Spectrum
from zxbench.machine.engine import ROM_SIZE
from zxbench.machine.opcodes import INDEX_PREFIXES
from zxbench.machine.z80_engine import disassemble
from zxbench.observe.profile.results import Line, Profile
from zxbench.observe.profile.tracer import Tracer

_Text = tuple[SourceLine | None, str]
_ROM = None, "ROM"


class CodeProfiler(Tracer):
    def fill(self, profile: Profile, spectrum: Spectrum) -> None:
        self.stack.finish(self.total)
        spent = {at: int(self.tstates[at]) for at in self.tstates.nonzero()[0].tolist()}
        own_by_line: defaultdict[int, Counter[SourceLine | None]] = defaultdict(Counter)
        macro_calls: Counter[SourceLine] = Counter()
        for address, tstates in spent.items():
            if span := self._layout.span_at(address):
                own_by_line[self._layout.regions[address]][self._source(address)] += tstates
                macro_calls.update(dict.fromkeys(span.expanded_from, tstates))
        profile.tstates = self.total
        profile.routines = self.stack.routines(
            self._layout.name, self._source, own_by_line, bank_of
        )
        profile.call_tree = self.stack.call_tree(self._layout.name)
        profile.lines = self._lines(spent, spectrum)
        profile.macro_calls = dict(macro_calls.most_common())

    def _source(self, address: int) -> SourceLine | None:
        """In a macro, the line that calls it."""
        span = self._layout.span_near(address)
        return (*span.expanded_from, span.line)[0] if span else None

    def _lines(self, spent: dict[int, int], spectrum: Spectrum) -> list[Line]:
        rows: defaultdict[_Text, list[int]] = defaultdict(list)
        text: _Text
        for location in spent:
            if span := self._layout.span_at(location):
                text = span.line, " ".join(span.line.text.split())
            elif location < ROM_SIZE or location >= EDITOR_ROM:
                text = _ROM
            elif not _continues_a_prefix(location, spent, spectrum):
                code = spectrum.read(location, LONGEST_ENCODING)
                text = None, f"{format_location(location)} {disassemble(code)}"
            rows[text].append(location)
        lines = (
            Line(*text, sum(map(spent.__getitem__, at)), 0 if text is _ROM else self._hits(at))
            for text, at in rows.items()
        )
        return sorted(lines, key=lambda line: -line.tstates)

    def _hits(self, locations: list[int]) -> int:
        """Each expansion of a macro adds to them. A line of C has its busiest instruction's."""
        spans = {at: span for at in locations if (span := self._layout.span_at(at))}
        if not spans:
            return int(self.hits[locations[0]])
        if not any(map(self._layout.is_compound, spans.values())):
            firsts = (at for at, span in spans.items() if span.address == address_of(at))
            return sum(int(self.hits[at]) for at in firsts if not spans[at].is_continuation)
        busiest: Counter[tuple[SourceLine, ...]] = Counter()
        for at, span in spans.items():
            busiest[span.expanded_from] = max(busiest[span.expanded_from], int(self.hits[at]))
        return busiest.total()


def _continues_a_prefix(location: int, spent: dict[int, int], spectrum: Spectrum) -> bool:
    """An engine may take a prefix as a step of its own."""
    return location - 1 in spent and spectrum.read(location - 1, 1)[0] in INDEX_PREFIXES
