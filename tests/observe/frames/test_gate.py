import re
import shlex
from pathlib import Path

import pytest

from zxbench import check_project, load_project

PROJECT = """
version = 1
[programs.game]
source = "game.asm"
loop = "main"
count = 20
keys = "{hold p}{wait 5}"
[programs.game.options]
SLOW = { from = 1, to = 9000, default = 1000 }
"""


@pytest.fixture(autouse=True)
def project(game, put):
    put(zxbench_toml=PROJECT)


def test_the_cases_are_the_passes(cli):
    (played,) = cli("frames --json").records
    (checked,) = cli("check --json").records
    assert (checked["passed"], checked["cases"], checked["slowest_case"]) == (True, 20, "pass 3")
    assert (checked["contended"], checked["stack_bytes"], checked["lapses"]) == (True, 4, {})
    for figure in ("mean_tstates", "max_tstates"):
        assert checked[figure] == played[figure]
    assert all(check_project(load_project()))


def test_an_overrun_fails_and_its_replay_does_too(cli):
    ran = cli("check --option SLOW=3000 --junit out.xml")
    assert ran.status == 1
    failure = (
        "pass 3: an overrun: 80,914 T-states of work, and lasts 2 frames against a budget of 1\n"
        "  most self time: explode 78,0"
    )
    assert failure in ran.out
    assert failure in Path("out.xml").read_text()
    command = re.findall("replay: zxbench (.*)", ran.out)[0]
    assert shlex.split(command)[-2:] == ["--case", "pass 3"]
    again = cli(command)
    assert (again.status, failure in again.out) == (1, True)
    assert cli(command.replace("pass 3", "4")).status == 0


def test_a_budget_names_the_pass(cli, edit):
    edit("zxbench.toml", "count = 20", "count = 20\nbudget = { worst_tstates = 20000 }")
    ran = cli("check")
    assert (ran.status, "over the budget of 20,000, in case pass 3" in ran.out) == (1, True)


def test_the_baseline_sees_more_work_and_other_keys(cli, edit):
    assert cli("check --update-baseline").status == 0
    assert cli("check").status == 0
    edit("game.asm", "ld bc,100", "ld bc,200")
    assert "mean T-states: up from" in cli("check").out
    edit("zxbench.toml", "hold p", "hold o")
    ran = cli("check")
    assert (ran.status, 'made with keys "{hold p}{wait 5}"' in ran.out) == (1, True)


def test_a_play_that_ends_early_fails_once(cli, edit):
    edit("game.asm", "call z,explode", "jr nz,$ + 4\n di\n halt")
    ran = cli("check --json")
    (failure,) = ran.records[0]["failures"]
    assert (ran.status, failure["case"]) == (1, "pass 3")
    assert "HALT with interrupts disabled" in failure["message"]


def test_a_label_that_is_never_reached_fails(cli, put):
    put(game_asm="ld hl,SLOW\n ret\nmain: jr main")
    ran = cli("check")
    assert (ran.status, "the loop label main was never reached" in ran.out) == (1, True)


def test_compare_sets_variants_side_by_side(cli):
    quick, slow = cli("compare --vary SLOW=1000,3000 --json").records
    assert (quick["lost"], slow["lost"], slow["counter_example"]) == (0, 3, "pass 3")
    assert slow["max_tstates"] - quick["max_tstates"] == 2000 * 26 + 88  # And one more interrupt.


def test_a_sweep_points_to_check(cli):
    ran = cli("sweep")
    assert (ran.status, "`check` judges its every pass" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"main"', '"mian"', "game: loop: the program has no global label 'mian'; did you mean"),
        ('"main"', "true", "loop: true is not a label or an address"),
        ("wait 5", "wait", "keys: {wait} needs a number of frames"),
        ("count = 20", "count = 0", "count: 0 is not a whole number from 1 up"),
        ("count = 20", "per = 0", "per is a number of frames"),
        ("count = 20", "limit = 9", "limit: a program with `loop` is played, and does not take"),
        ("count = 20", "contended = false", "always timed with contention"),
    ],
)
def test_mistakes(cli, edit, old, new, cause):
    edit("zxbench.toml", old, new)
    ran = cli("check")
    assert ran.status == 2
    assert cause in ran.err


def test_profile_points_to_frames(cli):
    assert "zxbench frames --pass" in cli("profile").err


def test_a_check_tells_of_an_idle_routine_that_never_ran(cli, edit):
    edit("zxbench.toml", "count = 20", 'count = 20\nidle = "unused"')
    Path("game.asm").write_text(Path("game.asm").read_text() + "\nunused: ret\n")
    assert "unused was never entered" in cli("check --json").out


def test_a_tape_is_started_by_its_loader_and_not_at_its_first_byte(cli, put, tape_with_loader):
    put(zxbench_toml='version = 1\n[programs.p]\nsource = "p.tap"\nloop = 32770\ncount = 3')
    (played,) = cli("frames p.tap --loop 32770 --count 3 --json").records
    assert cli("frames --json").records[0]["tstates"] == played["tstates"]
    assert cli("check --json").records[0]["max_tstates"] == played["max_tstates"]


def test_a_game_that_overruns_is_kept_from_getting_worse(cli, put):
    def check(flags, *lines):
        table = ["version = 1", "[programs.game]", 'source = "game.asm"', 'loop = "main"']
        put(zxbench_toml="\n".join([*table, "count = 16", *lines]))
        return cli(f"check {flags}")

    assert "`budget.overruns` allows 1" in check("", "budget = { overruns = 1 }").out
    assert check("", "budget = { overruns = 2 }").status == 0
    assert cli("frames").status == 0
    assert check("--update-baseline", "budget = { overruns = 9 }").status == 0
    Path("game.asm").write_text(Path("game.asm").read_text().replace("and 7", "and 5"))
    assert "overruns: up from 2 to 4" in cli("check").out


@pytest.mark.parametrize(
    ("body", "lines", "cause"),
    [
        ("push hl", "", "the stack keeps growing"),
        ("ld (0),a", "", "a write to the ROM at 0x0000"),
        ("ld (0),a", "writable = [[0, 1]]", None),
        ("ld (main + 1),a", 'readonly = "code"', "in the code, which is read-only at main+1"),
        ("ld (40000),a", 'readonly = ["code", [40000, 1]]', "a write to 0x9c40"),
        ("nop", "stack = 10", "the stack overflows its 10 bytes"),
        ("ld bc,$7FFD\n out (c),c", "", "nothing was paged"),
        ("ld bc,$7FFD\n out (c),c", 'machine = "48k"', None),
        ("ld bc,0\n rst 0", "", "resets the Spectrum"),
        ("ld hl,22528\n inc (hl)\n ld bc,0\n djnz $", "budget = { torn = 0 }", None),
        (
            "ld hl,16384\n ld de,16385\n ld bc,2000\n inc (hl)\n ldir",
            "budget = { torn = 3 }",
            "allows 3",
        ),
    ],
)
def test_a_loop_has_the_guards(cli, routine, body, lines, cause):
    routine(f"org 32768\nmain: halt\n {body}\n jr main", 'loop = "main"', "count = 9", lines)
    for command in ("check", "frames"):
        assert cli(command).status == bool(cause)
    assert cause is None or cause in cli("check").out


def test_with_no_count_a_check_and_a_comparison_play_all_the_keys(cli, routine):
    routine(
        "org 32768\nmain: halt\n in a,(31)\n or a\n jr z,main\n rept WAITS\n halt\n endm\n jr main",
        'loop = "main"',
        'keys = "{wait 510}{hold fire}{wait 6}{release}"',
        "options = { WAITS = { from = 0, to = 1, default = 1 } }",
    )
    ran = cli("check")
    assert (ran.status, "pass 510: an overrun" in ran.out) == (1, True)
    assert cli(re.findall("replay: zxbench (.*)", ran.out)[0]).status == 1
    assert cli("check --option WAITS=0").status == 0
    assert len(cli("compare --vary WAITS --json").records) == 2


def test_a_pass_that_was_never_played_does_not_pass(cli, edit):
    edit("zxbench.toml", "count = 20\n", "")
    ran = cli("check --case 'pass 600'")
    assert (ran.status, "after 500 of 601 passes" in ran.out) == (1, True)
