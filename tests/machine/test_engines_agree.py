"""Outside contended RAM, the two engines must take each interrupt at the same instruction."""

import random

from zxbench import Spectrum
from zxbench.machine.timing import STOCK_FRAME

INTERRUPT_CONTROL = ["fb", "f3fb", "fbfbfb", "76", "ddfb", "dd76", "ed57"]
PREFIXES = ["dd00", "fddd00", "dddddd00", "dd23", "ddcb0146", "ed44", "ed00", "dded44"]
LOOK_ALIKES = ["cbfb", "3efb", "3edd", "3e76"]
AWKWARD = [*INTERRUPT_CONTROL, *PREFIXES, *LOOK_ALIKES, "00", "060910fe", "e5e1"]
HANDLERS = ("14fbc9", "14fbed4d", "14fb00c9")
TABLE, HANDLER = 0xFE00, 0x9090


def outcome(spectrum, code, handler, phase):
    spectrum.reset()
    spectrum.memory[0x8000 : 0x8000 + len(code)] = code
    spectrum.memory[TABLE : TABLE + 257] = b"\x90" * 257
    spectrum.memory[HANDLER : HANDLER + len(handler)] = handler
    registers = {"im": 2, "i": TABLE >> 8, "ix": 0xA000, "sp": 0xF000}
    run = spectrum.call(0x8000, registers, phase=phase)
    # What lies below the return address shows where the interrupt came.
    return run.ending, run.tstates, run.registers.de, bytes(spectrum.memory[0xEFF0:0xF000])


def test_random_code_across_the_top_of_a_frame():
    plain, contended, rng = Spectrum(contended=False), Spectrum(), random.Random(1)
    for _ in range(1500):
        code = bytes.fromhex("".join(rng.choices(AWKWARD, k=rng.randint(1, 8))) + "00c9")
        case = code, bytes.fromhex(rng.choice(HANDLERS)), STOCK_FRAME - rng.randint(1, 70)
        assert outcome(plain, *case) == outcome(contended, *case), case
