"""A run at full speed must end just where a run of single steps does, whatever is watched."""

import random

import pytest

from zxbench import Ending, Program, Spectrum, assemble_text
from zxbench.machine.observers import HitCounter

PIECES = [
    "inc (hl)\n inc l",
    "ld (de),a\n inc e",
    "push hl\n pop ix",
    "ld b,{small}\n djnz $",
    "ld bc,{small}\n ldir\n ld h,$50\n ld d,$C1",
    "in a,(255)\n inc a\n jr z,$+3\n inc (hl)",
    "in a,(255)\n ld e,a\n ld (de),a",
    "ld a,r\n and 7\n or 16\n ld bc,$7FFD\n out (c),a",
    "ld a,($C100)\n rra\n jr c,$+3\n inc e",
    "out (254),a",
    "ei",
    "di",
    "ei\n halt",
]
TSTATES = 90_000


def random_program(draw):
    pieces = [draw.choice(PIECES).format(small=draw.randint(1, 40)) for _ in range(7)]
    lines = [f"at{n}: {piece}" for n, piece in enumerate(pieces)]
    origin = draw.choice([26000, 32768])
    return assemble_text("\n".join([f" org {origin}", *lines, " jp at0"]))


@pytest.mark.parametrize("machine", ["48k", "128k"])
@pytest.mark.parametrize("seed", range(12))
def test_stops_and_memory_are_those_of_single_steps(machine, seed):
    draw = random.Random(seed)
    image, spectrum = random_program(draw), Spectrum(machine=machine)
    spectrum.load(image)
    spectrum.memory[0x4000:0x5B00] = draw.randbytes(0x1B00)
    watched = {image.address(f"at{n}") for n in draw.sample(range(7), 2)}
    spectrum.call(image.origin, {"hl": 0x5000, "de": 0xC100}, limit=0, phase=draw.randrange(69_000))
    engine, start = spectrum.engine, spectrum.save()
    counter = HitCounter(watched)
    with spectrum.observing(counter):
        assert spectrum.run(limit=TSTATES).ending is Ending.LIMIT

    def outcome():
        return engine.now, engine.registers(), [engine.bank(n) for n in (0, 1, 3, 5, 7)]

    at_full_speed, hits = outcome(), 0
    spectrum.restore(start)
    while engine.now < at_full_speed[0]:
        if not engine.take_due_interrupt():
            hits += engine.pc in watched and not engine.halted
            engine.run_instruction()
    assert (outcome(), hits) == (at_full_speed, counter.hits.total())


@pytest.mark.parametrize("contended", [True, False])
def test_a_wait_for_the_beam_ends_within_a_frame(contended):
    source = "wait: in a,(255)\n inc a\n jr z,wait\n ret"
    assert 14_336 < Program(assemble_text(source), contended=contended).call().tstates < 14_800


def test_the_joystick_is_attached_and_at_rest():
    image = assemble_text("in a,(31)\n ret")
    assert [Program(image, kempston=one).call().a for one in (None, False)] == [0, 255]
