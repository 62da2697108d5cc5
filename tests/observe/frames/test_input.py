"""Scripts that use the joystick, wait for a label and count passes."""

import pytest

from zxbench import InputError, Program, ProgramError, assemble_text, play_frames

RECORDER = """
        org 32768
        ld hl,seen
main:   halt
        in a,(31)
        ld (hl),a
        inc l
        ld bc,WORK
burn:   dec bc
        ld a,b
        or c
        jr nz,burn
        ld a,l
        cp 3
        jr nz,main
Third:  jr main
never:  ret
        org 33024
seen:   ds 256
"""


def seen(keys, work=1, count=8, **keywords):
    program = Program(assemble_text(RECORDER, defines={"WORK": work}), **keywords)
    frames = play_frames(program, loop="main", keys=keys, count=count)
    return list(program.read("seen", min(frames.count, 256)))


@pytest.mark.parametrize("work", [1, 2_000, 7_000])
def test_builds_of_any_speed_get_the_same_input_in_the_same_pass(work):
    keys = "{passes 2}{hold fire joy-left}{passes 3}{release fire}{passes 1}{release}"
    assert seen(keys, work) == [0, 0, 18, 18, 18, 2, 0, 0]


def test_each_switch_of_the_joystick_has_its_bit():
    names = "joy-right", "joy-left", "joy-down", "joy-up", "fire"
    keys = "".join(f"{{hold {name}}}{{passes 1}}{{release}}" for name in names)
    assert seen(keys, count=6) == [1, 2, 4, 8, 16, 0]


def test_a_script_waits_for_a_label():
    assert seen("{until Third}{hold joy-up}{passes 2}{release}") == [0, 0, 0, 8, 8, 0, 0, 0]


def test_a_label_that_never_comes_fails(monkeypatch):
    monkeypatch.setattr("zxbench.observe.frames.meter.PATIENCE_SECONDS", 1)
    with pytest.raises(ProgramError, match="s for never in vain"):
        seen("{until never}p", count=None)


def test_with_no_count_all_the_keys_are_played(load):
    program = load("main: halt\n in a,(31)\n or a\n ld bc,3000\n call nz,burn\n jr main")
    frames = play_frames(program, loop="main", keys="{passes 510}{hold fire}{passes 2}{release}")
    assert (frames.overrunning, frames.count) == ([510, 511], 561)


@pytest.mark.parametrize(
    ("keys", "keywords", "cause"),
    [
        ("{hold fire}", {"kempston": False}, "`kempston` is false"),
        ("{until Thirt}", {}, "did you mean 'Third'"),
        ("{passes many}", {}, "needs a number of passes"),
    ],
)
def test_mistakes(keys, keywords, cause):
    with pytest.raises(InputError, match=cause):
        seen(keys, **keywords)


def test_passes_need_a_loop_label(cli, put):
    put(f_asm="ret")
    for command in ("run", "frames"):
        ran = cli(f"{command} f.asm --keys '{{passes 2}}p'")
        assert (ran.status, "with a loop label" in ran.err) == (2, True)
