"""Programs, guards, profiles and projects on a 128K."""

import json
from dataclasses import replace

import pytest

from zxbench import (
    Ending,
    Image,
    InputError,
    Program,
    ProgramError,
    assemble_text,
    load_project,
    profiling,
    tokenise_text,
)
from zxbench.formats.image import Segment
from zxbench.machine.observers import HitCounter
from zxbench.observe.coverage import Coverage
from zxbench.observe.profile import profile_launch
from zxbench.program.launch import Launch

PAGE = "ld bc,$7ffd\nld a,{}\nout (c),a\n".format
MAIN = f"""org 32768
main: {PAGE(0x11)}call $c000
{PAGE(0x13)}call $c000
call $c000
ret
stray: {PAGE(0x14)}ld ($c100),a
ret
lock: {PAGE(0x30)}ret
"""
BANKS = {
    1: "org $c000\none: ld e,1\nret\nstuck: di\nhalt\nfirst: db 11",
    3: "org $c000\nthree: ld e,3\nnop\nret\nthird: db 33",
}


@pytest.fixture(scope="module")
def image():
    """As sjasmplus gives it: each label and line has its bank."""
    whole = assemble_text(MAIN)
    for bank, source in BANKS.items():
        part = assemble_text(source)
        spans = (
            replace(one, bank=bank, line=replace(one.line, file=f"bank{bank}.asm"))
            for one in part.spans
        )
        whole = replace(
            whole,
            further_segments=(*whole.further_segments, Segment(0xC000, part.code, bank)),
            symbols={**whole.symbols, **part.symbols},
            labels=(*whole.labels, *(replace(one, bank=bank) for one in part.labels)),
            spans=(*whole.spans, *spans),
        )
    return whole


def on_128k(source, **keywords):
    return Program(assemble_text(f"org 32768\n{source}"), machine="128k", **keywords)


def test_calls_reads_and_writes_find_a_labels_bank(image):
    program = Program(image, machine="128k")
    assert [program.call(name).e for name in ("one", "three", "1:0xC000")] == [1, 3, 1]
    program.poke("third", 34)
    assert (program.peek("first"), program.peek("third"), program.address("third")) == (
        11,
        34,
        0xC004,
    )
    assert (program.peek(0xC004, bank=3), program.peek(0xC004)) == (34, 0x76)
    program.reset()
    assert (program.peek("third"), program.peek(0xC000)) == (33, 0)


def test_a_bank_that_cannot_be_paged_in_is_an_error(image):
    with pytest.raises(InputError, match=r"for bank 1.*--machine 128k"):
        Program(image)
    program = Program(image, machine="128k")
    with pytest.raises(InputError, match="page out the stack"):
        program.call("one", sp=0xF000)
    program.call("lock")
    with pytest.raises(InputError, match="locked the paging"):
        program.call("one")
    program.reset()
    assert program.call("one").e == 1


def test_observers_know_the_bank_and_change_no_count(image):
    plain = Program(image, machine="128k").call("main").tstates
    program, seen = Program(image, machine="128k"), []
    coverage = Coverage(program)
    either = HitCounter([0xC000])
    with profiling(program) as profile, program.spectrum.observing(either):
        program.call("main", watch=("three", seen.append))

    assert (len(seen), either.hits[0xC000], profile.tstates) == (2, 3, plain)
    found = {name: (one.bank, one.calls, one.own) for name, one in profile.routines.items()}
    assert found == {"main": (None, 1, plain - 59), "one": (1, 1, 17), "three": (3, 2, 42)}
    assert sum(line.tstates for line in profile.lines) == plain
    lines = {name.rpartition("/")[2]: ran for name, ran in coverage.lines().items()}
    assert lines["bank1.asm"] == {2: True, 3: True, 4: False, 5: False}


def test_code_that_was_copied_to_another_bank_is_not_the_source_in_bank_0():
    program = on_128k(
        f"main: {PAGE(0x14)}ld a,$c9\nld (far),a\ncall far\nret\norg $c000\nfar: nop\nret"
    )
    with profiling(program) as profile:
        program.call("main")
        program.call("far")
    assert {name: one.own for name, one in profile.routines.items() if name != "main"} == {
        "4:0xc000": 10,
        "far": 14,
    }


def test_basic_is_profiled_by_line():
    program = Program(
        tokenise_text("10 FOR i=1 TO 3\n20 GO SUB 40\n30 NEXT i: STOP\n40 RETURN"), machine="128k"
    )
    with profiling(program) as profile:
        program.enter("RUN")
    assert (profile.tstates, profile.routines["GO SUB 40"].calls) == (program.tstates, 3)


def test_an_error_names_the_bank(image):
    with pytest.raises(ProgramError) as raised:
        Program(image, machine="128k").call("stuck")
    assert "never ends at stuck+1 in bank 1 (bank1.asm:5)" in str(raised.value)
    assert "1:c004  halt" in str(raised.value)


@pytest.mark.parametrize(
    ("source", "guards", "cause"),
    [
        (PAGE(0x03) + "ld (5),a\nret", {}, "a write to the ROM at 0x0005"),
        (PAGE(0x13) + "push af\nret", {}, "the stack is unbalanced"),
        (PAGE(0x13) + "push af\npush af\nret", {"stack": 4}, "overflows its 4 bytes"),
        (PAGE(0x13) + "jr $", {"limit": 300_000}, "no end within the limit"),
        (f"ld sp,$f000\ncall f\nf: {PAGE(0x14)}ret", {"limit": 9999}, "RET went to 0x0000"),
        # The write is reached only if the byte comes back through the bank's other address.
        (PAGE(0x12) + "ld ($f000),a\nld a,($b000)\nor a\nret z\nld (0),a\nret", {}, "the ROM"),
    ],
)
def test_the_guards_hold_after_paging(source, guards, cause):
    with pytest.raises(ProgramError, match=cause):
        on_128k(source, **guards).call()


def test_a_stack_that_is_paged_out_is_named_as_the_cause():
    with pytest.raises(ProgramError, match="the stack is in bank 0, but bank 4 is paged in"):
        on_128k(PAGE(0x14) + "ret", limit=9999).call(sp=0xF000)


@pytest.mark.parametrize(
    ("start", "is_allowed"), [("4:0xC100", True), (0xC100, True), ("3:0xC100", False)]
)
def test_writable_knows_the_bank(image, start, is_allowed):
    program = Program(image, machine="128k", writable=[(start, 1)])
    if is_allowed:
        program.call("stray")
        assert program.peek("4:0xC100") == 0x14
    else:
        with pytest.raises(ProgramError, match="a write to 4:0xc100, outside"):
            program.call("stray")


def test_a_write_to_another_bank_at_the_stacks_address_is_seen():
    program = on_128k(f"{PAGE(0x14)}ld ($efff),a\n{PAGE(0x10)}ret", writable=[])
    with pytest.raises(ProgramError, match="a write to 4:0xefff"):
        program.call(sp=0xF000)


@pytest.mark.parametrize("rom", [0x00, 0x10])
def test_either_roms_interrupt_may_write_its_variables(rom):
    program = on_128k(f"{PAGE(rom)}ld (23388),a\nhalt\nhalt\nhalt\nret", writable=[(23388, 1)])
    assert program.call().tstates > 3 * 70_908
    assert 10 < program.stack_depth < 40


def test_a_snapshot_chooses_its_machine_and_can_be_called_and_reset(image):
    program = Program(image, machine="128k")
    program.call("one")
    taken = replace(program.spectrum.snapshot(), symbols=image.symbols, labels=image.labels)
    again = Program(taken)
    assert (again.call("three").e, again.stack_depth) == (3, 2)
    again.reset()
    assert again.spectrum.snapshot() == program.spectrum.snapshot()


def test_segments_all_count_towards_the_size_and_the_identity():
    one = Image(32768, b"\xc9")
    two, moved = (replace(one, further_segments=(Segment(0xC000, b"ab", bank),)) for bank in (1, 3))
    assert (one.size, one.content, two.size) == (1, b"\xc9", 3)
    assert len({one.content, two.content, moved.content}) == 3


def test_a_project_names_its_machine_and_stored_files_record_it(cli, routine, edit, tmp_path):
    source = f"org 32768\n{PAGE(0x11)}ld ($c000),hl\n{PAGE(0x13)}ld hl,($c000)\nret"
    routine(
        source,
        'machine = "128k"',
        "cases = [{ in = {hl=5}, out = {hl=0} }]",
        "register_seed = false",  # It expects an empty bank.
        "interrupts = false",
        "budget = { worst_seconds = 1 }",
    )
    assert load_project(tmp_path / "zxbench.toml").workloads[0].budget.worst_tstates == 3_546_900
    assert cli("check --update-baseline").status == 0
    assert cli("sweep --results f.sweep.json").status == 0
    baseline = json.loads((tmp_path / "zxbench-baseline.json").read_text())
    assert baseline["programs"]["f"]["conditions"]["machine"] == "128k"
    assert json.loads((tmp_path / "f.sweep.json").read_text())["machine"] == "128k"

    edit("zxbench.toml", '"128k"', '"48k"')
    edit("zxbench.toml", "hl=0", "hl=5")
    checked = cli("check")
    assert 'machine "128k", not "48k"' in checked.out + checked.err
    assert "another machine" in cli("sweep --results f.sweep.json").err
    edit("zxbench.toml", '"48k"', '"+3"')
    assert "machine: there is no machine '+3'" in cli("check").err


def test_a_launch_resumes_a_snapshot_unless_it_is_told_to_call(image):
    program = Program(image, machine="128k")
    whole = program.call("main").tstates
    program.reset()
    part = program.spectrum.call(program.address("main"), stop_at=0xC000).tstates
    taken = replace(program.spectrum.snapshot(), symbols=image.symbols, labels=image.labels)

    def profiled(**launch):
        resumed = Program(taken)
        profile, run = profile_launch(resumed, Launch(**launch), "f.szx")
        assert resumed.fault is None
        return run.ending, run.tstates, set(profile.routines)

    assert profiled() == (Ending.RETURNED, whole - part, {"one", "main", "three"})
    assert profiled(stop_at=["three"])[::2] == (Ending.STOPPED, {"one", "main"})
    assert profiled(routine="three") == (Ending.RETURNED, 21, {"three"})
