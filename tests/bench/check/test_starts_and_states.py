"""A green check holds wherever in the frame, and in whatever state, a program calls the routine."""

import re

import pytest

from zxbench import Program, Variant, assemble_text, load_project, plan_cases, run_plan

COPY = "ld hl,16384\nld de,16385\nld bc,{}\nldir\nret"
ENDS_WITH_BC_0 = "cases = [{ in = {}, out = { bc = 0 } }]"
SUM_BY_POP = """
sum:    {}
        ld (back+1),sp
        ld sp,table
        ld hl,0
        ld b,20
next:   pop de
        add hl,de
        djnz next
back:   ld sp,0
        {}
        ret
        ds 32
table:  rept 20
        dw 1
        endm
"""
OWN_STACK = """
        ld (back+1),sp
        ld sp,top
        ld b,20
next:   push bc
        pop bc
        djnz next
back:   ld sp,0
        ret
        db 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16
        ds {}
top:
"""
FILL_BY_PUSH = """
        ld (back+1),sp
        ld sp,buffer+1000
        ld hl,0
        ld b,250
next:   push hl
        push hl
        djnz next
back:   ld sp,0
        ret
        ds 40
buffer: ds 1000
"""


def test_contention_is_counted_against_the_budget(routine, failures):
    source = "ld hl,16384\nld de,16385\nld bc,2047\nld (hl),0\nldir\nret"
    routine(source, ENDS_WITH_BC_0, "phase = 0", "budget.worst_tstates = 44000")
    assert "57,818 is 13,818 over" in failures()[0]["message"]


def test_a_copy_is_timed_from_its_slowest_start(cli, routine, failures):
    lines = COPY.format(600), ENDS_WITH_BC_0, "budget.worst_tstates = 13000"
    routine(*lines)
    [failure] = failures()
    [record] = cli("check --json").records
    assert record["max_tstates"] >= 19_259 > record["mean_tstates"] > 13_000
    assert f"T-state {failure['phase']:,} of the frame (`phase`" in failure["message"]
    again = cli(failure["replay"].removeprefix("zxbench ") + " --json").records[0]
    assert (again["max_tstates"], again["slowest_phase"]) == (
        record["max_tstates"],
        failure["phase"],
    )
    for phase in ("0", "{ from = 0, to = 1000 }"):
        routine(*lines, f"phase = {phase}")
        assert cli("check --json").records[0]["max_tstates"] == 12_635


@pytest.mark.parametrize(
    "access",
    ["ld a,(16384)", "ld (32767),a", "in a,(254)", "out (254),a", "ld a,64\nld i,a\ninc hl"],
)
def test_one_contended_access_in_one_case_is_found(cli, routine, access):
    source = f"cp 77\njr z,rare\nds 12\nret\nrare: ds 9\n{access}\nret"
    routine(source, "inputs.a = { from = 0, to = 255 }", "random_cases = 2")
    program = Program(assemble_text(source))
    worst = max(program.call(a=77, phase=at).tstates for at in range(14_000, 14_700))
    [record] = cli("check --json").records
    assert (record["slowest_case"], record["max_tstates"]) == ("a=77", worst)


def test_the_interrupt_is_no_part_of_a_short_call(cli, routine):
    routine(
        "ld bc,2400\nturn: dec bc\nld a,b\nor c\njr nz,turn\nret",
        "inputs.e = [1, 2, 3]",
        "stack = 2",
    )
    [record] = cli("check --json").records
    figures = [record[key] for key in ("passed", "max_tstates", "mean_tstates", "stack_bytes")]
    assert figures == [True, 62_415, 62_415, 2]


def test_a_long_call_has_its_interrupts_unless_they_are_disabled(cli, routine):
    source = "ld bc,3000\nturn: dec bc\nld a,b\nor c\njr nz,turn\nret"
    routine(source, "cases = [{}]", "interrupts = false")
    assert cli("check --json").records[0]["max_tstates"] == 78_015
    routine(source, "cases = [{}]")
    assert cli("check --json").records[0]["max_tstates"] > 78_015 + 2 * 800


def test_the_calls_of_one_case_follow_on_in_the_frame(cli, put):
    workload = """
        from zxbench import Verdict, Workload
        class W(Workload):
            source = "w.asm"
            def fixed_cases(self): return [0]
            def play(self, program, case): program.call(); program.call()
            def judge(self, case, answer): return Verdict()
    """
    toml = 'version = 1\n[programs.w]\nworkload = "w.py:W"\nphase = 0'
    put(w_asm=COPY.format(600), w_py=workload, zxbench_toml=toml)
    second = Program(assemble_text(COPY.format(600))).call(phase=12_635).tstates
    assert cli("check --json").records[0]["max_tstates"] == 12_635 + second


def test_a_sweep_finds_the_slowest_start_of_its_slowest_cases(cli, routine):
    source = "ld hl,16384\nld de,16385\nld b,0\nldir\nret"
    routine(source, "inputs.c = { from = 1, to = 40 }")
    worst = cli("check --json").records[0]["max_tstates"]
    routine(source, "inputs.c = { from = 1, to = 40 }", f"budget.worst_tstates = {worst - 1}")
    for flag in ("", "--status"):
        [record] = cli(f"sweep --json {flag}").records
        assert (record["passed"], record["max_tstates"]) == (False, worst)
        assert "from their slowest starts" in record["notes"][-1]


def test_a_slower_run_with_other_registers_counts(cli, routine, failures):
    lines = "jr nc,done\nld b,0\nturn: djnz turn\ndone: ld a,1\nret", "budget.worst_tstates = 100"
    for e in (0, 1, 2):
        routine(*lines, f"cases = [{{ in = {{ e = {e} }} }}]")
        [failure] = failures()
        assert re.search("3,354 is.*register_seed = false", failure["message"])


@pytest.mark.parametrize("machine", ["48k", "128k"])
@pytest.mark.parametrize("total", [30_000, 50_000])
def test_free_ram_is_not_empty(cli, routine, failures, machine, total):
    lines = (
        f"ld a,({total})\nadd a,5\nret",
        "cases = [{ out = { a = 5 } }]",
        f'machine = "{machine}"',
    )
    routine(*lines)
    assert re.search("RAM outside the program.*register_seed = false", failures()[0]["message"])
    assert cli("sweep").status == 1
    routine(*lines, "register_seed = false")
    assert cli("check").status == 0


@pytest.mark.parametrize("origin", [24_000, 32_768, 65_000])
def test_the_program_the_screen_and_the_rom_keep_their_ram(cli, routine, origin):
    source = f"org {origin}\nld a,2\ncall 5633\nld a,65\nrst 16\nld a,(zero)\nld hl,(20000)\nret"
    routine(f"{source}\nzero: ds 400", "cases = [{ out = { a = 0, hl = 0 } }]")
    assert cli("check").status == 0


def test_an_interrupt_must_not_overwrite_a_table(cli, routine, failures):
    case = "cases = [{ out = { hl = 20 } }]"
    routine(SUM_BY_POP.format("", ""), case)
    assert re.search("an interrupt came.*overwrote.*interrupts = false", failures()[0]["message"])
    assert (cli("sweep").status, cli("compare --json").records[0]["lost"]) == (1, 1)
    routine(SUM_BY_POP.format("", ""), case, "interrupts = false")
    assert cli("check").status == 0
    routine(SUM_BY_POP.format("di", "ei"), case)
    assert cli("check").status == 0


def test_an_interrupt_must_not_change_the_answer(routine, failures):
    routine(
        "ld hl,7\npush hl\npop hl\ndec sp\ndec sp\npop hl\nret", "cases = [{ out = { hl = 7 } }]"
    )
    assert re.search("not 7; an interrupt came.*interrupts = false", failures()[0]["message"])


@pytest.mark.parametrize("turns", [1, 900, 0], ids=["short", "a third of a frame", "very long"])
def test_the_roms_interrupt_must_find_its_own_iy(cli, routine, failures, turns):
    source = (
        f"{{}}\npush iy\nld iy,40000\nld de,{turns}\nturn: ex (sp),hl\nex (sp),hl\n"
        "dec de\nld a,d\nor e\njr nz,turn\npop iy\n{}\nret"
    )
    routine(source.format("", ""), "cases = [{}]")
    assert re.search("while IY was 0x9c40.*interrupts = false", failures()[0]["message"])
    for key in ("interrupts = false", 'accept = ["interrupt_writes"]'):
        routine(source.format("", ""), "cases = [{}]", key)
        assert cli("check").status == 0
    routine(source.format("di", "ei"), "cases = [{}]")
    assert cli("check").status == 0


def test_a_fill_by_push_needs_spare_room_or_no_interrupts(cli, routine, failures):
    routine(FILL_BY_PUSH, "cases = [{}]")
    assert "overwrote" in failures()[0]["message"]
    assert "overwrote" in failures("--phase 0")[0]["message"]
    routine(FILL_BY_PUSH, "cases = [{}]", 'accept = ["interrupt_writes"]')
    assert cli("check").status == 0


@pytest.mark.parametrize(("room", "status"), [(64, 0), (6, 1)])
def test_a_stack_of_its_own_needs_room_for_the_interrupt(cli, routine, room, status):
    routine(OWN_STACK.format(room), "cases = [{}]")
    assert cli("check").status == status


def test_a_fault_that_depends_on_the_start_names_it(cli, routine, failures):
    lines = (
        "ld bc,$40ff\nld d,30\nturn: in a,(c)\ninc a\nret nz\ndec d\njr nz,turn\nret",
        "cases = [{ out = { a = 0 } }]",
    )
    routine(*lines)
    [failure] = failures()
    assert f"it started at T-state {failure['phase']:,}" in failure["message"]
    routine(*lines, "phase = 0")
    assert cli("check").status == 0


@pytest.mark.parametrize(
    "line",
    ["phase = 69888", "phase = -1", "phase = { from = 5, to = 4 }", "phase = true",
     'interrupts = "no"', "register_seed = true", 'accept = ["everything"]'],
)  # fmt: skip
def test_a_wrong_condition_is_named(cli, routine, line):
    routine("ret", "cases = [{}]", line)
    ran = cli("check")
    assert (ran.status, line.split()[0] in ran.err) == (2, True)


def test_the_figures_are_the_same_with_any_workers(cli, routine, monkeypatch):
    monkeypatch.setattr("zxbench.bench.parallel._ALONE_SECONDS", 0)
    routine(
        "ld h,64\nand 3\nret z\nld (hl),a\nret",
        "inputs.a = { from = 0, to = 40 }",
        "random_cases = 9",
    )
    workload = load_project().workloads[0]
    alone, shared = (run_plan(Variant(workload), plan_cases(workload), workers=n) for n in (1, 2))
    assert (alone.measurements, alone.found) == (shared.measurements, shared.found)
