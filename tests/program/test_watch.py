import pytest

from zxbench import InputError, ProgramError
from zxbench.machine.observers import HitCounter

COUNT_DOWN = """
again:  dec hl
        ld (latest),hl
seen:   ld a,h
        or l
        jr nz,again
        ret
latest: dw 0
"""
PASSES = 1700
"""Enough for an interrupt."""


@pytest.mark.parametrize(("contended", "delay"), [(True, 0), *((False, n) for n in range(11))])
def test_each_pass_is_seen_once_and_costs_nothing(zx, contended, delay):
    program = zx.snippet(" nop\n" * delay + COUNT_DOWN, contended=contended)
    seen = []
    watched = program.call(hl=PASSES, watch=("seen", seen.append))
    assert [registers.hl for registers in seen] == list(reversed(range(PASSES)))
    program.reset()
    assert watched.tstates == program.call(hl=PASSES).tstates


def test_the_first_instruction_can_be_watched_and_memory_read(zx):
    program, seen = zx.snippet(COUNT_DOWN), []
    program.call(hl=3, watch=("again", lambda _: seen.append(program.peek("latest"))))
    assert seen == [0, 2, 1]


def test_a_watched_place_is_still_counted(zx):
    program, seen = zx.snippet(COUNT_DOWN), []
    counter = HitCounter([program.address("seen")])
    with program.spectrum.observing(counter):
        program.call(hl=PASSES, watch=("seen", seen.append))
    assert counter.hits.total() == len(seen) == PASSES


def test_the_limit_covers_the_whole_call(zx):
    seen = []
    with pytest.raises(ProgramError, match="1,200"):
        zx.snippet("spin: jr spin").call(limit=1200, watch=("spin", seen.append))
    assert len(seen) == 100


def test_an_unknown_label_is_refused(zx):
    with pytest.raises(InputError, match="did you mean 'seen'"):
        zx.snippet(COUNT_DOWN).call(watch=("sen", print))
