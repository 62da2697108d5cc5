import pytest

from zxbench import Program, assemble_text, profiling


@pytest.fixture(params=[False, True], ids=["plain", "contended"])
def contended(request):
    return request.param


@pytest.fixture
def adds_up():
    def check(profile, tstates):
        assert profile.tstates == tstates
        assert sum(routine.own for routine in profile.routines.values()) == tstates
        assert sum(line.tstates for line in profile.lines) == tstates
        assert max(routine.inclusive for routine in profile.routines.values()) == tstates
        for routine in profile.routines.values():
            assert 0 <= routine.own <= routine.inclusive
            # One is counted by the call stack and the other by address.
            assert routine.own == sum(routine.own_by_line.values()), routine.name

    return check


@pytest.fixture
def profiled(contended, adds_up):
    """Profiles a call of a snippet on each engine, and holds it to an unprofiled call."""

    def run(source, routine=None, **registers):
        program = Program(assemble_text(source), contended=contended)
        plain = program.call(routine, **registers)
        memory = bytes(program.spectrum.memory)
        program.reset()
        with profiling(program) as profile:
            assert program.call(routine, **registers) == plain
        assert bytes(program.spectrum.memory) == memory
        adds_up(profile, plain.tstates)
        return profile

    return run
