"""A call from any start in the frame."""

import random

import pytest

from zxbench import InputError, Program, ProgramError, assemble_text
from zxbench.machine import ula
from zxbench.machine.timing import Clock
from zxbench.program.starts import slowest_start, starts_to_average

BLIT = "org 32768\nblit: ld hl,16384\n ld de,16385\n ld bc,600\n ldir\n ret"
CLOCK = Clock()
FRAME = CLOCK.frame


def modelled_call(draw):
    """A few accesses to contended RAM, with other work around them."""
    longest = draw.choice([20, 300, 3_000, 12_000, 22_000])
    cycles = [(0x8000, draw.randint(1, longest))]
    for _ in range(draw.randint(0, 5)):
        cycles += [(0x4000, 3), (0x8000, draw.randint(1, longest))]

    def time_from(phase):
        tstates = ula.after_cycles(CLOCK.model, phase, 0, cycles) - phase
        return tstates + 900 * (phase + tstates > FRAME)

    return time_from


@pytest.mark.parametrize("seed", range(24))
def test_the_search_finds_what_trying_every_start_does(seed):
    draw = random.Random(seed)
    time_from = modelled_call(draw)
    first = draw.randrange(FRAME) if seed % 3 == 0 else 0
    phases = range(first, min(first + draw.choice([1, 100, 9_000]), FRAME) if first else 30_000)
    fitting = [phase for phase in phases if phase + time_from(phase) <= FRAME]
    worst = slowest_start(time_from, phases, CLOCK)
    assert time_from(worst.phase) == worst.tstates
    assert worst.tstates == max(map(time_from, fitting), default=worst.tstates)
    assert list(starts_to_average(time_from, phases, CLOCK)) == (fitting or list(phases))


@pytest.mark.parametrize(("tstates", "most_runs"), [(40, 6), (30_000, 12), (60_000, 40)])
def test_a_call_that_is_never_delayed_needs_few_runs(tstates, most_runs):
    tried = []
    worst = slowest_start(lambda phase: tried.append(phase) or tstates, range(FRAME), CLOCK)
    assert worst == (0, tstates)
    assert len(tried) <= most_runs


@pytest.mark.parametrize("machine", ["48k", "128k"])
def test_time_gives_the_slowest_start(machine):
    program = Program(assemble_text(BLIT), machine=machine)
    timing = program.time("blit", [{}])
    every = [program.call("blit", phase=phase).tstates for phase in range(14_000, 15_000)]
    assert (timing.min, timing.max) == (12_635, max(every))
    assert timing.min + 3_000 < timing.mean < timing.max
    assert program.call("blit", phase=timing.phase).tstates == timing.max
    assert program.time("blit", [{}], phase=0).max == program.call("blit").tstates == 12_635
    assert program.time("blit", [{}], phase=range(1_000)).max == 12_635


def test_time_leaves_one_call_of_each_input_behind():
    program = Program(assemble_text("f: ld hl,n\n inc (hl)\n ret\nn: db 0"))
    program.time("f", [{}] * 3)
    assert (program.peek("n"), program.tstates) == (3, 3 * 31)


def test_a_long_call_is_timed_with_its_interrupts():
    program = Program(
        assemble_text("f: ld bc,3000\nagain: dec bc\n ld a,b\n or c\n jr nz,again\n ret")
    )
    timing = program.time("f", [{}])
    assert (timing.min, timing.max) == (78_015 + 895, pytest.approx(78_015 + 2 * 895, abs=30))
    program.interrupts = False
    assert program.time("f", [{}]).max == 78_015


def test_a_fault_from_a_later_start_is_placed_and_timed_from_there():
    program = Program(assemble_text("f: ld b,0\nagain: djnz again\n ld (0),a\n ret"))
    seen = []
    with pytest.raises(ProgramError, match=r"a write to the ROM at 0x0000 at again\+2"):
        program.call("f", phase=60_000, watch=("f", seen.append))
    assert seen[0].tstates == 0


@pytest.mark.parametrize("phase", [-1, FRAME, range(0), range(0, 9, 2), 1.5])
def test_a_phase_must_lie_in_a_frame(phase):
    with pytest.raises(InputError, match="phase"):
        Program(assemble_text("f: ret")).time("f", [{}], phase=phase)


def test_run_shows_the_worst_start_and_can_start_there(cli, put):
    put(blit_asm=BLIT, add_asm="org 32768\n pop bc\n pop hl\n pop de\n add hl,de\n push bc\n ret")
    (record,) = cli("run blit.asm --json").records
    phase, tstates = record["worst_start"].values()
    assert (record["tstates"], tstates) == (12_635, 19_259)
    assert f"19,259, from a later start in the frame: --phase {phase}" in cli("run blit.asm").out
    assert cli(f"run blit.asm --json --phase {phase}").records[0]["tstates"] == tstates
    assert cli(f"profile blit.asm --json --phase {phase}").records[0]["tstates"] == tstates
    (record,) = cli("run add.asm --stack-arg 40 --stack-arg 2 --json").records
    assert (record["registers"]["hl"], record["worst_start"]) == (42, None)


def test_a_named_routine_of_a_test_finds_each_unset_bit_both_ways(zx):
    source = "sum: adc a,b\n ret\nbuffer: db 0"
    program = zx.snippet(source)
    first, second = (program.call("sum", a=1, b=2, hl="buffer") for _ in range(2))
    assert (first.a, second.a, first.de ^ second.de) == (4, 3, 0xFFFF)
    assert first.hl == program.address("buffer")
    assert program.call().bc == zx.snippet(source, register_seed=False).call("sum").bc == 0x8000


def test_run_warns_of_a_start_from_which_the_call_fails(cli, put):
    put(f_asm="org 32768\n in a,(255)\n inc a\n ret z\n rst 0")
    ran = cli("run f.asm")
    assert (ran.status, "later in the frame, it fails: it went to address 0" in ran.err) == (
        0,
        True,
    )
