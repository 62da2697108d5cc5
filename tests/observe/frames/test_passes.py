"""The counts, against the instruction times in the Z80's data sheet."""

import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zxbench import InputError, Program, ProgramError, assemble_text, play_frames

FRAME = 69_888
HANDLER = 19 + 11 + 13 + 4 + 13 + 10 + 4 + 14
LD, CALL, JR = 10, 17, 12


def burn(times):
    """LD BC and the call."""
    return LD + CALL + 26 * times - 5 + 10


def lengths(frames):
    kinds = frames.tstates, frames.halted_tstates, frames.idle_tstates
    return list(map(sum, zip(*kinds, strict=True)))


def self_times(profile):
    return {name: routine.own for name, routine in profile.routines.items() if routine.own}


HALTING = "main: halt\n ld bc,{}\n call burn\n jr main"
POLLING = "main: call wait\n ld bc,{}\n call burn\n jr main"


@pytest.mark.parametrize("loop", ["main", None])
def test_a_loop_that_halts(load, loop):
    frames = play_frames(load(HALTING.format(100)), loop=loop, count=20)
    assert frames.tstates == [HANDLER + burn(100) + JR] * 20
    assert frames.idle_tstates == [0] * 20
    assert all(abs(length - FRAME) < 4 for length in lengths(frames)[1:])


@pytest.mark.parametrize("loop", ["main", "wait", None])
def test_a_handler_is_work_though_it_breaks_into_an_idle_routine(load, loop):
    frames = play_frames(load(POLLING.format(100)), loop=loop, idle="wait", count=20)
    assert frames.tstates == [CALL + HANDLER + burn(100) + JR] * 20
    assert frames.halted_tstates == [0] * 20


def test_polling_is_work_unless_it_is_named(load):
    frames = play_frames(load(POLLING.format(100)), loop="main", count=5)
    assert frames.tstates == lengths(frames)


def test_the_roms_handler_is_work():
    source = "org $8000\nmain: halt\n jr main"
    frames = play_frames(Program(assemble_text(source)), loop="main", count=9)
    assert frames.tstates == [895 + JR] * 9


def test_a_halt_in_an_idle_routine_counts_as_halted(load):
    program = load("main: call rest\n jr main\nrest: nop\n halt\n ret")
    frames = play_frames(program, loop="main", idle="rest", count=4)
    assert (frames.tstates, frames.idle_tstates) == ([CALL + HANDLER + JR] * 4, [4 + 10] * 4)


def test_what_an_idle_routine_calls_is_idle_but_not_when_called_from_work(load):
    program = load(
        "main: halt\n call rest\n ld bc,5\n call burn\n jr main\nrest: ld bc,9\n jp burn"
    )
    frames = play_frames(program, loop="main", idle="rest", count=3)
    assert frames.tstates == [HANDLER + CALL + burn(5) + JR] * 3
    assert frames.idle_tstates == [burn(9) - CALL + 10] * 3


@pytest.mark.parametrize(
    ("wait", "work"),
    [
        ("here: cp (hl)\n jr z,here", 0),
        ("here: cp (hl)\n jp nz,out_\n jr here\nout_:", 0),
        ("call far\n jr on\nfar: nop\nhere: cp (hl)\n jr z,here\n ret\non:", CALL + 4 + JR),
    ],
)
def test_of_code_that_is_run_into_only_the_loop_is_idle(load, wait, work):
    source = f"main: ld hl,ticks\n ld a,(hl)\n{wait}\n ld bc,50\n call burn\n jr main"
    frames = play_frames(load(source), loop="main", idle="here", count=6)
    assert frames.tstates == [LD + 7 + work + HANDLER + burn(50) + JR] * 6


def test_a_loop_label_in_the_handler_leaves_the_main_program_idle(load):
    frames = play_frames(load("main: jr main"), loop="handler", idle="main", count=6)
    assert frames.tstates == [HANDLER] * 6


def test_an_overrun_takes_in_every_interrupt_that_it_meets(load):
    frames = play_frames(load(HALTING.format(3000)), loop="main", count=4)
    assert frames.tstates == [2 * HANDLER + burn(3000) + JR] * 4
    assert (frames.overruns, bool(frames)) == (4, False)
    assert play_frames(load(HALTING.format(3000)), loop="main", count=4, per=2).overruns == 0


def test_work_that_just_fills_the_budget_is_no_overrun(load):
    work = HANDLER + burn(100) + JR
    for budget, overruns in ((work, 0), (work - 1, 3)):
        frames = play_frames(load(HALTING.format(100)), loop="main", count=3, per=budget / FRAME)
        assert (frames.budget_tstates, frames.overruns) == (budget, overruns)


def test_with_no_label_a_missed_interrupt_is_an_overrun(load):
    program = load("main: halt\n di\n ld bc,3000\n call burn\n ei\n jr main")
    assert play_frames(program, count=3).tstates == [HANDLER + 4 + burn(3000) + 4 + JR] * 3


def test_with_no_label_what_comes_before_the_first_wait_is_start_up(load):
    program = load("main: ld bc,20000\n call burn\nrest: halt\n jr rest")
    assert play_frames(program, count=3).tstates == [HANDLER + JR] * 3


def test_with_no_label_a_program_that_never_waits_fails(load):
    with pytest.raises(ProgramError, match="never waited for an interrupt"):
        play_frames(load("main: jr main"), count=1, per=2)


def test_a_halt_that_the_program_writes_for_itself_is_seen(load):
    program = load("main: ld hl,spot\n ld (hl),$76\nspot: nop\n ld (hl),0\n jr main")
    assert play_frames(program, loop="main", count=3).tstates == [3 * LD + HANDLER + JR] * 3


def test_the_profile_is_of_one_pass_and_has_no_waiting(load, game_source):
    frames = play_frames(load(game_source), loop="main", count=40)
    assert frames.overrunning == [3, 11, 19, 27, 35]
    usual = {"burn": burn(100) - LD - CALL, "handler": HANDLER, "main": 10 + 10 + 11 + 7 * 3 + 39}
    assert self_times(frames.profile(38)) == usual
    worst = frames.profile()
    assert worst.routines["explode"].calls == 1
    assert worst.routines["handler"].own == 2 * HANDLER
    assert sum(self_times(worst).values()) == worst.tstates == frames.max_tstates


@pytest.mark.parametrize("loop", ["main", None])
def test_an_idle_routine_has_no_time_in_the_profile(load, loop):
    frames = play_frames(load(POLLING.format(100)), loop=loop, idle="wait", count=9)
    own = {"burn": burn(100) - LD - CALL, "handler": HANDLER, "main": 2 * CALL + LD + JR}
    assert self_times(frames.profile(7)) == own


def test_a_replay_shows_the_screen_of_its_pass_and_leaves_the_machine_alone(load, game_source):
    program = load(game_source)
    frames = play_frames(program, loop="main", count=9)
    state = program.spectrum.save(), program.tstates
    assert frames.screen_png(0) == frames.screen_png(2) != frames.screen_png(3)
    assert (program.spectrum.save(), program.tstates) == state


def test_memory_grows_by_the_figures_alone(load):
    def peak(count):
        program = load(HALTING.format(1))
        tracemalloc.start()
        play_frames(program, loop="main", count=count)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(800) - peak(200) < 600 * 1000


def stepped(program, loop, idle, count):
    """The same figures from single steps: [work, halted, idle] for each pass."""
    spectrum, engine, passes = program.spectrum, program.spectrum.engine, []
    spectrum.begin_call(program.image.start, spectrum.entry_registers(program.image.start), None)
    while len(passes) <= count:
        pc, interrupts, was_halted = engine.pc, engine.interrupts, engine.halted
        tstates = spectrum.run(limit=1).tstates
        if engine.interrupts != interrupts:
            kind = 0
        elif was_halted:
            kind = 1
        else:
            passes += [[0, 0, 0]] * (pc == loop)
            kind = 1 if engine.memory[pc] == 0x76 else 2 if pc in idle else 0
        if passes:
            passes[-1][kind] += tstates
    return passes[:count]


PIECES = st.one_of(
    st.sampled_from([" halt", " call wait", " nop", " ld hl,($4000)", " di\n nop\n ei", " ei"]),
    st.integers(1, 1500).map(" ld bc,{}\n call burn".format),
)


@settings(max_examples=8)
@given(st.lists(PIECES, min_size=2, max_size=6))
def test_any_mix_of_work_and_waits_agrees_with_single_steps(with_im_2, pieces):
    image = assemble_text(with_im_2("main:\n" + "\n".join(pieces) + "\n jp main"))
    frames = play_frames(Program(image), loop="main", idle="wait", count=3)
    idle = range(image.address("wait"), image.address("main"))
    wanted = stepped(Program(image), image.address("main"), idle, 3)
    found = zip(frames.tstates, frames.halted_tstates, frames.idle_tstates, strict=True)
    assert list(map(list, found)) == wanted
    assert [frames.profile(index).tstates for index in range(3)] == frames.tstates


def test_the_interrupt_may_fall_on_any_instruction_around_a_wait(load):
    """Each pass is 26 T longer than the last, so the wait drifts across the end of the frame."""
    source = """
main:   halt
        ld hl,(times)
        inc hl
        ld (times),hl
        ld b,h
        ld c,l
        call burn
        rept PAD
        nop
        endm
        call rest
        jp main
rest:   nop
        ret
times:  dw 2672
"""
    for pad in range(1, 8):
        frames = play_frames(load(source, PAD=pad), loop="main", idle="rest", count=10)
        own = [16 + 6 + 16 + 8 + burn(2673 + n) - LD + 4 * pad + CALL + 10 for n in range(10)]
        assert {work - rest for work, rest in zip(frames.tstates, own, strict=True)} == {
            HANDLER,
            2 * HANDLER,
        }
        assert frames.idle_tstates == [4 + 10] * 10


def test_an_idle_routine_that_never_ran_is_pointed_out(load):
    frames = play_frames(load(HALTING.format(1)), loop="main", idle="wait", count=2)
    assert frames.warnings == ["the idle routine wait was never entered"]


def test_an_idle_routine_that_does_not_return_fails(load):
    program = load("main: call rest\nrest: halt\n pop hl\n jr main")
    with pytest.raises(ProgramError, match="the idle routine rest did not return to its caller"):
        play_frames(program, loop="main", idle="rest", count=2)


def test_an_idle_routine_ends_only_at_its_own_depth(load):
    """The routine calls the one that it will return to, and that time is still idle."""
    program = load(
        "main: halt\n call outer\n jr main\nouter: call rest\nback: ret\nrest: call back\n ret"
    )
    frames = play_frames(program, loop="main", idle="rest", count=2)
    assert frames.idle_tstates == [CALL + 10 + 10] * 2


def test_a_local_label_may_be_the_loop(load):
    source = "main: proc\n local again\nagain: halt\n jr again\n endp"
    for name in ("again", "main.again"):
        assert play_frames(load(source), loop=name, count=2).tstates == [HANDLER + JR] * 2


def test_too_few_passes_are_an_error():
    program = Program(assemble_text("org $8000\n ld b,3\nmain: halt\n djnz main\n ret"))
    with pytest.raises(ProgramError, match="pass 2 did not end: the program returned"):
        play_frames(program, loop="main", count=3)


def test_a_failed_assertion_names_the_worst_pass(load):
    assert repr(play_frames(load(HALTING.format(3000)), loop="main", count=2)) == (
        "<2 of 2 passes overrun; the worst is pass 0, with 78,220 T-states of work, "
        "and lasts 2 frames against a budget of 1>"
    )


def test_contention_is_required():
    with pytest.raises(InputError, match="drop contended=False"):
        play_frames(Program(assemble_text("org $8000\n ret"), contended=False))
