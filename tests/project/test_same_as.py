import re
import shlex
import tempfile
from pathlib import Path

import pytest
from PIL import Image

COPY = """
        org 32768
copy:   ld de,16384
        ld bc,4
        ldir
        ret
sprite: ds 4
"""
TABLE = """
memory = { sprite = 4, screen = { at = 16384, size = 6912 } }
inputs = { hl = "sprite", sprite = { random = true } }
phase = 0
interrupts = false
"""
QUICK = "--program new --cases 20"


@pytest.fixture
def pair(put, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def write(new, old=COPY, outputs='["hl", "screen"]', table=TABLE):
        programs = f'[programs.old]\nsource = "old.asm"\n{table}\n'
        programs += f'[programs.new]\nsource = "new.asm"\nsame_as = "old"\n{table}\n'
        programs += f"outputs = {outputs}" if outputs else ""
        put(old_asm=old, new_asm=new, zxbench_toml=f"version = 1\n{programs}")

    return write


UNROLLED = COPY.replace("ld bc,4\n        ldir", "ldi\n ldi\n ldi\n ldi")


def test_a_routine_agrees_although_its_labels_have_moved(cli, pair):
    pair(UNROLLED)
    [record] = cli("check --program new --workers 2 --json").records
    assert (record["passed"], record["lapses"], record["cases"]) == (True, {}, 1026)
    assert (record["exhaustive"], record["possible_cases"]) == (False, None)


def test_a_pointer_is_wrong_if_it_has_not_moved_with_its_block(cli, pair):
    pair(COPY, old=COPY.replace("ret", "dec hl\n ret"))
    assert "hl is 32781, not 32780" in cli(f"check {QUICK}").out


def test_a_pointer_to_any_label_moves_with_it(cli, pair):
    old, table = "ld de,text\n add hl,de\n ret\ntext: ds 4", "inputs = { hl = [0, 3] }"
    pair(f"nop\n {old}", old, '["hl"]', table)
    assert cli("check --program new").status == 0
    pair(f"dec hl\n {old}", old, '["hl"]', table)
    assert "hl is 32773, not 32774" in cli("check --program new").out


def test_a_number_that_could_be_an_address_is_compared_as_it_is(cli, pair):
    table = "memory = { sprite = 4 }\ninputs = { hl = { from = 32700, to = 32800 } }"
    pair("nop\n inc hl\n ret\nsprite: ds 4", "inc hl\n ret\nsprite: ds 4", '["hl"]', table)
    assert cli("check --program new").status == 0


def test_what_neither_build_writes_is_the_same_in_both(cli, pair):
    table = "memory = { spare = { at = 50000, size = 9 } }\ninputs = { a = [1, 2] }"
    store = "ld (50000),a\n ret"
    pair(f"org 40000\n {store}", store, '["spare", "bc", "carry"]', table)
    assert cli("check --program new").status == 0


def test_a_blocks_name_stands_for_its_own_address_in_each_program(cli, pair, edit):
    table = 'memory = { box = { at = 50000, size = 1 } }\ninputs = { hl = "box", box = [[7]] }'
    pair("ld a,(hl)\n ret", "ld a,(50001)\n ret", '["a"]', table)
    edit("zxbench.toml", "50000", "50001")
    assert cli("check --program new").status == 0


def test_only_random_data_shows_a_swap_and_its_replay_is_short(cli, pair):
    pair(COPY.replace("ret", "ld a,(sprite)\n ld (16385),a\n ret"))
    for fill in (0, 255):
        case = f'hl="sprite", sprite={{fill={fill}}}'
        assert cli(f"check --program new --case '{case}'").status == 0
    failure = cli(f"check {QUICK} --json").records[0]["failures"][0]
    assert re.fullmatch(r'hl="sprite", sprite=\{random=\d+\}', failure["case"])
    assert "screen differs in 1 of 6,912 bytes: offset 0x0001" in failure["message"]
    picture = Image.open(failure["message"].rpartition(": ")[2]).convert("RGB")
    assert (255, 225, 130) in {colour for _, colour in picture.getcolors(1 << 16)}
    assert cli(shlex.join(shlex.split(failure["replay"])[1:])).status == 1


@pytest.mark.parametrize(("test", "fill"), [("or a", 0), ("inc a", 255)])
def test_all_zeros_and_all_ones_are_fixed_cases(cli, pair, test, fill):
    pair(COPY.replace("ld de", f"ld a,(hl)\n {test}\n ret z\n ld de"))
    [record] = cli("check --program new --cases 0 --json").records
    assert [one["case"] for one in record["failures"]] == [f'hl="sprite", sprite={{fill={fill}}}']


def test_an_original_that_crashes_fails_the_check(cli, pair):
    pair(COPY, old=COPY.replace("ret", "di\n halt"))
    ran = cli(f"check {QUICK}")
    assert ran.status == 1
    assert "old fails, so there is nothing to agree with" in ran.out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('outputs = ["hl", "screen"]', "", "outputs: nothing would be compared"),
        ('["hl", "screen"]', "[]", "outputs: nothing would be compared"),
        ('"screen"]', '"scren"]', "did you mean 'screen'?"),
        ('same_as = "old"', 'same_as = "olde"', "there is no program 'olde'"),
        ('same_as = "old"', 'same_as = "new"', "new -> new is a cycle"),
        ('"old.asm"', '"old.asm"\nsame_as = "new"', "new -> old -> new is a cycle"),
        ("at = 16384", "at = 60000", "6,912 bytes at 60000 do not lie within the RAM"),
        ('hl = "sprite"', "hl = { random = true }", "only a block in `memory` can be random"),
    ],
)
def test_a_mistake_is_named(cli, pair, edit, old, new, message):
    pair(COPY)
    edit("zxbench.toml", old, new)
    ran = cli("check --program new")
    assert ran.status == 2
    assert message in ran.err


def test_compare_ranks_the_original_and_finds_a_difference(cli, pair):
    command = "compare --program old --program new --cases 5"
    pair(UNROLLED)
    assert "Fastest: new, at 0." in cli(command).out
    pair(UNROLLED.replace("ldi", "inc hl", 1))
    ran = cli(command)
    assert "Fastest that loses no answers: old" in ran.out
    assert Path(re.search(r"\S+\.diff\.png", ran.out)[0]).exists()


def test_a_sweep_goes_out_of_date_with_the_original(cli, pair, edit):
    pair(
        "add a,a\n ret", "sla a\n ret", '["a", "carry"]', "inputs = { a = { from = 0, to = 255 } }"
    )
    assert cli("sweep --program new").status == 0
    assert cli("sweep --program new --status").status == 0
    edit("old.asm", "sla a", "rlc a")
    assert cli("sweep --program new --status").status == 1
    ran = cli("sweep --program new --results other.json")
    assert ran.status == 1
    assert "a is 0, not 1" in cli(ran.out.partition("replay: zxbench ")[2]).out
