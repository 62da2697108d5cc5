import pytest

from zxbench import Spectrum
from zxbench.machine import system

PROG = 23635


@pytest.fixture(scope="session")
def rom_stores():
    """What the real ROM stores for these keys as line 10, or None if it refuses them."""
    spectrum = Spectrum()
    spectrum.enter("REM")
    spectrum.run()
    in_the_editor = spectrum.save()

    def store(keys):
        spectrum.restore(in_the_editor)
        memory = spectrum.memory
        system.submit_line(memory, b"10" + keys)
        spectrum.run()
        return bytes(memory[system.word(memory, PROG) : system.word(memory, system.VARS)]) or None

    return store
