"""A round and the way out to BASIC in an independent emulator, as a 48K and as a 128K."""

import pytest

from compte.rules import Game
from zxbench import Spectrum
from zxbench.machine.screen import screen_text
from zxbench.numbers_game import block
from zxbench.numbers_game.judging import judge

SOLVER = 32768
FRAMES, FLAGS = 23672, 23611
IN_128_BASIC = 16
KEY_TABLE, KEYS_SCANNED, INTERRUPT = 0x0205, 0x02C2, 0x0038
FRAME_SECONDS = {"48": 69_888 / 3_500_000, "128": 70_908 / 3_546_900}
LAST_ROW = [0x50E0 + 256 * line + column for line in range(8) for column in range(4)]


def peeks(addresses):
    return [f"print [{address}]" for address in addresses]


def press(key):
    """Fuse's debugger has no keyboard, so the key is slipped in as the ROM ends its scan."""
    code = bytes(Spectrum().memory[KEY_TABLE:][:39]).index(key.upper().encode())
    return f"set $key {0xFF00 + code}"


def script(*stops):
    lines = ["set $key 0", "set $left 0"]
    for number, (where, *commands) in enumerate(stops, 1):
        ending = [] if commands[-1].startswith("exit") else ["continue"]
        lines += [where, f"commands {number}", *commands, *ending, "end"]
    return lines


@pytest.mark.parametrize("machine", FRAME_SECONDS)
def test_a_round_and_back_to_basic(cli, fuse, tmp_path, game_image, machine):
    assert cli("build --solver fast").status == 0

    def at(label, offset=0):
        return f"tbreak {game_image.address(label) + offset}"

    after_a_call = 3
    printed = fuse(
        tmp_path / "compte.tap",
        script(
            (f"break {KEYS_SCANNED} if $key", "set z80:de $key", "set $key 0"),
            (at("ask_language"), *peeks([FLAGS]), press("f")),
            (at("show_menu"), press("1")),
            (at("run_clock"), "print spectrum:frames"),
            (at("end_step"), "print spectrum:frames"),
            (at("show_spectrum"), *peeks(range(SOLVER, SOLVER + 86))),
            (at("offer_more", 2 * after_a_call), press("m")),
            (at("choose_play", after_a_call), press("0")),
            (at("say_goodbye"), f"set {FRAMES} 0", "set $left 1"),
            (f"break {INTERRUPT} if $left && [{FRAMES}] == 50", *peeks(LAST_ROW), "exit 0"),
        ),
        machine,
    )

    flags, start, end, *rest = printed
    solver, last_row = bytes(rest[:86]), rest[86:]
    assert bool(flags & IN_128_BASIC) == (machine == "128")
    assert (end - start) * FRAME_SECONDS[machine] == pytest.approx(45, abs=0.15)
    game = Game(solver[5:11], int.from_bytes(solver[11:13], "little"))
    assert judge(game, block.unpack_outputs(solver[block.OUTPUTS :])).is_optimal
    memory = Spectrum().memory
    for address, byte in zip(LAST_ROW, last_row, strict=True):
        memory[address] = byte
    assert screen_text(memory)[23].startswith("0 OK")
