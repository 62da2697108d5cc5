"""Which source lines were executed."""

from pathlib import Path

from zxbench.machine.engine import Engine
from zxbench.machine.observers import Observer
from zxbench.program import Program
from zxbench.program.places import instruction_starts
from zxbench.toolchains.pasmo import SNIPPET

Lines = dict[str, dict[int, bool]]
"""For each file, whether each line has run."""


class Coverage(Observer):
    """Watches the instructions of each span until one of them has run."""

    def __init__(self, program: Program) -> None:
        """It watches all that the program runs from now on."""
        image = program.image
        program.spectrum.observers += (self,)
        self._spans = [(one, instruction_starts(image, one)) for one in image.code_spans]
        self._starts_of_its_span = {start: starts for _, starts in self._spans for start in starts}
        self.addresses = frozenset(self._starts_of_its_span)

    def before(self, engine: Engine, address: int) -> None:
        self.addresses = self.addresses.difference(self._starts_of_its_span[address])

    def lines(self) -> Lines:
        """The lines that hold code, or a macro call that does. Snippets have no file to list."""
        named: Lines = {}
        for span, starts in self._spans:
            has_run = starts[0] not in self.addresses
            for line in (*span.expanded_from, span.line):
                if line.file != SNIPPET:
                    merge_lines(named, {line.file: {line.number: has_run}})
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
