"""Each version of pasmo that we support, played back from samples of what it printed.

To record the samples of the version in $PASMO, run this file as a script.
"""

import json
import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest

from zxbench import InputError, assemble_text
from zxbench.toolchains.pasmo import process

SAMPLES = Path(__file__).with_name("samples")
VERSIONS = ("0.5.3", "0.5.4.beta2", "0.5.5")

# A source, and what comes of it: on every version, or on each in turn.
CASES = {
    "start: nop\n\n jp strat": "3: Symbol 'strat' is undefined; did you mean 'start'.",
    "go: ld a,": r"1: Value expected but '\(eol\)' found; correct .*",
    "m1 macro\n jp no\n endm\nm2 macro\n m1\n endm\n m2": r"2: Symbol .*called at 7\)",
    'go: nop\n db "open\n nop': "2: Unclosed literal; correct .*",
    "go: nop\n if 1\n if 1\n endif": "2: IF without ENDIF; add the ENDIF",
    "x nop\nx nop": "2: Invalid definition, previously defined .*",
    "go: .error on line 9": "1: .ERROR directive: on line 9",
    "unused: proc\n local idle,spare\nidle ret\n endp\n .warning mine": "c9 5: mine",
    "N equ M1\n org -N\n dw 1,2\nM1 equ 4": (
        *["01000200.* 3: this line moved .*"] * 2,
        " the output runs from address 0 to 65535, .*",
    ),
    "go: out (300),a": "d32c 1: .*300.* does not fit .*",
    "N equ 1": " the source makes no bytes; .*",
    "go: db A1\nA1 equ B1+1\nB1 equ 5": ("01 1: A1 was taken as 1 .*", "06", "06"),
    "A1 equ B1\nB1 equ C1\nC1 equ 5\n db A1": (
        "00 1: B1 was taken as 0 .*",
        *["1: Phase error in 'A1'; its value changes .*"] * 2,
    ),
    " ifndef N\nN equ 7\n endif\n db N": (*["1: IFNDEF needs pasmo 0.5.5; .*"] * 2, "07"),
    "go: rept 2,n,255\n irpc x,bc\n inc x\n endm\n db n\n endm": (
        *["2: IRPC needs pasmo 0.5.5; .*"] * 2,
        r"040cff040c00 5: n \(256\) does not fit .*",
    ),
}


def outcome(source):
    try:
        image = assemble_text(source)
        text = " ".join([image.code.hex(), *image.warnings])
    except InputError as error:
        text = str(error)
    return text.replace("<snippet>:", "")


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("source", CASES)
def test_each_version_is_understood(monkeypatch, source, version):
    runs = iter(json.loads((SAMPLES / f"{version}.json").read_text())[source])

    def play_back(*_, **__):
        run = next(runs)
        code = bytes.fromhex(run["code"]).ljust(run["size"], b"\0")
        return process.Run(run["status"], "\n".join(run["trace"]), code)

    monkeypatch.setattr(process, "run", play_back)
    wanted = CASES[source]
    wanted = wanted if isinstance(wanted, str) else wanted[VERSIONS.index(version)]
    assert re.fullmatch(wanted, outcome(source))


def test_the_samples_of_the_installed_version_are_true():
    assert recorded() == json.loads((SAMPLES / f"{process.version()}.json").read_text())


def recorded():
    samples, real_run = {source: [] for source in CASES}, process.run

    def record(*arguments, **keywords):
        run = real_run(*arguments, **keywords)
        # One output spans all of memory, so only the start is kept.
        code = {"code": run.code[:8].hex(), "size": len(run.code)}
        samples[source].append({"status": run.status, **code, "trace": run.trace.split("\n")})
        return run

    with (
        TemporaryDirectory() as empty,
        patch.dict(os.environ, ZXBENCH_CACHE=empty),
        patch.object(process, "run", record),
    ):
        for source in CASES:
            outcome(source)
    return samples


if __name__ == "__main__":
    (SAMPLES / f"{process.version()}.json").write_text(json.dumps(recorded(), indent=1) + "\n")
