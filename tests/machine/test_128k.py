"""The 128K as a machine. Guards, labels and profiles on it are tested with their own layers."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zxbench import (
    Block,
    Ending,
    Hardware,
    InputError,
    Spectrum,
    assemble,
    assemble_text,
    read_tape,
    tokenise_text,
    write_tape,
)
from zxbench.formats.locations import located
from zxbench.formats.tap import code_blocks, program_blocks

FRAME = 70_908
PAGE = "ld bc,$7ffd\nld a,{}\nout (c),a\n".format


def ran(source, machine="128k", **keywords):
    spectrum = Spectrum(machine=machine)
    spectrum.load(assemble_text(f"org 32768\n{source}\nret"))
    return spectrum, spectrum.call(32768, **keywords)


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(st.integers(0, 0x2F), st.sampled_from([0x7000, 0xB000, 0xF000])), max_size=12
    )
)
def test_paging_follows_a_model_of_the_latch(steps):
    source, latch, banks = "di\n", 0x10, [0] * 8
    for mark, (value, address) in enumerate(steps, 1):
        source += PAGE(value) + f"ld a,({address})\nadd a,{mark}\nld ({address}),a\n"
        latch = latch if latch & 0x20 else value
        banks[{0x7000: 5, 0xB000: 2, 0xF000: latch & 7}[address]] += mark
    spectrum = Spectrum(machine="128k")
    spectrum.load(assemble_text(f"org 32768\n{source}ret"))
    for bank in range(8):
        spectrum.engine.store(located(0xF000, bank), b"\0")
    loaded = spectrum.save()

    for _ in range(2):
        assert spectrum.call(32768).ending is Ending.RETURNED
        assert [spectrum.read(located(0xF000, bank), 1)[0] for bank in range(8)] == banks
        assert spectrum.memory[0xF000] == banks[latch & 7]
        assert spectrum.memory[1] == (0xAF if latch & 0x10 else 0x01)
        spectrum.restore(loaded)


@pytest.mark.parametrize("contended", [True, False])
@pytest.mark.parametrize(
    ("port", "pages"), [(0x7EFD, True), (0x0001, True), (0xFFFD, False), (0x7FFF, False)]
)
def test_any_port_with_bits_1_and_15_low_pages(port, pages, contended):
    spectrum = Spectrum(machine="128k", contended=contended)
    spectrum.load(assemble_text(f"ld bc,{port}\nld a,$13\nout (c),a\nld a,($f000)\nret"))
    spectrum.engine.store(located(0xF000, 3), b"\x4d")
    assert (spectrum.call(32768).registers.a == 0x4D) == pages


@pytest.mark.parametrize(("written", "read"), [(0xF000, 0xB000), (0xB000, 0xF000)])
def test_what_python_writes_to_a_bank_that_is_seen_twice_is_in_both_places(written, read):
    spectrum, _ = ran(PAGE(0x12) + f"ret\nld a,({read})")
    spectrum.memory[written] = 77
    assert spectrum.call(32768 + 8).registers.a == 77


@pytest.mark.parametrize("bank", range(8))
def test_the_odd_banks_are_contended(bank):
    _, run = ran(PAGE(0x10 + bank) + "ld a,($c000)\n" * 20, phase=14_400)
    _, uncontended = ran(PAGE(0x10 + bank) + "ld a,($8000)\n" * 20, phase=14_400)
    assert (run.tstates > uncontended.tstates) == bool(bank % 2)


@pytest.mark.parametrize(("late", "interrupts"), [(35, 1), (36, 0)])
def test_the_frame_and_the_interrupt_have_their_lengths(late, interrupts):
    # The interrupt is first accepted after the instruction that follows EI.
    spectrum, _ = ran("di\n" + "nop\n" * 9 + "ei\nnop", phase=FRAME + late - 48)
    assert spectrum.engine.interrupts == interrupts


def test_the_sound_chip_keeps_the_bits_that_it_has():
    select = "ld bc,$fffd\nld a,{}\nout (c),a\n".format
    write = "ld b,$bf\nld a,$ff\nout (c),a\n"
    spectrum, run = ran(select(0) + write + select(1) + write + "ld b,$ff\nin a,(c)")
    assert run.registers.a == 0x0F
    assert spectrum.snapshot().snapshot.ay_registers[:3] == b"\xff\x0f\0"


def test_the_second_screen_is_shown_when_it_is_selected():
    spectrum, _ = ran("")
    spectrum.enter('PRINT "first"')
    first, picture = spectrum.screen_text(), spectrum.screen_png()
    spectrum.engine.store(located(0xC000, 7), spectrum.read(0x4000, 6912))
    spectrum.memory[0x4000:0x5800] = bytes(0x1800)
    assert not spectrum.screen_text()[0].strip()
    spectrum.engine.page(0x08)
    assert (spectrum.screen_text(), spectrum.screen_png()) == (first, picture)
    assert first[0].strip() == "first"


def test_128_basic_runs_programs_and_commands():
    spectrum = Spectrum(machine="128k")
    spectrum.load_basic(tokenise_text("10 INPUT a\n20 PRINT a*2"))
    spectrum.type_keys("2\n")
    assert spectrum.enter("RUN").report == "0 OK, 20:1"
    assert (spectrum.screen_text()[0].strip(), spectrum.variables()) == ("4", {"a": 2})
    assert spectrum.enter("30 PRINT 1/0").ending is Ending.NEEDS_KEY
    assert spectrum.enter("GO TO 30").report == "6 Number too big, 30:1"


def test_a_tape_goes_through_the_tape_loader_into_128_basic():
    program = tokenise_text(
        '10 PRINT "z"',
    )
    play_token = 0xA4
    code = program.code[:4] + bytes([play_token]) + program.code[5:]
    spectrum = Spectrum(machine="128k")
    spectrum.load_tape(program_blocks("p", replace(program, code=code, autostart=10)))
    assert spectrum.run().report == "k Invalid note name, 10:1"
    assert spectrum.run().ending is Ending.NEEDS_KEY
    assert spectrum.screen_text()[-1].strip() == "k Invalid note name, 10:1"


@pytest.mark.parametrize("machine", ["48k", "128k"])
@pytest.mark.parametrize(
    "entry", ["call $0556", "inc d\nex af,af'\ndec d\ndi\ncall $0562\nei"], ids=["top", "midway"]
)
def test_a_loader_may_enter_the_roms_routine_late(cli, tmp_path, machine, entry):
    image = assemble_text(
        f"org 32768\nld ix,40000\nld de,2\nld a,255\nscf\n{entry}\nld bc,(40000)\ndone: ret"
    )
    loader = replace(
        tokenise_text('10 CLEAR 32767: LOAD ""CODE: RANDOMIZE USR 32768'), autostart=10
    )
    blocks = [
        *program_blocks("l", loader),
        *code_blocks("l", 32768, image.code),
        Block(255, b"\x2a\0"),
    ]
    write_tape(tmp_path / "l.tap", blocks)
    done = cli(f"run l.tap --machine {machine} --stop-at {image.address('done')} --json")
    registers = done.records[0]["registers"]
    assert (registers["bc"], registers["a"], registers["carry"]) == (42, 0, 1)


def test_the_flag_chooses_the_machine_and_its_clock(cli, put):
    marks = [PAGE(0x10 + bank) + f"ld a,{bank}\nld ($c000),a\n" for bank in (1, 3)]
    put(f_asm="org 32768\n" + "".join(marks) + PAGE(0x11) + "ld a,($c000)\nret")
    plain, paged = cli("run f.asm --json"), cli("run f.asm --machine 128k --json")
    assert (plain.records[0]["registers"]["a"], "--machine 128k" in plain.err) == (3, True)
    record = paged.records[0]
    assert (record["registers"]["a"], record["contended"], paged.err) == (1, True, "")
    assert record["seconds"] == pytest.approx(record["tstates"] / 3_546_900)
    put(g_asm="jr $")
    record = cli("run g.asm --machine 128k --limit 0.1s --json").records[0]
    assert 0 <= record["tstates"] - 354_690 < 23


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--machine 16k", "there is no machine '16k'; use 48k or 128k"),
        ("--machine 128k --clock 7", "a 128K is modelled at 3.5469 MHz only"),
        ("--machine 128k --rom f.asm", "join ROM 0 and ROM 1"),
        ("--machine 128k --rom zeros.rom", "does not start up"),
        ("--call 3:0xC000", "a 48K has no 3:0xc000; use --machine 128k"),
        ("--machine 128k --call 8:0xC000", "there is no bank 8"),
        ("--machine 128k --stop-at 3:0x8000", "not at 0x8000"),
    ],
)
def test_a_machine_that_cannot_be_is_refused(cli, put, tmp_path, flags, cause):
    put(f_asm="ret")
    (tmp_path / "zeros.rom").write_bytes(b"\xf3\x76" + bytes(32766))
    done = cli(f"run f.asm {flags}")
    assert (done.status, cause in done.err) == (2, True), done.err


def test_hardware_is_one_value_however_it_is_written():
    assert Hardware(machine="128K") == Hardware(machine="128k", clock_mhz=3.5469)


COUNTER = """
        org 32768
again:  inc hl
        ld ($c000),hl
        ld a,l
        and 7
        or $10
        ld bc,$7ffd
        out (c),a
wait:   djnz wait
        jr again
"""


@pytest.mark.parametrize("machine", ["48k", "128k"])
@pytest.mark.parametrize("moment", [0, 50_000, 69_888, FRAME])
def test_a_snapshot_goes_on_as_the_machine_would_have(machine, moment):
    first, second = (Spectrum(machine=machine, contended=True) for _ in range(2))
    first.load(assemble_text(COUNTER))
    first.call(32768, limit=moment, phase=40)
    second.load(first.snapshot())
    assert first.run(limit=200_000) == second.run(limit=200_000)
    assert first.snapshot() == second.snapshot()


def test_a_48k_snapshot_runs_on_a_128k_with_paging_locked_but_not_the_other_way():
    small, large = ran("", "48k")[0], ran("")[0]
    with pytest.raises(InputError, match="snapshot of a 128K, which a 48K cannot run"):
        small.load(large.snapshot())
    large.load(small.snapshot())
    assert large.memory[0x4000:] == small.memory[0x4000:]
    assert large.engine.ports.paging == 0x30


ALL_BANKS = """
        org 32768
start:  {interrupts}
        ld e,8
bank:   ld a,e
        dec a
        or $10
        ld bc,$7ffd
        out (c),a
        ld hl,worker
        push de
        ld de,$f000
        ld bc,worker_end - worker
        ldir
        call $f000
        pop de
        bit 1,e
        jr z,awake
        halt
awake:  dec e
        jr nz,bank
done:   jr done

worker: ld hl,$e000
        ld de,$e001
        ld bc,1500
        ldir
        ld b,200
ports:  in a,(254)
        out (254),a
        inc (hl)
        djnz ports
        ld bc,$fffd
        out (c),b
        in a,(c)
        ret
worker_end:

        org $9000
        ds 257,$91
        org $9191
        ei
        ret
"""


@pytest.mark.parametrize("interrupts", ["ld a,$90\nld i,a\nim 2", "im 1"], ids=["own", "rom"])
def test_a_count_over_all_banks_equals_fuse_to_the_tstate(cli, put, fuse, tmp_path, interrupts):
    put(banks_asm=ALL_BANKS.format(interrupts=interrupts))
    assert cli("build banks.asm").status == 0
    image, now = assemble(tmp_path / "banks.asm"), ["print spectrum:frames", "print ula:tstates"]
    frames, phase, countdown, end_frames, end_phase = fuse(
        tmp_path / "banks.tap",
        [
            *(f"tbreak {image.origin}", "commands 1", *now, "print [0x5B88]", "continue", "end"),
            *(f"tbreak {image.address('done')}", "commands 2", *now, "exit 0", "end"),
        ],
        machine="128",
    )

    spectrum = Spectrum(machine="128k")
    spectrum.load_tape(read_tape(tmp_path / "banks.tap"))
    spectrum.run(stop_at=image.origin)
    spectrum.memory[0x5B88] = countdown  # The ROM looks for a keypad on some interrupts only.
    run = spectrum.call(image.origin, stop_at=image.address("done"), phase=phase)

    assert run.tstates == (end_frames - frames) * FRAME + end_phase - phase
    assert run.tstates > 6 * FRAME
