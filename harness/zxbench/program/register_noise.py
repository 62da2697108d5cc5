"""What a test's calls find in the registers and flags that they do not set."""

import random
from collections.abc import Iterator

from zxbench.machine.spectrum import UNSET_PAIRS

_AF, _CARRY = UNSET_PAIRS.index("af"), 1


class RegisterNoise:
    """Every second call has the opposite bits of the one before, so two calls try each both ways.

    The first has the carry set, since to leave it uncleared is the commonest slip.
    """

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self.restart()

    def restart(self) -> None:
        self.is_used = False
        self._values = self._series()

    def next_registers(self) -> tuple[int, ...]:
        """Values for UNSET_PAIRS."""
        self.is_used = True
        return next(self._values)

    def _series(self) -> Iterator[tuple[int, ...]]:
        noise, carry = random.Random(self._seed), _CARRY
        while True:
            words = list(memoryview(noise.randbytes(2 * len(UNSET_PAIRS))).cast("H"))
            words[_AF], carry = words[_AF] | carry, 0
            yield tuple(words)
            yield tuple([word ^ 0xFFFF for word in words])
