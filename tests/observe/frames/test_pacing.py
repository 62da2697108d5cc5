"""How long the passes last for the player."""

import pytest

from zxbench import play_frames

FRAME = 69_888
ALTERNATING = """
main:   ld hl,turn
        inc (hl)
        bit 0,(hl)
        ld bc,2000
        call {logic},burn
        halt
        bit 0,(hl)
        ld bc,2000
        call nz,burn
        jr main
turn:   db 0
"""
ONE_BURST = """
main:   {before}
        ld hl,turn
        inc (hl)
        ld a,(hl)
        ld bc,3000
        cp {turn}
        call z,burn
        {after}
        jr main
turn:   db 0
"""
DRAW = "ld bc,100\n call burn"


def test_work_on_both_sides_of_a_wait_adds_up_across_passes(load):
    frames = play_frames(load(ALTERNATING.format(logic="z")), loop="main", count=20)
    assert frames.max_tstates < FRAME
    assert (frames.frames, frames.dropped_frames) == ([1, 2] * 10, 10)
    assert frames.fps == pytest.approx(3.5e6 / FRAME / 1.5)
    assert frames.profile().routines["burn"].calls == 2
    assert len(frames.trouble_spots) == 1


def test_a_pass_with_a_wait_in_the_middle_may_have_more_than_a_frame_of_work(load):
    frames = play_frames(load(ALTERNATING.format(logic="nz")), loop="main", count=20)
    assert frames.max_tstates > FRAME
    assert (frames.frames, bool(frames)) == ([1] * 20, True)


@pytest.mark.parametrize("burst", [0, 3, 7])
@pytest.mark.parametrize(
    ("before", "after"),
    [("halt", ""), ("", "halt"), ("call wait", ""), ("", "call wait"), ("", f"halt\n {DRAW}")],
)
def test_an_overrun_belongs_to_the_pass_that_did_the_work(load, before, after, burst):
    source = ONE_BURST.format(before=before, after=after, turn=burst + 1)
    idle = ["wait"] * ("wait" in source)
    frames = play_frames(load(source), loop="main", idle=idle, count=8)
    assert frames.frames == [2 if index == burst else 1 for index in range(8)]
    assert (frames.worst, frames.profile().routines["burn"].own > 78_000) == (burst, True)


def test_skipped_passes_are_not_counted(load):
    source = ONE_BURST.format(before="halt", after="", turn=2)
    assert play_frames(load(source), loop="main", count=4, skip=1).overrunning == [0]
    assert play_frames(load(source), loop="main", count=4, skip=2).frames == [1] * 4


@pytest.mark.parametrize(
    ("waits", "per"), [("halt", 1), ("halt", 2), ("halt\n halt\n halt", 3), ("call wait", 1)]
)
def test_the_headroom_is_what_can_really_be_added(load, waits, per):
    def play(times):
        program = load(f"main: ld bc,{times}\n call burn\n {waits}\n jr main")
        return play_frames(
            program, loop="main", idle=["wait"] * ("wait" in waits), per=per, count=5
        )

    more = play(100).headroom_tstates // 26
    assert (play(100 + more).overruns, play(100 + more + 3).overruns > 0) == (0, True)


def test_a_pass_that_never_waits_has_its_exact_length(load):
    frames = play_frames(load("main: di\n ld bc,2700\n call burn\n jr main"), loop="main", count=3)
    assert frames.frames == [(4 + 10 + 17 + 26 * 2700 + 5 + 12) / FRAME] * 3
    assert frames.overruns == 3


def test_a_wait_that_is_over_at_once_does_not_round_a_slow_pass_down(load):
    source = "main: ld bc,3300\n call burn\n call late\n jr main\nlate: ret"
    frames = play_frames(load(source), loop="main", idle="late", count=5)
    assert frames.overruns == 5
    assert frames.frames[2] == pytest.approx(1.23, abs=0.01)


@pytest.mark.parametrize("wait", ["halt", "call wait"])
def test_with_no_label_work_that_runs_past_an_interrupt_is_one_stretch(load, wait):
    def play(per):
        program = load(f"main: {wait}\n ld bc,4000\n call burn\n jr main")
        return play_frames(program, idle=["wait"] * ("wait" in wait), per=per, count=10)

    assert (play(1).overruns, play(2).overruns, round(play(2).fps)) == (10, 0, 25)


def test_a_pass_that_just_fills_its_frames_is_no_overrun(load):
    source = "main: halt\n halt\n jr main"
    assert [
        play_frames(load(source), loop="main", per=per, count=3).overruns for per in (2, 1.99)
    ] == [0, 3]
