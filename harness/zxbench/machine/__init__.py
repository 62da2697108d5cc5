"""A headless Spectrum, 48K or 128K, that counts T-states."""

from zxbench.machine.hardware import Hardware
from zxbench.machine.registers import Registers
from zxbench.machine.run import Ending, Run
from zxbench.machine.spectrum import Spectrum

__all__ = ["Ending", "Hardware", "Registers", "Run", "Spectrum"]
