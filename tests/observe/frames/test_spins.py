"""A loop that keeps calling a short idle routine is timed in bulk, with the same result."""

import pytest

from zxbench import play_frames
from zxbench.observe.frames import waits

WAITING = """
main:   ld sp,{stack}
        ld bc,100
        call burn
        ld a,(ticks)
        ld c,a
again:  {also}
        call ticked
        jr z,again
        {then}
        jr main
ticked: ld a,($5000)
        ld a,(ticks)
        cp c
        ret
other:  ret
"""
LOOPS = {
    "plain": ("", ""),
    "two callers": ("call ticked", ""),
    "two idle routines": ("call other", ""),
    "a path that varies": ("inc e\n call z,other\n bit 6,e\n jr z,$+3\n nop", ""),
    "it ends within a frame": ("dec b\n jr z,$+7", "ld bc,500\n call burn\n halt"),
    "it pages": ("push bc\n ld bc,$7FFD\n inc e\n ld a,e\n and 17\n out (c),a\n pop bc", ""),
}


@pytest.mark.parametrize("name", LOOPS)
def test_the_counts_are_those_of_stopping_at_every_call(load, monkeypatch, name):
    machine, loop = ("128k", None) if name == "it pages" else ("48k", "main")
    also, then = LOOPS[name]
    source = WAITING.format(stack="$7000", also=also, then=then)

    def play():
        frames = play_frames(load(source, machine), loop=loop, idle=["ticked", "other"], count=2)
        return frames.tstates, frames.idle_tstates, frames.halted_tstates

    in_bulk = play()
    monkeypatch.setattr(waits, "_POLLS_OF_A_SPIN", 10**9)
    assert in_bulk == play()


def test_the_run_stops_for_few_of_the_calls_and_the_profile_agrees(load, monkeypatch):
    visits, idle_visit = [], waits.idle_visit
    monkeypatch.setattr(waits, "idle_visit", lambda *given: visits.append(1) or idle_visit(*given))
    source = WAITING.format(stack="$9F00", also="", then="")
    frames = play_frames(load(source), loop="main", idle="ticked", count=8)
    assert len(visits) < 8 * 10
    assert any("entered over 50 times a frame" in warning for warning in frames.warnings)
    cheapest = frames.tstates.index(min(frames.tstates))
    assert frames.profile(cheapest).tstates == frames.tstates[cheapest]
