"""A pass means that every case was run, timed, guarded and compared, or says what was not."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from zxbench import (
    InputError,
    Spectrum,
    Variant,
    check_results,
    load_project,
    plan_cases,
    run_plan,
)
from zxbench.bench import parallel

SLOW = "slow: ld bc,0\nwait: dec bc\nld a,b\nor c\njr nz,wait\nret"
ANY_A = "inputs = { a = { from = 0, to = 255 } }"
ENGINES = pytest.mark.parametrize("flag", ["", "--no-contended"])
ACCEPTING = 'accept = ["not_guarded", "not_run"]'


@pytest.fixture
def workload(put):
    def write(source, play, *attributes):
        lines = [
            "from zxbench import Budget, Verdict, Workload",
            "class W(Workload):",
            '    source = "w.asm"',
            *(f"    {line}" for line in attributes),
            "    def fixed_cases(self): return [0, 1]",
            f"    def play(self, program, case): {play}",
            "    def judge(self, case, answer): return Verdict()",
        ]
        put(w_asm=source, w_py="\n".join(lines))
        put(zxbench_toml='version = 1\n[programs.w]\nworkload = "w.py:W"')

    return write


@pytest.mark.parametrize(
    "play",
    [
        "program.spectrum.call(32768)",
        "program.spectrum.call(32768, limit=5); program.spectrum.run()",
        "program.call(); program.reset()",
        "program.call(); program.spectrum.reset()",
    ],
)
def test_whatever_runs_is_counted(cli, workload, play):
    workload(SLOW, play, "budget = Budget(worst_tstates=100)", "phase = 0", ACCEPTING)
    ran = cli("check --json")
    assert (ran.status, ran.records[0]["max_tstates"]) == (1, 1_725_431)


def test_a_call_that_goes_round_the_guards_fails_unless_accepted(cli, workload):
    workload("ret", "program.spectrum.call(32768) if case else program.call()")
    for command in ("check", "sweep --results failed.json"):
        ran = cli(command)
        assert (ran.status, 'or set accept = ["not_guarded"]' in ran.out) == (1, True)
    workload("ret", "program.spectrum.call(32768) if case else program.call()", ACCEPTING)
    ran = cli("check")
    assert (ran.status, "1 of 2 cases were timed, not guarded" in ran.out) == (0, True)
    assert cli("check --json").records[0]["lapses"] == {"not_guarded": 1}


def test_a_budget_is_not_passed_by_running_nothing(cli, workload):
    workload("ret", "pass")
    ran = cli("check")
    assert (ran.status, 'accept = ["not_run"]' in ran.out) == (1, True)
    workload("ret", "pass", "budget = Budget(mean_tstates=100)", ACCEPTING)
    for command in ("check", "sweep"):
        ran = cli(command)
        assert (ran.status, "no case ran any Z80 code" in ran.out) == (1, True)


@pytest.mark.parametrize(
    ("line", "outputs"),
    [
        (ANY_A, '{"buf": b""}'),
        (ANY_A, '{"buf": b"", "a": a}'),
        ("cases = [{ in = {a=1}, out = {} }]", "{}"),
    ],
)
def test_a_reference_with_nothing_to_compare_is_an_error(cli, routine, line, outputs):
    routine('ret\nbuf: db "WRONG"', "memory = {buf=5}", line, reference=f"f = lambda a: {outputs}")
    ran = cli("check")
    assert (ran.status, "nothing would be compared" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "command",
    ["check", "check --markdown -", "check --junit -", "check --json", "check --case a=3", "sweep",
     "sweep --json", "compare"],
)  # fmt: skip
def test_a_program_with_no_reference_is_timed_and_not_judged(cli, routine, command):
    routine("ret", ANY_A)
    ran = cli(command)
    assert (ran.status, "Every case was timed, not judged" in ran.out) == (0, True)


def test_a_judged_program_has_no_notes(cli, project):
    [record] = cli("check --json").records
    assert (record["notes"], record["warnings"], record["lapses"]) == ([], [], {})


OWN_STACK_OR_PUSHES = """
        org 64950
        or a
        jr nz,own
        ld b,100
pushes: push hl
        djnz pushes
        ld b,100
pops:   pop hl
        djnz pops
        ret
own:    ld (back+1),sp
        ld sp,64942
        push hl
        pop hl
back:   ld sp,0
        ret
        ds 40
"""


@ENGINES
def test_a_case_has_one_verdict_and_depth_whatever_ran_before(cli, routine, flag):
    routine(OWN_STACK_OR_PUSHES, "inputs = { a = [0, 1] }")

    def outcome(*values):
        ran = cli(f"check --json {flag} " + " ".join(f"--case a={a}" for a in values))
        return ran.status, ran.records[0]["stack_bytes"]

    assert (outcome(0), outcome(1)) == ((0, 202), (0, 2))
    assert outcome(0, 1) == outcome(1, 0) == (0, 202)


def test_the_depth_is_that_of_the_plan_alone(cli, routine):
    routine(OWN_STACK_OR_PUSHES, "cases = [{ in = {a=1} }]")
    variant = Variant(workload := load_project().workloads[0])
    variant.measure(workload.parse_case("a=0"))
    assert run_plan(variant, plan_cases(workload)).stack_depth == 2


def test_a_size_that_depends_on_the_case_is_its_largest(cli, workload):
    size = "def size(self, program): return program.peek(40000)"
    workload("ret", "program.poke(40000, 9 - case); program.call()", size)
    assert cli("check --json").records[0]["bytes"] == 9


SUBTRACTION = "inputs = { hl = { from = 0, to = 65535 }, de = { from = 0, to = 65535 } }"


@pytest.mark.parametrize("cases", [SUBTRACTION, "cases = [{ in = { hl = 5, de = 2 } }]"])
@pytest.mark.parametrize("seed", ["", "register_seed = 1"])
def test_a_register_seed_finds_a_missing_or_a(cli, routine, failures, cases, seed):
    reference = 'f = lambda hl, de: {"hl": (hl - de) % 65536}'
    routine("sbc hl,de\nret", cases, "register_seed = false", reference=reference)
    assert cli("check").status == 0
    routine("sbc hl,de\nret", cases, seed, reference=reference)
    assert "a register or flag that the case does not set" in failures()[0]["message"]
    routine("or a\nsbc hl,de\nret", cases, seed, reference=reference)
    assert cli("check --json").records[0]["max_tstates"] == 29


@pytest.mark.parametrize("source", ["ld a,b", "ld a,l", "ld a,ixh", "exx\nld a,d", "ex af,af'"])
def test_every_unset_register_varies(cli, routine, source):
    routine(f"{source}\nret", "inputs = { i = 63, e = {from = 0, to = 9} }")
    variant = Variant(load_project().workloads[0])
    seen = set()
    for case in variant.workload.space():
        variant.measure(case)
        seen.add(variant.program.call().a)
    assert len(seen) > 5


def test_init_varies_the_registers(cli, project, edit):
    edit("multiply.asm", "        ld l,d\n", "")
    assert cli("check").status == 1
    edit("zxbench.toml", "random_cases", "register_seed = 2\nrandom_cases")
    edit("multiply.asm", "ld d,0", "ld d,0\n ld l,d")
    assert "made with register_seed 0, not 2" in cli("check").out


@ENGINES
@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("ld (0),a", "", "a write to the ROM at 0x0000"),
        ("push hl\npush hl\npop hl\npop hl", "stack = 4", "overflows its 4 bytes"),
        ("ld (buf+2),a", 'writable = [["buf", 2], ["$C000", 9]]', "outside the writable ranges"),
        ("ld b,0\nturn: djnz turn", "limit = 3000", "limit of 3,000 T-states"),
    ],
)
def test_a_project_sets_the_guards(cli, routine, flag, source, line, cause):
    routine(f"{source}\nret\nbuf: ds 4", "cases = [{ in = {a=1} }]", line)
    ran = cli(f"check {flag}")
    assert (ran.status, cause in ran.out) == (1, True)
    routine("ld (buf+1),a\nret\nbuf: ds 4", "cases = [{ in = {a=1} }]", line)
    assert cli(f"check {flag}").status == 0


@pytest.mark.parametrize(
    ("attribute", "status"),
    [("stack = 2", 1), ("limit = 20", 1), ("writable = []", 1), ("stack = -1", 2),
     ("stack = []", 2), ("writable = True", 2), ("interrupts = 0", 2), ("accept = 'all'", 2)],
)  # fmt: skip
def test_a_workload_sets_the_guards(cli, workload, attribute, status):
    workload("push hl\npop hl\nld (40000),a\nret", "program.call(limit=999)", attribute)
    assert cli("check").status == status


@pytest.mark.parametrize(
    "line", ["stack = -1", "limit = 0", "writable = [5]", 'writable = [["no", 1]]', "writable = 3"]
)
def test_a_wrong_guard_is_named(cli, routine, line):
    routine("ret", ANY_A, line)
    ran = cli("check")
    assert (ran.status, line.split()[0] in ran.err or "'no'" in ran.err) == (2, True)


def test_paging_on_a_48k_fails_unless_accepted(cli, routine, failures):
    routine("ld bc,$7efd\nout (c),a\nret", "inputs.a = [1]")
    message = failures()[0]["message"]
    assert ("port 0x7EFD" in message, 'machine = "128k"' in message) == (True, True)
    routine("ld bc,$7efd\nout (c),a\nret", "inputs.a = [1]", 'accept = ["not_paged"]')
    ran = cli("check")
    assert (ran.status, "run without paging" in ran.out) == (0, True)


def test_a_build_that_warns_fails_unless_accepted(cli, routine, failures):
    routine(".WARNING unfinished\nret", "inputs.a = [1]")
    [failure] = failures()
    assert (failure["gate"], 'accept = ["build_warnings"]' in failure["message"]) == ("build", True)
    assert cli("sweep").status == 1
    routine(".WARNING unfinished\nret", "inputs.a = [1]", 'accept = "build_warnings"')
    assert (cli("check").status, cli("sweep").status) == (0, 0)


def test_a_warning_about_names_alone_does_not_fail(cli, put):
    Path("f.bin").write_bytes(b"\xc9")
    table = 'source = "f.bin"\norigin = 32768\ncases = [{}]'
    put(f_sym="go EQU 08000H", zxbench_toml=f"version = 1\n[programs.f]\n{table}")
    ran = cli("check")
    assert (ran.status, "f.sym is not used" in ran.err) == (0, True)


def test_a_long_block_shows_its_first_differences(cli, routine, failures):
    reference = 'f = lambda a: {"screen": bytes(3000) + b"\\x10" + bytes(3143)}'
    lines = "memory = {screen=6144}", "cases = [{ in = {a=0} }]"
    routine("ret\nscreen equ 16384", *lines, reference=reference)
    difference, picture = failures()[0]["message"].split("\n")
    assert picture.endswith(".diff.png")
    assert difference == (
        "case a=0: screen differs in 1 of 6,144 bytes: offset 0x0bb8 is 0x00, not 0x10"
    )


def test_reports_record_an_error_in_place_of_the_last_pass(cli, project, edit):
    flags = "--junit j.xml --markdown m.md"
    assert cli(f"check {flags}").status == 0
    edit("multiply.asm", "ld d,0", "ld d,nowhere")
    assert cli(f"check {flags}").status == 2
    root = ElementTree.parse("j.xml").getroot()
    assert (root.get("errors"), "nowhere" in root.find(".//error").text) == ("1", True)
    assert "nowhere" in Path("m.md").read_text()
    assert "Passed" not in Path("m.md").read_text()


def test_a_check_that_is_killed_leaves_no_pass(cli, workload):
    workload("ret", "program.call(); open('seen.xml', 'w').write(open('j.xml').read())")
    Path("j.xml").write_text('<?xml version="1.0"?><testsuites errors="0" name="zxbench"/>')
    assert cli("check --junit j.xml").status == 0
    assert "was killed" in Path("seen.xml").read_text()
    assert 'errors="0"' in Path("j.xml").read_text()


@pytest.mark.parametrize(
    "command",
    ["check --junit", "check --markdown", "compare --csv", "compare --html", "compare --markdown",
     "profile --callgrind", "profile f.asm --callgrind", "run f.asm --png"],
)  # fmt: skip
def test_no_output_replaces_an_input(cli, routine, command):
    routine('ret\nincbin "art.png"', ANY_A)
    Path("art.png").write_text("drawn by hand")
    Path("link.png").symlink_to("art.png")
    for name in ("art.png", "link.png"):
        ran = cli(f"{command} {name}")
        assert (ran.status, "give the output another name" in ran.err) == (2, True)
    assert Path("art.png").read_text() == "drawn by hand"


@pytest.mark.parametrize("directive", [".ERROR", ".WARNING"])
def test_an_escape_character_never_reaches_the_terminal(cli, put, directive):
    put(f_asm=f" org 32768\n {directive} a\x1b[2Jb\n ret")
    err = cli("build f.asm").err
    assert ("\x1b" in err, "[2Jb" in err) == (False, True)


@pytest.mark.parametrize("threshold", [float("nan"), float("inf"), -1, "1"])
def test_a_threshold_that_could_not_fail_is_refused(project, threshold):
    workload = load_project().workloads[0]
    results = run_plan(Variant(workload), plan_cases(workload))
    with pytest.raises(InputError, match="percentage from 0 up"):
        check_results(results, baseline="zxbench-baseline.json", threshold_percent=threshold)


def test_the_baseline_knows_its_rom(cli, project):
    rom = bytearray(Spectrum().memory[:0x4000])
    for name in ("one.rom", "two.rom"):
        rom[0x3900] ^= len(name) + ord(name[0])
        Path(name).write_bytes(rom)
    assert "made with rom null" in cli("check --rom one.rom").out
    cli("check --rom one.rom --update-baseline")
    assert (cli("check --rom one.rom").status, cli("check --rom two.rom").status) == (0, 1)


def test_a_sweep_runs_the_listed_cases_outside_its_inputs(cli, routine):
    routine("ret", "inputs.a = { from = 0, to = 9 }", "cases = [{in={a=200}, out={a=1}}]")
    for flag in ("", "--status"):
        ran = cli(f"sweep {flag}")
        assert (ran.status, "case a=200: a is 200, not 1" in ran.out) == (1, True)


def test_cases_that_have_one_text_are_an_error(cli, workload):
    workload("ret", "program.call()", 'def format_case(self, case): return "a screen"')
    ran = cli("check")
    assert (ran.status, "make `format_case` tell them apart" in ran.err) == (2, True)


def test_no_report_calls_an_unjudged_case_judged(cli, routine):
    routine("ret", ANY_A, 'proof = "f.sweep.json"', "random_cases = 5")
    assert "Answers: not judged" in cli("sweep").out
    out = cli("check").out
    assert ("fixed cases run too" in out, out.count("timed, not judged")) == (True, 1)


@pytest.mark.parametrize(
    ("case", "answer"), [("n", "program.spectrum.memory[:2]"), ("(n, lambda: 0)", "0")]
)
def test_what_cannot_be_pickled_passes_on_any_workers(
    cli, workload, edit, monkeypatch, case, answer
):
    play = f"program.call(); return {answer}"
    monkeypatch.setattr(parallel, "_ALONE_SECONDS", 0)
    workload("ret", play, "def format_case(self, case): return str(case)[:2]")
    edit("w.py", "[0, 1]", f"[{case} for n in range(4)]")
    ran = cli("check --workers 2 --json")
    assert (ran.status, ran.records[0]["cases"]) == (0, 4)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"w.asm"', "None", "needs a `source`"),
        ('"w.asm"', '"w.asm"; proof = True', "its `proof` must be a file name"),
        ('"w.asm"', '"w.asm"; options = [Option("a", {0: 0, 1: 1}, 0)]', "give its values as"),
        ('"w.asm"', '"w.asm"; counters = lambda self, image: {1: [32768]}', ""),
        ("Verdict()", "Verdict(loss=Fraction(1, 3))", ""),
    ],
)
def test_an_odd_value_in_a_workload_gives_no_traceback(cli, workload, edit, old, new, cause):
    workload("ret", "program.call()")
    edit(
        "w.py", "from zxbench import", "from fractions import Fraction\nfrom zxbench import Option,"
    )
    edit("w.py", old, new)
    ran = cli("compare --by-case")
    assert (ran.status, cause in ran.err) == (2 if cause else 0, True)


def test_a_warning_cannot_excuse_itself_by_its_wording(routine, failures):
    routine(".WARNING cannot find the source\nret", "cases = [{}]")
    assert [failure["gate"] for failure in failures()] == ["build"]


def test_paging_in_one_case_of_many_is_seen(routine, failures):
    source = "cp 77\njr nz,wait\nld bc,$00fd\nout (c),c\nret\nwait: ld b,9\nturn: djnz turn\nret"
    routine(source, ANY_A, "random_cases = 3")
    assert "case a=77: it wrote to port 0x00FD" in failures()[0]["message"]


def test_a_wrong_answer_that_an_interrupt_caused_by_chance_counts(routine, failures):
    """Only some inputs leave their answer below SP, and they are neither fixed nor the slowest."""
    source = """
            dec a
            cp 254
            ld hl,7
            ld bc,2000
            jr nc,safe
            push hl
            pop hl
            ld bc,1500
    turn:   dec bc
            ld a,b
            or c
            jr nz,turn
            dec sp
            dec sp
            pop hl
            ret
    safe:   dec bc
            ld a,b
            or c
            jr nz,safe
            ret
    """
    inputs = "inputs = { a = { from = 0, to = 255, step = 51 }, e = [0, 1] }"
    routine(source, inputs, reference="def f(a, e): return {'hl': 7}")
    assert "an interrupt causes this" in failures()[0]["message"]
