"""Which source lines were executed."""

from pathlib import Path

from zxbench.image import Image
from zxbench.machine.engine import Engine
from zxbench.toolchains.pasmo import SNIPPET

Lines = dict[str, dict[int, bool]]
"""For each file, whether each line has run."""


class Coverage:
    """A probe with a breakpoint on each instruction that has not run yet."""

    def __init__(self, image: Image) -> None:
        self._spans = [span for span in image.spans if span.is_code]
        self._unseen = frozenset(span.address for span in self._spans)
        self._stops: frozenset[int] | None = None
        self._all_stops = self._unseen

    def run(self, engine: Engine, until: int, stops: frozenset[int]) -> bool:
        if stops is not self._stops:
            self._stops, self._all_stops = stops, stops | self._unseen
        while engine.run(until, self._all_stops):
            address = engine.pc
            if address in stops:
                return True
            if engine.now >= until:
                break
            if engine.step():
                self._unseen -= {address}
                self._all_stops = stops | self._unseen
        return False

    def lines(self) -> Lines:
        """The lines that hold code, or a macro call that does. Snippets have no file to list."""
        named: Lines = {}
        for span in self._spans:
            for line in (*span.expanded_from, span.line):
                if line.file != SNIPPET:
                    merge_lines(named, {line.file: {line.number: span.address not in self._unseen}})
        files: Lines = {}
        for file, lines in named.items():
            merge_lines(files, {str(Path(file).resolve()): lines})
        return files


def merge_lines(files: Lines, more: Lines) -> None:
    """Add `more` to `files`: a line has run if it did in either."""
    for file, lines in more.items():
        merged = files.setdefault(file, {})
        for number, ran in lines.items():
            merged[number] = ran or merged.get(number, False)


def lcov(files: Lines) -> str:
    """An lcov trace file. A line's count is 1 if it ran at all."""
    rows = []
    for file, lines in sorted(files.items()):
        rows += [f"SF:{file}", *(f"DA:{number},{ran:d}" for number, ran in sorted(lines.items()))]
        rows += [f"LF:{len(lines)}", f"LH:{sum(lines.values())}", "end_of_record"]
    return "".join(f"{row}\n" for row in rows)
