"""Picks the observers that suit a program, and profiles its runs."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager

from zxbench.errors import InputError
from zxbench.formats.image import BasicProgram, Build, Image, SourceLine
from zxbench.formats.tap import FileKind, tape_files
from zxbench.machine import Run, Spectrum
from zxbench.observe.profile.basic import BasicProfiler
from zxbench.observe.profile.layout import Layout
from zxbench.observe.profile.machine_code import CodeProfiler
from zxbench.observe.profile.results import Profile
from zxbench.observe.profile.stack import CallStack
from zxbench.observe.profile.tree import TreeCallStack
from zxbench.program import Program
from zxbench.program.launch import Launch
from zxbench.toolchains.basic import list_program


def profiling(program: Program, *, call_tree: bool = False) -> AbstractContextManager[Profile]:
    """Profile all that the program runs within the block. The result is filled in at its end."""
    built = program.built
    lines = built.lines if isinstance(built, BasicProgram) else None
    image = program.image if isinstance(built, Image) else None
    return _profiling(program.spectrum, image, lines, call_tree)


def profile_launch(
    program: Program, launch: Launch, name: str, *, call_tree: bool = False
) -> tuple[Profile, Run]:
    """Run it once. A tape with BASIC and code gives the one's lines, and the other's routines."""
    image = program.image
    is_call = program.is_called_by(launch)
    has_basic = not (is_call or image.snapshot or image.spans)
    lines = _basic_lines(program.built, name) if has_basic else None
    with _profiling(program.spectrum, image if image.size else None, lines, call_tree) as profile:
        run = program.start(launch)
    return profile, run


@contextmanager
def _profiling(
    spectrum: Spectrum, image: Image | None, lines: Mapping[int, SourceLine] | None, call_tree: bool
) -> Iterator[Profile]:
    stack = TreeCallStack if call_tree else CallStack
    profile = Profile(contended=spectrum.contended)
    code = CodeProfiler(Layout(image), stack()) if image else None
    basic = None if lines is None else BasicProfiler(lines, stack())
    with spectrum.observing(*filter(None, (code, basic))):
        yield profile
    if code:
        code.fill(profile, spectrum)
    if basic:
        basic.fill(profile)


def _basic_lines(built: Build, name: str) -> Mapping[int, SourceLine]:
    """A tape's lines are placed by their own numbers."""
    if isinstance(built, BasicProgram) and not built.tape:
        return built.lines
    programs = [one for one in tape_files(built.tape) if one.kind == FileKind.PROGRAM]
    if len(programs) != 1:
        return {}  # With several, a number does not tell the text.
    try:
        listing = list_program(programs[0].data).splitlines()
    except InputError:
        return {}
    numbered = {int(text.split()[0]): text for text in listing}
    return {number: SourceLine(name, number, text) for number, text in numbered.items()}
