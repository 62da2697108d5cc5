import struct
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skoolkit.tape import write_pzx

from zxbench import Block, Image, InputError, assemble_text, load_image, loading_tape, tokenise_text
from zxbench.formats.recording import read_programs, read_recording
from zxbench.formats.tap import code_blocks, program_blocks, tape_bytes

TZX = b"ZXTape!\x1a\1\x14"
STOP = b"\x20\0\0"
GAME = assemble_text("org 40000\n ld hl,1982\n ld de,2024\n ld bc,$A55A\n ei\ndone: jr done")
DONE = GAME.address("done")
# It times pulses with a loop of its own. The block's flag goes just below GAME.
LOADER = """
        di
        ld hl,39999
        ld d,SIZE + 2
        ld e,50
pilot:  call pulse
        dec e
        jr nz,pilot
sync:   call pulse
        cp SHORT
        jr nc,sync
        call pulse
byte:   ld (hl),1
next:   call pulse
        call pulse
        cp SHORT
        ccf
        rl (hl)
        jr nc,next
        inc hl
        dec d
        jr nz,byte
        jp 40000
pulse:  ld b,0
wait:   inc b
        ld a,$7F
        in a,(254)
        xor c
        and $40
        jr z,wait
        xor c
        ld c,a
        ld a,b
        ret
"""


def standard(blocks):
    return b"".join(b"\x10\xe8\3" + tape_bytes([block]) for block in blocks)


def turbo(data):
    body = tape_bytes([Block(255, data)])[2:]
    timings = struct.pack("<6HBH", 1200, 400, 400, 400, 900, 500, 8, 0)
    return b"\x11" + timings + len(body).to_bytes(3, "little") + body


def loader(short):
    image = assemble_text(LOADER, defines={"SIZE": len(GAME.code), "SHORT": short})
    return loading_tape("loader", [image], start=image.origin)


def basic(text):
    return program_blocks("a", tokenise_text(f"#autostart 1\n1 {text}"))


@pytest.fixture
def run(cli, tmp_path):
    def run(name, content, flags=""):
        (tmp_path / name).write_bytes(content)
        return cli(f"run {name} --json {flags}")

    return run


def test_a_tzx_at_the_usual_speed_runs_as_the_tap_does(run):
    blocks = loading_tape("game", [GAME], start=GAME.origin)
    described = TZX + b"\x30\2hi" + standard(blocks)
    records = [
        run(name, content, f"--stop-at {DONE}").records
        for name, content in [
            ("a.tap", tape_bytes(blocks)),
            ("a.tzx", described),
            ("b.tap", described),
        ]
    ]
    assert records[0] == records[1] == records[2]


@pytest.mark.parametrize("machine", ["48k", "128k"])
@pytest.mark.parametrize("kind", ["turbo", "usual speed"])
def test_a_loader_of_its_own_is_simulated(run, kind, machine):
    if kind == "turbo":
        content = TZX + standard(loader(12)) + turbo(GAME.code)
    else:
        content = tape_bytes([*loader(27), Block(255, GAME.code)])
    (record,) = run("a.tzx", content, f"--stop-at {DONE} --machine {machine}").records
    assert (record["registers"]["hl"], record["registers"]["de"]) == (1982, 2024)
    assert record["tstates"] < 1000


def test_blocks_that_are_left_unread_are_refused_unless_the_tape_says_to_stop(run):
    content = TZX + standard(loader(12)) + turbo(GAME.code)
    ran = run("a.tzx", content + turbo(b"level 2"), f"--stop-at {DONE}")
    assert (ran.status, "1 of the tape's blocks unread" in ran.err) == (2, True)
    ran = run("a.tzx", content + STOP + turbo(b"level 2"), f"--stop-at {DONE}")
    assert (ran.err, 40 < ran.records[0]["tstates"] < 1000) == ("", True)


def test_blocks_near_the_roms_speed_can_be_loaded_after_a_key(run):
    def slow(block):
        body = tape_bytes([block])[2:]
        timings = struct.pack("<6HBH", 2200, 700, 700, 900, 1800, 3000, 8, 0)
        return b"\x11" + timings + len(body).to_bytes(3, "little") + body

    blocks = basic('PAUSE 0: LOAD "" CODE: PRINT PEEK 40000') + code_blocks("b", 40000, b"\x2a")
    (record,) = run("a.tzx", TZX + b"".join(map(slow, blocks)), "--keys x").records
    assert "42" in "".join(record["screen"])


def pulses_of(block):
    bits = f"{int.from_bytes(tape_bytes([block])[2:]):0{8 * len(block.data) + 16}b}"
    return [*[2168] * 3223, 667, 735, *(855 << int(bit) for bit in bits for _ in "12"), 945]


def with_length(kind, body):
    return bytes([kind]) + struct.pack("<I", len(body)) + body


def direct(block):
    levels = "".join(str(n % 2) * round(one / 79) for n, one in enumerate(pulses_of(block)))
    levels += "0" * (800 - len(levels) % 8)
    data = int(levels, 2).to_bytes(len(levels) // 8)
    return struct.pack("<BHHB", 0x15, 79, 1000, 8) + len(data).to_bytes(3, "little") + data


def csw(block):
    samples = bytes(round(one / 70) for one in pulses_of(block)) + b"\0\0\4\0\0"
    heading = struct.pack("<H3sBI", 1000, (50_000).to_bytes(3, "little"), 2, len(samples) - 4)
    return with_length(0x18, heading + zlib.compress(samples))


def generalized(block):
    body = tape_bytes([block])[2:]
    heading = struct.pack("<HIBBIBB", 1000, 2, 2, 2, 8 * len(body), 2, 2)
    pilot = struct.pack("<BHHBHHBHBH", 0, 2168, 0, 0, 667, 735, 0, 3223, 1, 1)
    bits = struct.pack("<BHHBHH", 0, 855, 855, 0, 1710, 1710)
    return with_length(0x19, heading + pilot + bits + body)


def pure(block):
    body = tape_bytes([block])[2:]
    start = struct.pack("<BHHBBHHBHHBH", 0x12, 2168, 3223, 0x13, 2, 667, 735, 0x14, 855, 1710, 8, 9)
    return start + len(body).to_bytes(3, "little") + body


@pytest.mark.parametrize("encoded", [direct, csw, generalized, pure])
def test_the_rom_loads_a_block_of_any_kind(run, encoded):
    *start, code = loading_tape("game", [GAME], start=GAME.origin)
    (record,) = run("a.tzx", TZX + standard(start) + encoded(code), f"--stop-at {DONE}").records
    assert (record["ending"], record["registers"]["hl"]) == ("stopped", 1982)


def test_jumps_loops_and_calls_give_the_order_of_the_blocks(tmp_path):
    a, b, c, d = (standard([Block(255, letter.encode())]) for letter in "abcd")
    jump, call, loop, end, back = b"\x23\2\0", b"\x26\2\0\5\0\7\0", b"\x24\2\0", b"\x25", b"\x27"
    parts = [jump, a, call, loop, b, end, b"\x23\5\0", c, back, d, back, b"\x2a\0\0\0\0", a]
    (path := tmp_path / "a.tzx").write_bytes(TZX + b"".join(parts))
    for is_48k, order in [(True, b"cdbb"), (False, b"cdbba")]:
        assert (
            b"".join(one.data for one in read_recording(path, is_48k=is_48k).tape.blocks) == order
        )


def test_a_pzx_runs_as_the_tap_does(run, tmp_path):
    blocks = loading_tape("game", [GAME], start=GAME.origin)
    write_pzx(tmp_path / "made.pzx", [tape_bytes([block])[2:] for block in blocks])
    content, flags = (tmp_path / "made.pzx").read_bytes(), f"--stop-at {DONE}"
    expected = run("a.tap", tape_bytes(blocks), flags).records
    assert run("a.pzx", content + b"note\1\0\0\0x", flags).records == expected
    assert "truncated" in run("a.pzx", content[:-1]).err
    assert "version 2 of PZX" in run("a.pzx", content[:8] + b"\2" + content[9:]).err


def test_a_block_with_no_header_is_found_where_the_rom_put_it(tmp_path):
    call = f"ld ix,40000\n ld de,{len(GAME.code)}\n ld a,255\n scf\n jp $0556"
    blocks = loading_tape("a", [assemble_text(call)], start=32768)
    (tmp_path / "a.tap").write_bytes(tape_bytes([*blocks, Block(255, GAME.code)]))
    image = load_image(tmp_path / "a.tap")
    assert (image.snapshot, image.segments[1:]) == (None, GAME.segments)


def test_reading_the_keyboard_is_not_loading(tmp_path):
    poll = assemble_text("again: in a,(254)\n jr again")
    blocks = [*loading_tape("a", [poll], start=32768), Block(255, GAME.code)]
    (tmp_path / "a.tap").write_bytes(tape_bytes(blocks))
    assert load_image(tmp_path / "a.tap").snapshot is None


def test_damage_is_an_error_in_any_block_that_the_rom_may_read(run):
    code = tape_bytes(code_blocks("extra", 40000, b"xy"))[:-1] + b"\0"
    unread = run("a.tap", tape_bytes(basic("PRINT 6*7")) + code)
    assert unread.status == 2
    assert 'a.tap: block 4 (the data of "extra") has a bad checksum' in unread.err
    read = run("a.tap", tape_bytes(basic('LOAD "" CODE')) + code)
    assert (read.status, "has a bad checksum" in read.err) == (2, True)


def test_a_listing_needs_only_the_basic_to_be_sound(tmp_path):
    path, program = tmp_path / "a.tzx", basic("CLS")
    path.write_bytes(TZX + standard(program + code_blocks("extra", 40000, b"xy"))[:-1] + b"\0")
    (listed,), (warning,) = read_programs(path)
    assert (listed.data, "block 4" in warning) == (program[1].data, True)
    path.write_bytes(TZX + standard(program)[:-1] + b"\0")
    with pytest.raises(InputError, match=r"block 2 .* bad checksum"):
        read_programs(path)


def test_a_128k_tape_puts_each_file_in_its_bank(load, tmp_path):
    page = 'POKE 23388,{0}: OUT 32765,{0}: LOAD "" CODE'
    blocks = basic(f"CLEAR 32767: {page.format(17)}: {page.format(19)}")
    blocks += code_blocks("one", 0xC000, b"\1") + code_blocks("three", 0xC000, b"\3")
    (tmp_path / "a.tap").write_bytes(tape_bytes(blocks))
    program = load("a.tap", machine="128k")
    assert (program.peek("1:0xC000"), program.peek("3:0xC000")) == (1, 3)


def test_a_picture_is_shown_and_not_run(run, cli, tmp_path):
    picture = b"\xc9" * 6144 + b"\x38" * 768
    ran = run("a.tap", tape_bytes(code_blocks("pic", 16384, picture)), "--png a.png")
    assert (ran.status, ran.records[0]["ending"]) == (0, "report")
    assert "only a picture" in ran.err
    assert set("".join(ran.records[0]["screen"])) == {"\ufffd"}


def test_code_in_the_screen_is_still_called(run):
    ran = run("a.tap", tape_bytes(code_blocks("a", 16384, b"\xc9")))
    assert ran.records[0]["ending"] == "returned"


def test_a_tape_of_basic_loads_in_a_test(load, tmp_path):
    (tmp_path / "a.tap").write_bytes(tape_bytes(basic("LET x=42")))
    program = load("a.tap")
    program.enter("RUN")
    assert program.spectrum.variables()["x"] == 42


NO_PILOT = struct.pack("<BHHBH", 0x14, 855, 1710, 8, 0) + b"\3\0\0\xff\1\xfe"
SOUND = TZX + standard(loading_tape("a", [Image(40000, b"\xc9")], start=40000)) + turbo(b"abc")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SOUND[:-1], "truncated"),
        (TZX, "no block that the ROM can load"),
        (SOUND + b"\x77", "block 6 is of the unknown type 0x77"),
        (SOUND + b"\x40\0\0\0\0", "block 6 is a snapshot"),
        (SOUND + b"\x23\0\0", "jumps and loops go on past"),
        (SOUND + b"\x23\x09\0", "leads off the tape"),
        (SOUND + with_length(0x18, b"\0\0\1\0\0\2\xff\xff\xff\xff"), "over 12,000,000 pulses"),
        (TZX + direct(Block(255, b"x")), "finds no BASIC program"),
        (TZX + b"\x15\1\0\0\0\x08\1\0\0\xaa", "too short to hold a block"),
        (TZX + standard(basic('LOAD "" CODE')) + NO_PILOT, "the tape does not load"),
        (b"ZXTape!\x1a\2\0", "version 2 of TZX"),
        (SOUND + b"\x19\0\0\0\0", "truncated or damaged"),
        (SOUND + b"\x24\xff\xff\x20\1\0\x25", "over 20,000 blocks"),
        (SOUND + b"\x12\1\0\xff\xff" * 200, "over the limit of an hour, or 12,000,000"),
        (SOUND + b"\x12\xff\xff\xff\xff" * 3, "over the limit of an hour"),
        (SOUND + bytes(5_000_000), "larger than the limit"),
    ],
    ids=range(16),
)
def test_bad_tzx_files(run, content, cause):
    ran = run("a.tzx", content)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


@settings(max_examples=200)
@given(st.integers(10, len(SOUND)), st.binary(max_size=30), st.integers(10, len(SOUND)))
def test_any_bytes_give_a_recording_or_an_input_error(tmp_path_factory, cut, noise, resume):
    path = tmp_path_factory.getbasetemp() / "noise.tzx"
    path.write_bytes(SOUND[:cut] + noise + SOUND[resume:])
    try:
        recording = read_recording(path)
    except InputError:
        return
    indices = [sound.index for sound in recording.sounds() if sound.index is not None]
    assert indices == list(range(len(recording.tape.blocks)))
