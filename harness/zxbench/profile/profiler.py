"""Picks the probes that suit a program, and profiles its runs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from zxbench.errors import InputError
from zxbench.formats.tap import FileKind, read_tape, tape_files
from zxbench.image import BasicProgram, Image, SourceLine
from zxbench.machine import Run, Spectrum
from zxbench.profile.basic import BasicProfiler
from zxbench.profile.machine_code import CodeProfiler
from zxbench.profile.results import Profile
from zxbench.program import Program
from zxbench.program.launch import Launch, LoadedFile
from zxbench.toolchains.basic import list_program


@contextmanager
def profiling(program: Program) -> Iterator[Profile]:
    """Profile all that the program runs within the block. The result is filled in at its end."""
    built = program.built
    lines = built.lines if isinstance(built, BasicProgram) else None
    probes = _Probes([built] if isinstance(built, Image) else [], lines)
    profile = Profile()
    with program.spectrum.probing(probes.outermost):
        yield profile
    probes.fill(profile, program.spectrum)


def profile_file(loaded: LoadedFile, launch: Launch) -> tuple[Profile, Run]:
    """Run a file once. A tape with BASIC and code gives the one's lines, the other's routines."""
    probes = _Probes(loaded.built.images, _basic_lines(loaded) if launch.call is None else None)
    profile = Profile()
    run = loaded.run(launch, probes.outermost)
    probes.fill(profile, loaded.spectrum)
    return profile, run


class _Probes:
    def __init__(self, images: Sequence[Image], lines: Mapping[int, SourceLine] | None) -> None:
        self._code = CodeProfiler(images) if images else None
        self._basic = None if lines is None else BasicProfiler(lines, self._code)
        self.outermost = self._basic or self._code

    def fill(self, profile: Profile, spectrum: Spectrum) -> None:
        profile.contended = spectrum.contended
        if self._code:
            self._code.fill(profile, spectrum.memory)
        routines = profile.routines
        if self._basic:
            self._basic.fill(profile)
        profile.routines = routines or profile.routines


def _basic_lines(loaded: LoadedFile) -> Mapping[int, SourceLine] | None:
    """A tape's lines are placed by their own numbers."""
    if loaded.path.suffix.lower() != ".tap":
        return loaded.built.program.lines if loaded.built.program else None
    programs = [f for f in tape_files(read_tape(loaded.path)) if f.kind == FileKind.PROGRAM]
    if len(programs) != 1:
        return {} if programs else None  # With several, a number does not tell the text.
    try:
        listing = list_program(programs[0].data).splitlines()
    except InputError:
        return {}
    numbered = {int(text.split()[0]): text for text in listing}
    return {number: SourceLine(str(loaded.path), number, text) for number, text in numbered.items()}
