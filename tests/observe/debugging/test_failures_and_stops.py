import subprocess
import sys

import pytest

from zxbench import Ending, InputError, ProgramError, Registers, load_image

OVERRUN = """\
buffer  equ 0x9000
fill:   ld de,buffer
        ld hl,table+2
        ld (hl),a
        ret
table:  ds 4
"""
STAGES = """\
one:    inc a           ; 0
two:    inc a           ; 4
three:  djnz two        ; 8
four:   ret
never:  ret
"""
FAILING = """\
import pytest
from zxbench import Program, assemble_text

SHARED = Program(assemble_text("ld hl,0x1111\\nret"))

@pytest.mark.parametrize("name", ["a/b", "a:b"])
def test_fault(zx, name):
    zx.snippet("ld hl,0x9000\\npush hl\\nret", machine="128k").call()

def test_wrong(zx):
    assert zx.snippet("ld hl,0x2222\\nret").call().hl == 0

def test_shared():
    assert SHARED.call().hl == 0

def test_passes(zx):
    zx.snippet("ret").call()

def test_no_machine(zx):
    assert False
"""


def test_a_failure_gives_the_registers_and_names_the_addresses(zx, engine):
    with pytest.raises(ProgramError) as failure:
        zx.snippet(OVERRUN, writable=[("table", 2)], **engine).call("fill", af=0xAB00, bc=1)
    headline, main, others, labels, *_, last = str(failure.value).splitlines()
    assert headline == (
        "fill: a write to 0x800a, outside the writable ranges at fill+6 (<snippet>:4)"
    )
    assert main.split()[:5] == ["Registers:", "af=$AB00", "bc=$0001", "de=$9000", "hl=$800A"]
    assert "hl'=$" in others
    assert others.endswith("bank 0") == (engine["machine"] == "128k")
    assert labels == "  Labels:    0x800a is table+2, de is buffer, hl is table+2, pc is fill+7"
    assert "ld (hl),a" in last


def test_code_that_has_changed_itself_is_shown_as_it_ran(zx):
    with pytest.raises(ProgramError) as failure:
        zx.snippet("ld a,0x76\nld (here),a\ndi\nhere: nop\nret").call()
    assert str(failure.value).splitlines()[-1].split()[1] == "halt"


def test_a_fault_on_a_tape_gives_the_registers_and_one_in_basic_does_not(cli, put):
    put(f_asm=" org 0x8000\nstart: ld hl,0xBEEF\n di\n halt\n end start", f_bas="10 PRINT 1/0")
    cli("build f.asm -o f.tap")
    assert "hl=$BEEF" in cli("run f.tap").err
    assert "Registers" not in cli("run f.bas").err


def test_a_watch_takes_several_labels_and_gives_the_time(zx, engine):
    program, seen, last = zx.snippet(STAGES, **engine), [], []
    program.call(a=0, b=2, watch=[(["one", "two"], seen.append), ("four", last.append)])
    assert [(one.label, one.tstates, one.a) for one in seen + last] == [
        ("one", 0, 0),
        ("two", 4, 1),
        ("two", 21, 2),
        ("four", 33, 3),
    ]
    assert seen[0] == Registers(*seen[0])


@pytest.mark.parametrize("watch", ["one", ("one",), ("one", 3), [("one", print), "two"]])
def test_a_malformed_watch_is_refused(zx, watch):
    with pytest.raises(InputError, match="watch takes"):
        zx.snippet(STAGES).call(watch=watch)


def test_a_call_stops_at_the_first_of_several_labels_and_can_go_on(zx, engine):
    program = zx.snippet(STAGES, **engine)
    result = program.call(b=1, stop_at=["four", "three"])
    assert (result.pc, result.tstates) == (program.address("three"), 8)
    run = program.spectrum.run(stop_at=["three", program.address("four")])
    assert (run.ending, run.registers.pc) == (Ending.STOPPED, program.address("four"))
    assert program.spectrum.run(stop_at="never").ending is Ending.RETURNED
    with pytest.raises(InputError, match="did you mean 'four'"):
        program.call(stop_at=["one", "fuor"])


def test_the_flag_may_be_repeated(cli, put):
    put(f_asm=STAGES + "nor: ret")
    assert "stopped at two" in cli("run f.asm --stop-at four --stop-at two").out
    assert cli("run f.asm --stop-at two --json").records[0]["stopped_at"] == "two"
    assert cli("profile f.asm --stop-at four --stop-at two --json").records[0]["tstates"] == 4
    assert "without reaching never or nor" in cli("run f.asm --stop-at never --stop-at nor").err


@pytest.mark.parametrize("flags", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_pytest_saves_the_machine_of_each_failed_test(put, tmp_path, flags):
    put(test_failing_py=FAILING)
    command = [sys.executable, "-m", "pytest", "--zx-snapshots", "failed", *flags]

    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert "5 failed, 1 passed" in done.stdout
    assert "hl=$2222" in done.stdout
    paths = sorted((tmp_path / "failed").iterdir())
    assert all(str(path) in done.stdout for path in paths)
    states = [load_image(path).snapshot for path in paths]
    assert [(one.machine, one.registers["hl"]) for one in states] == [
        *[("128k", 0x9000)] * 2,
        ("48k", 0x1111),
        ("48k", 0x2222),
    ]
    assert states[0].registers["pc"] == 0x9000
