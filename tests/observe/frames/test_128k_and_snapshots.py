from dataclasses import replace

import pytest

from zxbench import InputError, Loader, Program, assemble, assemble_text, play_frames, tokenise_text
from zxbench.formats.image import Label, Segment

FRAME_128 = 70_908
HANDLER = 88
PAGE = " ld bc,$7FFD\n ld a,{}\n out (c),a\n"
PAGE_TSTATES = 10 + 7 + 12


def test_the_budget_is_the_longer_frame(load):
    """The work is 70,358 T, which a 48K's frame does not hold."""
    source = "main: halt\n ld bc,2701\n call burn\n jr main"
    assert play_frames(load(source), loop="main", count=3).overruns == 3
    frames = play_frames(load(source, "128k"), loop="main", count=3)
    assert frames.tstates == [HANDLER + 10 + 17 + 26 * 2701 + 5 + 12] * 3
    assert (frames.budget_tstates, frames.overruns) == (FRAME_128, 0)


def test_a_label_counts_only_in_its_own_bank(with_im_2):
    """Banks 4 and 6 have routines at one address. One waits, and the other works."""
    calls = "".join(PAGE.format(16 + bank) + " call $C000\n" for bank in (4, 6))
    image = assemble_text(with_im_2(f"main: {calls} jr main"))
    banks = Segment(0xC000, b"\x00\x76\xc9", 4), Segment(0xC000, b"\x00\x00\xc9", 6)
    names = Label("rest", 0xC000, False, 4), Label("toil", 0xC000, False, 6)
    image = replace(
        image,
        further_segments=banks,
        labels=image.labels + names,
        symbols={**image.symbols, "rest": 0xC000, "toil": 0xC000},
    )
    work = 2 * (PAGE_TSTATES + 17) + HANDLER + (4 + 4 + 10) + 12
    for loop in ("toil", "6:0xC000", "main", None):
        frames = play_frames(Program(image, machine="128k"), loop=loop, idle="rest", count=4)
        assert (frames.tstates, frames.idle_tstates) == ([work] * 4, [4 + 10] * 4)
        profile = frames.profile(2)
        assert (profile.tstates, profile.routines["toil"].own) == (work, 18)


@pytest.mark.parametrize("machine", ["48k", "128k"])
@pytest.mark.parametrize("loop", ["main", None])
def test_a_snapshot_that_was_taken_while_halted_is_resumed(load, game_source, machine, loop):
    program = load(game_source, machine)
    program.spectrum.call(program.image.start, limit=30_000)
    assert program.spectrum.engine.halted
    snapshot = replace(program.spectrum.snapshot(), symbols=program.image.symbols)
    frames = play_frames(Program(snapshot, contended=True), loop=loop, count=5)
    assert frames.clock.model.machine == machine
    assert frames.max_tstates > 60_000 > 3_000 > frames.tstates[0]


@pytest.mark.parametrize("loop", ["", "--loop {main}"])
def test_a_128k_loads_a_tape_before_the_first_pass(cli, game, loop):
    flags = loop.format(**assemble("game.asm").symbols)
    flags += " --count 3 --machine 128k --json"
    assert cli("build game.asm -o game.tap").status == 0
    tape, source = (cli(f"frames game.{kind} {flags}").records[0] for kind in ("tap", "asm"))
    assert tape["tstates"] == source["tstates"]
    assert tape["machine"] == "128k"


def test_the_gate_takes_a_machine_and_another_toolchains_files(cli, game, put):
    assert cli("build game.asm -o game.bin").status == 0
    main = assemble("game.asm").address("main")
    put(
        game_sym=f"main: EQU 0x{main:08X}\n",
        zxbench_toml="""
            version = 1
            [programs.game]
            source = "game.bin"
            origin = 32768
            symbols = ["game.sym"]
            machine = "128k"
            loop = "main"
            count = 5
            """,
    )
    (failure,) = cli("check --json").records[0]["failures"]
    assert "pass 3: an overrun: 80,914 T-states of work, and lasts 2 frames" in failure["message"]
    assert cli("frames --json").records[0]["budget_tstates"] == FRAME_128


def test_keys_reach_128_basic(cli, put):
    put(f_bas="10 INPUT a: PRINT 2*a")
    ran = cli(r"run f.bas --machine 128k --keys '21\n' --json")
    assert ran.records[0]["screen"][0].strip() == "42"
    assert ran.records[0]["seconds"] < 2


@pytest.mark.parametrize("machine", ["48k", "128k"])
def test_play_frames_starts_a_tape_by_its_loader(cli, tmp_path, tape_with_loader, machine):
    program = Loader(tmp_path).load("p.tap", contended=True, machine=machine)
    frames = play_frames(program, loop=32770, count=3)
    (played,) = cli(f"frames p.tap --loop 32770 --count 3 --machine {machine} --json").records
    assert (frames.tstates, program.peek(40000)) == (played["tstates"], 3)
    program.reset()
    program.poke(40000, 10)
    with pytest.raises(InputError, match="name the routine to play"):
        play_frames(program, loop=32770, count=3)
    play_frames(program, 32769, loop=32770, count=3)
    assert program.peek(40000) == 13


def test_play_frames_runs_basic_from_its_autostart_line():
    basic = tokenise_text("#autostart 20\n10 STOP\n20 PAUSE 1: GO TO 20")
    assert play_frames(Program(basic, contended=True), count=3).count == 3
