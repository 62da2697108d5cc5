from itertools import pairwise

import pytest

from zxbench import InputError, PortWrite, ProgramError, Spectrum, logging_ports, profiling
from zxbench.machine.observers import Observer
from zxbench.observe.coverage import Coverage

EACH_KIND = """
start:  out (0xFE),a    ; 11
        ld bc,0x03FE    ; 21
        out (c),c       ; 33
        ld hl,data      ; 43
block:  outi            ; 59
        otir            ; 75 and 5 more to repeat, then 96
        ret
data:   db 7,8,9
"""
BEEP = """
beep:   di
        xor a
flip:   xor 0x10        ; 7
        out (0xFE),a    ; 11
        ld b,100        ; 7
wait:   djnz wait       ; 13 * 99 + 8
        dec c           ; 4
        jr nz,flip      ; 12
        ei
        ret
"""
BUSY = """
start:  ld d,12
again:  ld e,0
inner:  ld a,e
write:  out (0xFE),a
        ld (0x4000),a
        push de
        pop de
        dec e
        jr nz,inner
        ld a,d
        and 7
        or 0x10
        ld bc,0x7FFD
page:   out (c),a
        and 3
        jr nz,next
        ei
        halt
next:   dec d
        jr nz,again
done:   ret
"""
BUSY_WRITES = 12 * 257


class OutTimer(Observer):
    """Times each OUT with no help from the log: it looks just after the instruction."""

    def __init__(self, program):
        self.addresses = frozenset(map(program.address, ("write", "page")))
        self.ends, self._is_in_out = [], False

    def alarm(self, engine):
        return max(engine.now + 1, engine.next_interrupt if engine.halted else 0)

    def before(self, engine, address):
        self._is_in_out = True

    def pause(self, engine):
        if self._is_in_out:
            self.ends.append(engine.now)
        self._is_in_out = False


def logged(program, *arguments, **keywords):
    with logging_ports(program) as writes:
        tstates = program.call(*arguments, **keywords).tstates
    return writes, tstates


def own(writes):
    """Now and then, the 128K's interrupt handler looks for a keypad through the AY."""
    return [write for write in writes if write.address >= 0x8000]


def test_each_kind_of_out_is_timed_at_the_end_of_its_output_cycle(zx, engine):
    writes, _ = logged(zx.snippet(EACH_KIND, **engine), a=2)
    assert writes == [
        PortWrite(11, 0x02FE, 2, 0x8000, "start", None),
        PortWrite(33, 0x03FE, 0xFE, 0x8005, "start+5", None),
        PortWrite(59, 0x02FE, 7, 0x800A, "block", None),
        PortWrite(75, 0x01FE, 8, 0x800C, "block+2", None),
        PortWrite(96, 0x00FE, 9, 0x800C, "block+2", None),
    ]


def test_a_beepers_period(zx, engine):
    writes, _ = logged(zx.snippet(BEEP, **engine), c=10)  # It ends before the ULA draws.
    assert [write.value for write in writes] == [0x10, 0] * 5
    assert {b.tstates - a.tstates for a, b in pairwise(writes)} == {7 + 11 + 7 + 1295 + 4 + 12}


def test_the_ula_delays_an_out(zx):
    """The cycle's second T-state falls on 14,335, where the ULA holds the CPU for 6."""
    spectrum = Spectrum(contended=True)
    spectrum.load(zx.snippet("out (0xFE),a\nret").image)
    with logging_ports(spectrum) as writes:
        spectrum.call(0x8000, {"a": 0}, phase=14_335 - 8)
    assert [write.tstates for write in writes] == [11 + 6]


def test_an_ay_register_stays_selected_from_call_to_call(zx):
    source = "select: ld bc,0xFFFD\nout (c),a\nret\nset_it: ld bc,0xBFFD\nout (c),a\nret"
    program = zx.snippet(source, machine="128k")
    program.call("select", a=7)
    with logging_ports(program) as writes:
        program.call("set_it", a=0x3E)
        program.call("select", a=8)
        program.call("set_it", a=15)
    assert [(write.tstates, write.ay_register, write.value) for write in writes] == [
        (22, 7, 0x3E),
        (32 + 22, None, 8),
        (64 + 22, 8, 15),
    ]


def test_the_log_is_exact_and_changes_nothing_whatever_else_watches(zx, engine):
    def fresh():
        return zx.snippet(BUSY, **engine)

    program, plain = fresh(), fresh().call().tstates
    with program.spectrum.observing(timer := OutTimer(program)):
        program.call()
    writes, tstates = expected = logged(fresh())
    assert ([write.tstates for write in own(writes)], tstates) == (timer.ends, plain)
    assert len(own(writes)) == BUSY_WRITES

    assert logged(fresh(), watch=(["next", "again", "page"], id)) == expected
    Coverage(covered := zx.snippet(BUSY, **engine))
    assert logged(covered) == expected
    with profiling(program := fresh()), logging_ports(program) as outer:
        assert logged(program) == expected
    assert outer == writes


def test_nothing_is_logged_past_a_stop(zx, engine):
    writes, _ = logged(zx.snippet(BUSY, **engine), stop_at=["done", "next"])
    assert len(writes) == 257


def test_a_diagnosis_logs_nothing(zx, engine):
    program = zx.snippet(BUSY.replace("done:   ret", "di\nhalt"), **engine)
    with logging_ports(program) as writes, pytest.raises(ProgramError, match="HALT"):
        program.call()
    assert len(own(writes)) == BUSY_WRITES


def test_a_cut_log_says_so(zx):
    program = zx.snippet(BEEP)
    with logging_ports(program, limit=3) as writes:
        program.call(c=3)
    with (
        pytest.warns(RuntimeWarning, match="cut after its first 3 writes, at T-state 2,698"),
        logging_ports(program, limit=3) as cut,
    ):
        program.call(c=4)
    assert cut == writes


def test_only_a_machine_can_be_logged():
    with pytest.raises(InputError, match="a Program or a Spectrum"), logging_ports("f.asm"):
        pass


def test_the_command_writes_the_same_list(cli, put, engine_flags):
    put(f_asm=EACH_KIND)
    heading, *rows = cli(f"run f.asm --set a=2 --ports - {engine_flags}").out.splitlines()
    assert heading.startswith("#")
    assert [row.split() for row in rows[::4]] == [
        ["11", "0x02fe", "0x02", "0x8000", "start"],
        ["96", "0x00fe", "0x09", "0x800c", "block+2"],
    ]


def test_the_command_says_when_it_cuts_the_log(cli, put, tmp_path, monkeypatch):
    monkeypatch.setattr("zxbench.cli.recordings.MAX_WRITES", 2)
    put(f_asm=EACH_KIND)
    (record,) = cli("run f.asm --ports ports.txt --json").records
    assert record["warnings"] == ["the port log is cut after its first 2 writes, at T-state 33"]
    assert (tmp_path / "ports.txt").read_text().splitlines()[3:] == [f"# {record['warnings'][0]}"]
