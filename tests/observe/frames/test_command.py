import re
from pathlib import Path

import pytest

from zxbench import assemble, assemble_text, loading_tape, tokenise_text, write_tape

USUAL, SLOW = 2_800, 81_000
"""Bounds on the two kinds of pass in game.asm."""

KEYS = """count tstates mean_tstates max_tstates worst overruns routines lines profiled passed
    halted_tstates idle_tstates frames fps torn budget_tstates machine seconds failure warnings"""

pytestmark = pytest.mark.usefixtures("game")


def test_overruns_are_named_and_fail(cli):
    ran = cli("frames game.asm --loop main --count 20")
    assert ran.status == 1
    assert ran.out.startswith("43.5 passes a second, with 3 dropped frames.\n")
    assert ran.out.endswith(
        "3 of 20 passes overrun: passes 3, 11, 19. "
        "The worst has 80,914 T-states of work, and lasts 2 frames against a budget of 1.\n"
    )
    assert re.search(r"^explode +78,0\d\d ", ran.out, re.MULTILINE)


def test_json(cli):
    ran = cli("frames game.asm --loop main --count 8 --per 2 --json")
    (record,) = ran.records
    assert record.keys() >= set(KEYS.split())
    work = record["tstates"]
    assert (ran.status, record["count"], record["worst"], record["overruns"]) == (0, 8, 3, 0)
    assert (record["max_tstates"], record["mean_tstates"]) == (work[3], sum(work) / 8)
    assert [tstates < USUAL for tstates in work] == [index != 3 for index in range(8)]
    assert sum(one["own_tstates"] for one in record["routines"]) == work[3] < SLOW


def test_any_pass_can_be_profiled(cli):
    (record,) = cli("frames game.asm --loop main --count 20 --pass 18 --json").records
    assert sum(one["own_tstates"] for one in record["routines"]) == record["tstates"][18]
    ran = cli("frames game.asm --loop main --count 20 --pass 20")
    assert (ran.status, ran.err) == (2, "error: there is no pass 20; they go from 0 to 19\n")


@pytest.mark.parametrize("loop", ["", "--loop {main}"])
def test_a_tape_and_a_binary_have_the_passes_of_their_source(cli, loop):
    flags = loop.format(**assemble("game.asm", defines={"SLOW": 9}).symbols) + " --count 9 --json"
    for out in ("game.tap", "game.bin"):
        assert cli(f"build game.asm --equ SLOW=9 -o {out}").status == 0
    files = "game.asm --equ SLOW=9", "game.tap", "game.bin --origin 32768"
    source, *others = (cli(f"frames {file} {flags}").records[0]["tstates"] for file in files)
    assert others == [source, source]


def test_machine_code_that_a_loader_runs_between_blocks_is_start_up(cli):
    fade = assemble_text("org 40000\n ld b,9\nagain: halt\n djnz again\n ret")
    loader = '10 CLEAR 32767: LOAD ""CODE: RANDOMIZE USR 40000: LOAD ""CODE: RANDOMIZE USR 32768'
    blocks = loading_tape(
        "game", [fade, assemble("game.asm")], start=None, program=tokenise_text(loader)
    )
    write_tape("game.tap", blocks)
    tape, source = (cli(f"frames game.{kind} --count 3 --json") for kind in ("tap", "asm"))
    assert tape.records[0]["tstates"] == source.records[0]["tstates"]


def test_a_limit_ends_the_play(cli):
    ran = cli("frames game.asm --loop main --equ SLOW=1 --limit 1s --json")
    assert (ran.status, ran.err, ran.records[0]["count"]) == (0, "", 50)


def test_a_limit_does_not_hide_a_hang(cli, put):
    put(f_asm=" ld b,3\nmain: halt\n djnz main\nstuck: jr stuck")
    ran = cli("frames f.asm --loop main --limit 1s")
    assert (ran.status, "pass 2 did not end: the limit came first, after 3," in ran.err) == (
        1,
        True,
    )
    assert "The play failed, though no pass overruns" in ran.out


def test_a_label_that_is_never_reached_is_an_error(cli, put):
    put(f_asm="halt\n ret\nmain: jr main")
    ran = cli("frames f.asm --loop main --json")
    assert ran == (1, "", "error: the loop label main was never reached: the program returned\n")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--loop main", "for 1 s it has been stuck or waiting for a key at stuck (f.asm:5)"),
        ("", "pass 2"),
    ],
)
def test_a_hang_is_an_error(cli, put, monkeypatch, flags, cause):
    monkeypatch.setattr("zxbench.observe.frames.meter.PATIENCE_SECONDS", 1)
    monkeypatch.setattr("zxbench.observe.frames.play.PATIENCE_SECONDS", 1)
    put(f_asm=" ld b,3\nmain: halt\n djnz main\n di\nstuck: jr stuck")
    ran = cli(f"frames f.asm {flags} --json")
    assert (ran.status, ran.records[0]["count"], ran.records[0]["passed"]) == (1, 2, False)
    assert cause in ran.err


def test_a_program_that_ends_fails_only_if_a_count_was_asked_for(cli, put):
    put(f_asm=" ld b,3\nmain: halt\n djnz main\n ret")
    cause = "pass 2 did not end: the program returned\n"
    assert cli("frames f.asm --loop main")[::2] == (0, f"warning: {cause}")
    assert cli("frames f.asm --loop main --count 3")[::2] == (1, f"error: {cause}")


def test_held_keys_steer_the_program(cli, put):
    read_p = "ld a,$DF\n in a,(254)\n rra"
    put(f_asm=f"main: halt\n {read_p}\n jr c,main\n ld b,0\n djnz $\n jr main")
    keys = "--keys '{wait 3}{hold p}{wait 4}{release p}'"
    work = cli(f"frames f.asm --loop main --count 10 {keys} --json").records[0]["tstates"]
    assert [index for index in range(10) if work[index] > 4000] == [3, 4, 5, 6]


def test_keys_that_the_count_leaves_unplayed_fail(cli):
    ran = cli("frames game.asm --loop main --count 2 --keys '{wait 9}p'")
    assert (ran.status, "the play ended before the keys did" in ran.err) == (1, True)
    assert cli("frames game.asm --loop main --count 2 --keys '{wait 9}'").status == 0


def test_basic_is_played_from_interrupt_to_interrupt(cli, put):
    put(f_bas="10 PAUSE 1: GO TO 10")
    ran = cli("frames f.bas --count 5 --json")
    assert ran.status == 0
    assert all(0 < work < 20_000 for work in ran.records[0]["tstates"])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("game.asm --loop mian", "did you mean 'main'?"),
        ("game.asm --idle 70000", "is not an address"),
        ("game.asm --per 0", "per is a number of frames from 0.001"),
        ("game.asm --per nan", "per is a number of frames"),
        ("game.asm --count 2000000", "count can be at most 1,000,000"),
        ("game.asm --keys '{wait soon}'", "needs a number of frames"),
        ("game.asm --program x", "--program is for a project"),
        ("game.asm --html game.asm", "a report cannot be a .asm file"),
        ("", "give a FILE to play"),
    ],
)
def test_mistakes(cli, flags, cause):
    ran = cli(f"frames {flags}")
    assert ran.status == 2
    assert cause in ran.err


def test_the_page_stands_alone_and_keeps_text_as_text(cli):
    Path("game.asm").rename("<b>.asm")
    assert cli("frames '<b>.asm' --loop main --count 20 --keys '<' --html page.html").status == 1
    page = Path("page.html").read_text()
    assert re.findall(r'<section id="pass-(\d+)" class="bad"', page) == ["3", "11", "19"]
    assert page.count('src="data:image/png;base64,iVBOR') == page.count("<section") == 3
    assert "&lt;b&gt;.asm" in page
    assert "<b>.asm" not in page
    assert "Keys: <code>&lt;</code>" in page
    assert "default-src 'none'" in page
    assert not re.search(r"""<script|(href|src)=["'](?!#|data:)""", page)
