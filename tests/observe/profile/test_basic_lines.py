import pytest

from zxbench import Program, profiling, tokenise_text

LISTING = """\
10 FOR n=1 TO 30
20 GO SUB 100
30 NEXT n
40 STOP
100 LET a=SQR n: GO SUB 200
110 RETURN
200 RETURN
"""


@pytest.fixture
def profile_basic(adds_up):
    def run(listing, contended=False):
        program = Program(tokenise_text(listing), contended=contended)
        plain = program.enter("RUN").tstates
        program.reset()
        with profiling(program) as profile:
            program.enter("RUN")
        adds_up(profile, plain)
        return profile

    return run


def passes(profile):
    return {int(line.text.split()[0]): line.passes for line in profile.lines if line.source}


def test_lines_and_subroutines(profile_basic, contended):
    profile = profile_basic(LISTING, contended)
    assert profile.lines[0].source.number == 5
    # NEXT and RETURN come back into the lines of their FOR and GO SUB.
    assert passes(profile) == {10: 30, 20: 60, 30: 30, 40: 1, 100: 60, 110: 30, 200: 30}
    outer, inner = profile.routines["GO SUB 100"], profile.routines["GO SUB 200"]
    assert (outer.calls, inner.calls) == (30, 30)
    assert outer.inclusive == outer.own + inner.own


def test_an_interrupt_at_the_start_of_a_line_is_no_second_pass(profile_basic):
    # Enough passes that some interrupts fall on that very instruction.
    body = "".join(f"{line} REM\n" for line in range(2, 42))
    profile = profile_basic(f"1 FOR n=1 TO 1000\n{body}50 NEXT n")
    assert set(passes(profile).values()) == {1000}


def test_recursion(profile_basic):
    profile = profile_basic("1 LET n=40: GO SUB 2: STOP\n2 LET n=n-1: IF n THEN GO SUB 2\n3 RETURN")
    routine = profile.routines["GO SUB 2"]
    assert (routine.calls, routine.inclusive) == (40, routine.own)


@pytest.mark.parametrize("clear", ["CLEAR", "CLEAR 40000"])
def test_clear_ends_the_subroutines(profile_basic, clear):
    profile = profile_basic(f"1 GO SUB 2\n2 GO SUB 3\n3 {clear}\n4 PAUSE 5")
    assert profile.lines[0].text == "4 PAUSE 5"
    assert profile.lines[0].source in profile.routines["main"].own_by_line


def test_clear_ends_a_single_subroutine(profile_basic):
    profile = profile_basic("1 GO SUB 3\n3 CLEAR\n4 PAUSE 5")
    assert profile.lines[0].source in profile.routines["main"].own_by_line
