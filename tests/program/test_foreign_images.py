"""Images as other toolchains give them: symbols alone, lines of C, and several segments."""

from dataclasses import replace

import pytest

from zxbench import Image, Program, ProgramError, assemble_text, profiling
from zxbench.formats.image import Segment, SourceLine, Span
from zxbench.observe.coverage import Coverage

SOURCE = """org 32768
main:   push ix
L1:     ld b,3
L2:     call work
L3:     djnz L2
        call hidden
L4:     pop ix
        ret
work:   jr inside
L5:     nop
inside: inc a
        ret
hidden: ret
never:  nop
        ret
lost:   ld hl,$9000
        push hl
        ret
last:   nop
finish:
"""
NAMED = ("main", "work", "never", "lost", "last")


@pytest.fixture(scope="module")
def built():
    return assemble_text(SOURCE)


@pytest.fixture
def bare(built):
    symbols = {name: built.symbols[name] for name in NAMED}
    return Image(built.origin, built.code, symbols={**symbols, "CONSTANT": 5})


@pytest.fixture
def compiled(built, bare):
    """A loop's line lies on both sides of its body, and no line covers a function's first bytes."""
    parts = [("L1", "L2", 1), ("L2", "L3", 2), ("L3", "L4", 1), ("L5", "hidden", 3)]
    parts += [("never", "lost", 4), ("lost", "last", 5)]
    at = built.symbols
    spans = (
        Span(at[start], at[end] - at[start], True, SourceLine("f.c", number, f"line({number});"))
        for start, end, number in parts
    )
    return replace(bare, spans=tuple(spans))


@pytest.mark.parametrize("machine", ["48k", "128k"])
@pytest.mark.parametrize("kind", ["bare", "compiled"])
def test_symbols_name_the_routines(request, built, kind, machine):
    program = Program(request.getfixturevalue(kind), machine=machine)
    with profiling(program) as profile:
        program.call("main")
    assert {name: (one.calls, one.jumps, one.own) for name, one in profile.routines.items()} == {
        "main": (1, 0, 148),
        "work": (3, 0, 78),
        f"{built.symbols['hidden']:#06x}": (1, 0, 10),
    }
    assert sum(line.tstates for line in profile.lines) == program.tstates == 236
    assert all(sum(one.own_by_line.values()) == one.own for one in profile.routines.values())


def test_a_line_of_c_is_counted_and_covered_wherever_it_is_entered(compiled):
    program = Program(compiled)
    coverage = Coverage(program)
    with profiling(program) as profile:
        program.call("main")
    lines = {one.source.number: (one.passes, one.tstates) for one in profile.lines if one.source}
    assert lines == {1: (3, 58), 2: (3, 51), 3: (3, 42)}
    assert [*coverage.lines().values()] == [{1: True, 2: True, 3: True, 4: False, 5: False}]


@pytest.mark.parametrize(
    ("kind", "routine", "cause"),
    [
        ("bare", "lost", "so RET went to 0x9000 at lost+4\n"),
        ("bare", "last", "off the end of the code with no RET at last\n"),
        ("compiled", "lost", "so RET went to 0x9000 at lost+4 (f.c:5)\n"),
        ("compiled", "lost", "  push hl                           f.c:5  line(5);\n"),
    ],
)
def test_errors_name_the_routine_and_the_line(request, kind, routine, cause):
    with pytest.raises(ProgramError) as raised:
        Program(request.getfixturevalue(kind), limit=50_000).call(routine)
    assert cause in str(raised.value)


def test_code_may_lie_in_several_segments():
    far = Segment(0xFE80, b"\xc9" + bytes(100))
    near_stack = Segment(0xFF00, b"\x00" * 127)
    image = Image(
        0x8000,
        b"\xcd\x80\xfe\xc9",
        further_segments=(near_stack, far),
        symbols={"main": 0x8000, "falls": 0xFF00, "far": 0xFE80},
    )
    program = Program(image, limit=50_000)
    with profiling(program) as profile:
        program.call("main")
    assert {name: one.own for name, one in profile.routines.items()} == {"main": 27, "far": 10}
    assert program.read("falls", 127) == near_stack.data
    with pytest.raises(ProgramError, match=r"off the end of the code with no RET at falls\+126"):
        program.call("falls")
