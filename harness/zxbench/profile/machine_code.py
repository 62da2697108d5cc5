"""Turns the T-states of each address into those of source lines and routines."""

from collections import Counter, defaultdict

from zxbench.image import Image, SourceLine, Span
from zxbench.image.locations import EDITOR_ROM, address_of, bank_of, spelt
from zxbench.machine import Spectrum
from zxbench.machine.engine import ROM_SIZE
from zxbench.machine.z80_engine import LONGEST_ENCODING, disassemble
from zxbench.profile.layout import Layout
from zxbench.profile.opcodes import INDEX_PREFIXES
from zxbench.profile.results import Line, Profile
from zxbench.profile.tracer import Tracer
from zxbench.program.places import instruction_starts

_Row = tuple[SourceLine | None, str]


class CodeProfiler(Tracer):
    def __init__(self, image: Image) -> None:
        super().__init__(Layout(image))
        self._image = image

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
        profile.lines = self._lines(spent, spectrum)
        profile.macro_calls = dict(macro_calls.most_common())

    def _source(self, address: int) -> SourceLine | None:
        """In a macro, the line that calls it."""
        span = self._layout.span_near(address)
        return (*span.expanded_from, span.line)[0] if span else None

    def _lines(self, spent: dict[int, int], spectrum: Spectrum) -> list[Line]:
        tstates: Counter[_Row] = Counter()
        passes = tstates.copy()
        entries: defaultdict[_Row, dict[tuple[Span, int | None], int]] = defaultdict(dict)
        key: _Row
        for location in spent:
            count = int(self.passes[location])
            if span := self._layout.span_at(location):
                key = span.line, " ".join(span.line.text.split())
                # Addresses come in order, so this is the first of the span's that was run.
                if span.address == address_of(location) or self._is_compound(span):
                    entries[key].setdefault((span, bank_of(location)), count)
            elif location < ROM_SIZE or location >= EDITOR_ROM:
                key = None, "ROM"
            elif not _continues_a_prefix(location, spent, spectrum):
                code = spectrum.read(location, LONGEST_ENCODING)
                key = None, f"{spelt(location)} {disassemble(code)}"
                passes[key] += count
            tstates[key] += spent[location]
        for key, counts in entries.items():
            passes[key] = self._line_passes(counts)
        return [Line(*key, total, passes[key]) for key, total in tstates.most_common()]

    def _line_passes(self, counts: dict[tuple[Span, int | None], int]) -> int:
        """Each expansion of a macro adds to them. A line of C has those of its busiest part."""
        if not any(self._is_compound(span) for span, _ in counts):
            return sum(counts.values())
        busiest: Counter[tuple[SourceLine, ...]] = Counter()
        for (span, _), count in counts.items():
            busiest[span.expanded_from] = max(busiest[span.expanded_from], count)
        return busiest.total()

    def _is_compound(self, span: Span) -> bool:
        return len(instruction_starts(self._image, span)) > 1


def _continues_a_prefix(location: int, spent: dict[int, int], spectrum: Spectrum) -> bool:
    """An engine may take a prefix as a step of its own."""
    return location - 1 in spent and spectrum.read(location - 1, 1)[0] in INDEX_PREFIXES
