"""An observer that times BASIC by line and by subroutine. Between lines it runs at full speed."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from zxbench.formats.image import SourceLine
from zxbench.formats.locations import EDITOR_ROM
from zxbench.machine.engine import Engine
from zxbench.machine.observers import Observer
from zxbench.machine.system import PPC, word
from zxbench.observe.profile.results import Line, Profile
from zxbench.observe.profile.stack import CallStack

_NEW_LINE = frozenset([0x1B90, 0x1BCA, EDITOR_ROM + 0x183E, EDITOR_ROM + 0x187B])
"""Just after each ROM's two stores to PPC: for a direct command, and for a program's line."""
_ERR_SP = 23613
_GO_SUB_SIZE = 3
"""Each GO SUB moves ERR_SP down by this much, and its RETURN moves it back."""
_COMMAND, _MAIN = 0xFFFE, -1


class BasicProfiler(Observer):
    addresses = _NEW_LINE

    def __init__(self, sources: Mapping[int, SourceLine], stack: CallStack) -> None:
        self._sources, self._stack = sources, stack
        self._total = self._level = 0
        self._line = _COMMAND
        self._counted_until: int | None = None
        self._is_interrupted = False
        """The start of this line was noted, and will be met again after an interrupt."""
        self._hits: Counter[int] = Counter()
        self._tstates: Counter[tuple[int, int]] = Counter()
        """The time spent in each subroutine and line."""

    def resume(self, engine: Engine) -> None:
        if engine.now != self._counted_until:
            self._stack.start(_MAIN, self._total)
            self._counted_until, self._is_interrupted = engine.now, False
            self._line, self._level = _COMMAND, word(engine.memory, _ERR_SP)

    def pause(self, engine: Engine) -> None:
        tstates, self._counted_until = engine.now - (self._counted_until or 0), engine.now
        self._total += tstates
        self._tstates[self._stack.running, self._line] += tstates

    def reached(self, engine: Engine, address: int) -> None:
        self.pause(engine)
        if not self._is_interrupted:
            self._enter(word(engine.memory, PPC), word(engine.memory, _ERR_SP))
        self._is_interrupted = True

    def before(self, engine: Engine, address: int) -> None:
        self._is_interrupted = False

    def fill(self, profile: Profile) -> None:
        self._stack.finish(self._total)
        own_by_line: defaultdict[int, Counter[SourceLine | None]] = defaultdict(Counter)
        by_line: Counter[int] = Counter()
        for (routine, line), tstates in (+self._tstates).items():
            own_by_line[routine][self._sources.get(line)] += tstates
            by_line[line] += tstates
        profile.tstates = self._total
        if not profile.routines:  # Those of any machine code that has run tell more.
            profile.routines = self._stack.routines(_name, self._source, own_by_line)
            profile.call_tree = self._stack.call_tree(_name)
        profile.lines = [
            Line(self._sources.get(line), self._text(line), tstates, self._hits[line])
            for line, tstates in by_line.most_common()
        ]

    def _enter(self, line: int, level: int) -> None:
        if level == self._level - _GO_SUB_SIZE:
            self._stack.call(self._line, line, level, self._total)
        elif level == self._level + _GO_SUB_SIZE:
            self._stack.unwind(level, self._total)
        elif level != self._level:  # RUN and CLEAR forget every GO SUB.
            self._stack.jump_out(self._total)
        self._line, self._level = line, level
        self._hits[line] += 1

    def _source(self, line: int) -> SourceLine | None:
        return self._sources.get(min(self._sources, default=0) if line == _MAIN else line)

    def _text(self, line: int) -> str:
        if line in self._sources:
            return self._sources[line].text.strip()
        return "the command that started it" if line == _COMMAND else f"line {line}"


def _name(routine: int) -> str:
    return "main" if routine == _MAIN else f"GO SUB {routine}"
