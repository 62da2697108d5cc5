import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zxbench import Program, assemble_text, profiling


def figures(profile):
    return {n: (r.own, r.inclusive, r.calls, r.jumps) for n, r in profile.routines.items()}


def test_nested_calls(profiled):
    profile = profiled("""
main:   call outer
        call inner
        ret
outer:  xor a
        call nz,inner
        call z,inner
        ret
inner:  ret nz
        ret""")
    assert figures(profile) == {
        "main": (44, 115, 1, 0),
        "outer": (41, 56, 1, 0),
        "inner": (30, 30, 2, 0),
    }


def test_recursion_counts_once(profiled):
    profile = profiled("main: call down\n ret\ndown: dec b\n call nz,down\n ret", b=3)
    assert figures(profile)["down"] == (3 * 14 + 2 * 17 + 10,) * 2 + (3, 0)


def test_a_tail_jump_and_a_fall_through_stay_inside_the_routine_that_made_them(profiled):
    profile = profiled("""
main:   call first
        ret
third:  ret
first:  nop
second: jp third""")
    assert figures(profile) == {
        "main": (27, 51, 1, 0),
        "first": (4, 24, 1, 0),
        "second": (10, 20, 0, 1),
        "third": (10, 10, 0, 1),
    }


def test_routines_that_jump_to_each_other_do_not_pile_up(profiled):
    profile = profiled("ping: jp pong\nother: ret\npong: djnz ping\n ret", b=100)
    assert figures(profile) == {"ping": (1000, 2305, 1, 99), "pong": (1305, 1305, 0, 100)}


def test_global_loop_labels_belong_to_their_routine(profiled):
    profile = profiled("""
main:   ld b,3
        jr test
loop:   ld (patch + 1),a
patch:  ld a,0
test:   djnz loop
        jp done
count:  db 0
done:   ret""")
    assert list(profile.routines) == ["main"]


def test_local_labels_belong_to_their_routine_unless_they_are_called(profiled):
    profile = profiled("""
main:   proc
        local loop, helper
loop:   call helper
        djnz loop
        jr finish
helper: ret
        endp
finish: ret""", b=2)  # fmt: skip
    assert {name: one.own for name, one in profile.routines.items()} == {
        "main": 67,
        "main.helper": 20,
        "finish": 10,
    }


def test_a_new_stack_pointer_ends_the_routines_that_it_abandons(profiled):
    profile = profiled("""
main:   ld (saved),sp
        call deep
over:   ld sp,(saved)
        call after
        ret
deep:   push bc
        dec b
        call nz,deep
        jp over
after:  ret
saved:  dw 0""", b=100)  # fmt: skip
    deep, after = profile.routines["deep"], profile.routines["after"]
    assert deep.inclusive == deep.own + 20
    assert (deep.calls, after.inclusive) == (100, 10)
    assert {call.callee for call in profile.routines["main"].callees} == {"deep", "after"}


def test_a_dropped_return_address(profiled):
    profile = profiled("main: call a1\n nop\n ret\na1: call a2\n ret\na2: pop hl\n ret")
    assert figures(profile) == {"main": (31, 68, 1, 0), "a1": (17, 37, 1, 0), "a2": (20, 20, 1, 0)}


def test_a_return_by_jump_and_a_jump_by_return(profiled):
    profile = profiled("""
main:   call inline
        call dispatch
        ret
inline: pop ix
        jp (ix)
dispatch: ld hl,target
        push hl
        ret
target: ret""")
    assert figures(profile) == {
        "main": (44, 107, 1, 0),
        "inline": (22, 22, 1, 0),
        "dispatch": (31, 41, 1, 0),
        "target": (10, 10, 0, 1),
    }


@pytest.mark.parametrize("elsewhere", [0xFFF0, 0xC000])
def test_a_borrowed_stack_pointer_ends_nothing(profiled, elsewhere):
    profile = profiled(f"""
main:   call blit
        ret
blit:   ld (saved),sp
        ld sp,{elsewhere}
        pop hl
        call leaf
        ld sp,(saved)
        ret
leaf:   ret
saved:  dw 0""")
    assert figures(profile)["blit"] == (87, 97, 1, 0)


def test_the_interrupt_is_a_routine_and_a_halt_waits_on_its_own_line(profiled):
    profile = profiled("main: halt\n halt\nnext: ret")
    interrupt = profile.routines["ROM 0x0038 MASK-INT"]
    assert (interrupt.calls, interrupt.inclusive) == (2, 2 * 895)
    assert figures(profile)["next"] == (10, 10, 0, 1)
    assert [(line.text, line.passes) for line in profile.lines[:2]] == [
        ("main: halt", 1),
        ("halt", 1),
    ]


def test_an_interrupt_handler_of_ones_own(profiled):
    profile = profiled("""
main:   ld hl,handler
        ld (0x90ff),hl
        ld a,0x90
        ld i,a
        im 2
        ld bc,10000
loop:   dec bc
        inc ix
        ld a,b
        or c
        jr nz,loop
        im 1
        ret
handler: ei
        reti""")
    assert figures(profile)["handler"] == (5 * 37, 5 * 37, 5, 0)
    assert {line.passes for line in profile.lines if line.text == "inc ix"} == {10_000}


def test_rom_routines_by_restart_and_by_tail_jump(profiled):
    profile = profiled("""
main:   ld a,2
        call 0x1601
        ld a,'A'
        rst 0x10
        ld hl,3
        ld de,4
        jp 0x30a9""")
    assert profile.routines["ROM 0x0010 PRINT-A"].calls == 1
    assert profile.routines["ROM 0x30a9 HL=HL*DE"].jumps == 1
    assert profile.routines["main"].own == 7 + 17 + 7 + 11 + 30


def test_the_calculator_returns_past_its_literals(profiled):
    profile = profiled("main: rst 0x28\n db 0xa1, 0xa1, 0x0f, 0x02, 0x38\n nop\n ret")
    assert profile.routines["main"].own == 25
    assert profile.routines["ROM 0x0028 FP-CALC"].inclusive == profile.tstates - 25


def test_code_that_is_made_while_it_runs(profiled):
    profile = profiled("main: ld hl,0xc900\n ld (0xa000),hl\n call 0xa000\n ret")
    assert figures(profile)["0xa000"] == (14, 14, 1, 0)
    assert {"0xa000 nop", "0xa001 ret"} < {line.text for line in profile.lines}


def test_code_in_contended_memory(profiled, contended):
    profile = profiled(" org 0x6000\nmain: ld bc,3000\n ld hl,0x4000\n ld de,0x4001\n ldir\n ret")
    assert profile.contended == contended
    assert (profile.lines[0].tstates > 21 * 3000) == contended
    assert profile.lines[0].passes == 3000


def test_several_calls_add_up(adds_up):
    program = Program(assemble_text("twice: call once\nonce: djnz once\n ret"))
    with profiling(program) as profile:
        program.time("twice", [{"b": b} for b in range(1, 6)])
    adds_up(profile, program.tstates)
    assert figures(profile)["once"][2:] == (5, 5)


PIECES = [
    "nop",
    "inc ix",
    "push ix\n pop hl",
    "halt",
    "ld bc,900\n ld hl,0xa000\n ld de,0xa001\n ldir",
]
PIECES += ["call {}", "call c,{}", "jp {}", "jp nc,{}", "ld hl,{}\n jp (hl)", "ccf", "ret c", "ret"]


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4), min_size=1, max_size=4))
def test_any_program_adds_up(routines):
    source = "".join(
        f"r{n}: " + "\n ".join(pieces).replace("{}", f"r{n + 1}") + "\n"
        for n, pieces in enumerate(routines)
    )
    program = Program(assemble_text(f"{source}r{len(routines)}: ret"))
    plain = program.call().tstates
    program.reset()
    with profiling(program) as profile:
        program.call()
    assert sum(line.tstates for line in profile.lines) == plain
    assert profile.routines["r0"].inclusive == plain
    for routine in profile.routines.values():
        assert routine.own == sum(routine.own_by_line.values())


def test_labels_in_a_macro_start_no_routine(profiled):
    profile = profiled("""
step    macro level
        local clear
        add hl,hl
mark_ ## level:
        jr nc,clear
        inc hl
clear:
        endm
        org 32768
main:   ld b,2
again:  step 1
        djnz again
        ret
""")
    assert list(profile.routines) == ["main"]
