import random

import pytest

from zxbench import Ending
from zxbench.machine.timing import STOCK_FRAME

KEYS = [*"abcdefghijklmnopqrstuvwxyz0123456789", "enter", "space"]
USEFUL = [*"123456789012kjbv", "enter", "enter", "space"]
SHIFTS = ["extend", "break", "delete", "edit", "caps+2", "caps+9"]
RESTART = "RANDOMIZE USR 45056"


def chord(rng):
    if rng.random() < 0.7:
        return [rng.choice(USEFUL)]
    shifted = [rng.choice(SHIFTS), f"symbol+{rng.choice(KEYS)}", rng.choice(KEYS[:26]).upper()]
    return rng.sample([*shifted, *rng.sample(KEYS, 3)], rng.choice([1, 1, 2, 4]))


def code_of(player):
    memory = player.spectrum.memory
    spans = (span for span in player.image.spans if span.is_code)
    return [bytes(memory[span.address : span.address + span.size]) for span in spans]


@pytest.mark.parametrize("seed", range(5))
def test_no_keys_crash_it_or_keep_it_from_basic(load, seed):
    rng = random.Random(seed)
    player = load(["fast", "descent"][seed == 0])
    spectrum, code = player.spectrum, code_of(player)
    stack_bottom = player.image.address("STACK_BOTTOM")
    player.press("ef"[seed % 2] + "{pause}" + ["1", "1", "2", "2", "7881"][seed])

    for _ in range(700):
        for keys in (chord(rng), []):
            spectrum.hold(*keys)
            run = spectrum.run(limit=rng.randrange(1, 9 * STOCK_FRAME))
            if run.ending is not Ending.LIMIT:
                assert run.report.startswith("0 OK")
                spectrum.hold()
                spectrum.enter(RESTART, stop_at=player.image.address("read_key"))

    assert code_of(player) == code
    assert not any(spectrum.memory[stack_bottom : stack_bottom + 256])
    player.press("")
    player.press("f")
    player.press("m")
    spectrum.type_keys("0")
    assert spectrum.run().report.startswith("0 OK")
    assert spectrum.enter("CLS : PRINT 6*7").report == "0 OK, 0:2"
