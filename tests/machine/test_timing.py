"""Counts are checked against the Z80's documented instruction times, on both engines."""

import pytest

from zxbench import Ending, InputError, Spectrum, assemble_text
from zxbench.machine.observers import HitCounter
from zxbench.machine.system import FRAMES, word
from zxbench.machine.timing import STOCK_FRAME

INTERRUPT = 895


@pytest.fixture(params=[False, True], ids=["z80", "contended"])
def machine(request):
    return Spectrum(contended=request.param)


def call(spectrum, source, **keywords):
    image = assemble_text(source)
    spectrum.load(image)
    if "stop_at" in keywords:
        keywords["stop_at"] = image.address(keywords["stop_at"])
    return spectrum.call(image.origin, **keywords)


def counted_loop(turns, body="nop"):
    return f"""
        ld bc,{turns}
  turn: {body}
        dec bc
        ld a,b
        or c
        jp nz,turn
        ret
    """


def test_a_count_runs_from_the_first_instruction_through_ret(machine):
    run = call(machine, "ld b,10\nturn: djnz turn\nret")
    assert (run.ending, run.tstates) == (Ending.RETURNED, 7 + 9 * 13 + 8 + 10)


@pytest.mark.parametrize(
    ("body", "cost"), [("nop", 4), ("inc ix", 10), ("ei", 4), ("rl (ix+0)", 23)]
)
def test_no_interrupt_is_lost_after_a_prefix_or_ei(machine, body, cost):
    before = word(machine.memory, FRAMES)
    run = call(machine, counted_loop(50_000, body), registers={"ix": 0xC000})
    interrupts = run.tstates // STOCK_FRAME
    assert word(machine.memory, FRAMES) - before == interrupts
    assert run.tstates == 10 + 50_000 * (cost + 24) + 10 + interrupts * INTERRUPT


def test_an_interrupt_after_the_last_ret_is_not_counted(machine):
    assert call(machine, "ret", phase=STOCK_FRAME - 10).tstates == 10
    assert call(machine, "nop\nret", phase=STOCK_FRAME - 4).tstates == 14 + INTERRUPT


def test_halt_waits_for_the_next_frame(machine):
    assert call(machine, "halt\nret").tstates == STOCK_FRAME + INTERRUPT + 10


def test_a_stop_after_halt_is_not_reached_until_the_interrupt(machine):
    run = call(machine, "halt\nafter: ret", stop_at="after")
    assert (run.ending, run.tstates) == (Ending.STOPPED, STOCK_FRAME + INTERRUPT)


def test_interrupt_mode_2(machine):
    source = """
        ld hl,handler
        ld (0x90FF),hl
        ld a,0x90
        ld i,a
        im 2
        halt
        im 1
        ret
    handler: ld e,77
        ei
        reti
    """
    run = call(machine, source)
    assert run.registers.e == 77
    assert run.tstates == STOCK_FRAME + 2 + 19 + 25 + 18


def test_di_with_halt_ends_the_run_and_does_not_spoil_the_next(machine):
    run = call(machine, "di\nhalt", limit=10**15)
    assert (run.ending, run.registers.pc) == (Ending.HALTED, 0x8001)
    assert call(machine, "ret").tstates == 10


def test_the_limit_ends_on_a_whole_instruction_and_a_run_can_go_on(machine):
    first = call(machine, counted_loop(100, "inc ix"), limit=12)
    assert (first.ending, first.tstates) == (Ending.LIMIT, 20)
    assert first.tstates + machine.run().tstates == 20 + 100 * 34


def test_a_run_goes_on_from_a_stop_to_its_next_pass(machine):
    call(machine, counted_loop(10_000), stop_at="turn")
    passes = 1
    while machine.run(stop_at=0x8003).ending is Ending.STOPPED:
        passes += 1
        if passes == 2_600:  # Past the first interrupt.
            break
    assert machine.engine.registers().bc == 10_000 - 2_599


def test_a_stop_that_was_left_unwatched_is_met_on_its_next_pass(machine):
    call(machine, counted_loop(100), stop_at="turn")
    assert machine.run(limit=4).tstates + machine.run(stop_at=0x8003).tstates == 28


def test_passes_are_counted_once_whenever_the_interrupt_falls(spectrum):
    plain = call(spectrum, counted_loop(60_000))
    with spectrum.observing(counter := HitCounter([0x8003])):
        watched = call(spectrum, counted_loop(60_000))
    assert (counter.hits[0x8003], watched.tstates) == (60_000, plain.tstates)


def test_the_rom_cannot_be_written(machine):
    assert call(machine, "xor a\nld (0),a\nld a,(0)\nret").registers.a == 0xF3


def test_a_faster_clock_keeps_the_frame_rate():
    assert call(Spectrum(clock_mhz=14), "halt\nret").tstates == 4 * STOCK_FRAME + INTERRUPT + 10


def test_contention_slows_code_in_low_ram_only():
    def count(origin, contended):
        return call(Spectrum(contended=contended), f"org {origin}\n{counted_loop(9000)}").tstates

    assert count(0x8000, True) == count(0x8000, False) == count(0x7000, False)
    assert count(0x7000, True) > 1.1 * count(0x7000, False)


@pytest.mark.parametrize(
    "keywords", [{"clock_mhz": 0}, {"clock_mhz": float("nan")}, {"clock_mhz": 7, "contended": True}]
)
def test_impossible_clocks_are_refused(keywords):
    with pytest.raises(InputError, match="MHz"):
        Spectrum(**keywords)


@pytest.mark.parametrize(("late", "is_taken"), [(31, True), (32, False)])
def test_an_interrupt_can_be_taken_for_32_tstates(machine, late, is_taken):
    # The first chance comes after the NOP that follows EI: 4 + 10 * 4 + 4 + 4 T-states in.
    run = call(machine, "di\nds 10\nei\nnop\nret", phase=STOCK_FRAME + late - 52)
    assert run.tstates == 62 + INTERRUPT * is_taken


def test_seconds_are_of_the_machines_own_clock(cli, put):
    put(f_asm="turn: jr turn")
    [record] = cli("run f.asm --clock 7 --limit 0.01s --json").records
    assert (record["tstates"], record["seconds"]) == (70_008, 70_008 / 7e6)
