from pathlib import Path

import pytest

# A case is a count in B, and the best answer is that count in A.
SOURCE = """\
        org 32768
ignored equ idle
        xor a
step:   inc a
        if padding
        nop
        endif
        if method = 1
        cp 6
        ret z
        endif
        if method = 2
        cp 3
        jr nz,fine
        pop hl
fine:
        endif
        djnz step
        ret
"""
WORKLOAD = """\
from zxbench import Budget, Option, Verdict, Workload

class Count(Workload):
    source = "count.asm"
    options = (
        Option("method", {"whole": 0, "short": 1, "crash": 2}, "whole"),
        Option("padding", {"off": 0, "on": 1}, "on"),
        Option("idle", {"on": 1, "off": 0, "=1+1": 2, "<i>$x^$|</i>": 3}, "on"),
    )
    budget = Budget(worst_tstates=1059)
    unit = "steps"
    default_cases = 10

    def space(self):
        return range(1, 101)

    def play(self, program, case):
        return program.call(b=case).a

    def judge(self, case, answer):
        return Verdict(loss=case - answer)

    def counters(self, image):
        return {"steps": [image.address("step")]}
"""


@pytest.fixture
def project(cli):
    """By default a case of n takes 21 n + 9 T-states, and 17 n + 9 with no padding."""
    Path("count.asm").write_text(SOURCE)
    Path("count.py").write_text(WORKLOAD)
    Path("zxbench.toml").write_text('version = 1\n[programs.count]\nworkload = "count.py:Count"')
