"""Several programs in one comparison."""

import re
from pathlib import Path

import pytest

PICTURE = bytes(300) + b"\xff" * 200 + bytes(range(12))
COPY = "ld bc,512\nldir\nret\n"
UNPACK = """
pair:   ld a,(hl)
        or a
        ret z
        ld b,a
        inc hl
        ld a,(hl)
        inc hl
run:    ld (de),a
        inc de
        djnz run
        jr pair
"""
RUNS = bytes([255, 0, 45, 0, 200, 255, *(n for byte in range(12) for n in (1, byte)), 0])


def program(name, packed_case, data):
    return f"""
        [programs.{name}]
        source = "{name}.asm"
        {data}
        memory = {{ packed = 600, screen = 512 }}
        cases = [{{ in = {{ {packed_case} hl = "packed", de = "screen" }}, out = {{ screen = {{ file = "picture.scr" }} }} }}]
    """  # noqa: E501


@pytest.fixture
def unpackers(put, tmp_path):
    (tmp_path / "picture.scr").write_bytes(PICTURE)
    (tmp_path / "picture.rle").write_bytes(RUNS)
    screen = "screen equ 49152\n"
    put(
        copy_asm=f'{screen}{COPY}packed: incbin "picture.scr"',
        padded_asm=f"{screen}packed equ 50000\nnop\n{COPY}",
        unrolled_asm=f'{screen}rept 512\nldi\nendm\nret\npacked: incbin "picture.scr"\nafter:',
        runs_asm=f"{screen}{UNPACK}packed: ds 600",
        zxbench_toml="version = 1"
        + program("copy", "", 'data = "packed"')
        + program("padded", 'packed = { file = "picture.scr" },', "")
        + program("unrolled", "", 'data = { packed = "after" }')
        + program("runs", 'packed = { file = "picture.rle" },', "data = { packed = 600 }"),
    )
    return "compare --program copy --program padded --program unrolled --program runs"


def test_four_unpackers_need_only_toml(cli, unpackers):
    records = cli(f"{unpackers} --json").records
    assert [
        (one["variant"], one["bytes"], one["wrong"], one["best_trade_off"]) for one in records
    ] == [
        ("copy", 6, 0, True),
        ("padded", 7, 0, False),
        ("unrolled", 1025, 0, True),
        ("runs", 13, 0, False),
    ]
    assert records[0]["mean_tstates"] == 10 + 512 * 21 - 5 + 10
    out = cli(unpackers).out
    assert "from the smallest to the fastest: copy, unrolled." in out
    assert "paired by their order" in out


def test_a_case_from_a_file_is_short_and_replays(cli, unpackers):
    Path("picture.rle").write_bytes(RUNS.replace(b"\xc8\xff", b"\xc8\xfe"))
    out = cli(unpackers).out
    [replay] = re.findall(r"replay: zxbench (.*)", out)
    assert 'packed={file="picture.rle"}' in replay
    assert "differs in 200 of 512 bytes: offset 0x012c is 0xfe, not 0xff" in cli(replay).out


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("picture.rle", "nowhere.rle", "nowhere.rle: cannot read it"),
        ('file = "picture.rle"', 'path = "picture.rle"', "is not a file"),
        ("screen = 512", "screen = 511", "512 bytes do not fit in screen"),
        ('data = "packed"', 'data = "picked"', "data: the program has no global label 'picked'"),
        ("{ packed = 600 }", "{ packed = -1 }", "data.packed: -1 is not a label or a size"),
        ('{ packed = "after" }', '{ after = "packed" }', "packed comes before after"),
    ],
)
def test_mistakes_are_named(cli, edit, unpackers, old, new, cause):
    edit("zxbench.toml", old, new)
    ran = cli(unpackers)
    assert (ran.status, cause in ran.err) == (2, True), ran.err


def test_the_page_leads_with_bytes_and_has_no_idle_chart(cli, unpackers):
    page = cli(f"{unpackers} --html -").out
    assert page.count("<svg") == 1
    assert page.index("Bytes against T-states") < page.index("<table")


def two_programs(put, first, second):
    put(
        f_asm="turn: djnz turn\nret",
        zxbench_toml=f"""version = 1
            [programs]
            one = {{ source = "f.asm", {first} }}
            two = {{ source = "f.asm", {second} }}""",
    )
    return "compare --program one --program two"


def test_the_same_cases_in_another_order_are_lined_up(cli, put):
    command = two_programs(
        put, "cases = [{in={b=1}}, {in={b=9}}]", "cases = [{in={b=9}}, {in={b=1}}]"
    )
    one, two = cli(f"{command} --by-case --json").records
    assert one["by_case"] == two["by_case"]


def test_unlike_cases_are_refused(cli, put):
    command = two_programs(put, "inputs.b = {from=1, to=200}", "inputs.b = {from=1, to=150}")
    assert "have different cases" in cli(command).err
    assert cli(f"{command} --case b=3").status == 0


def test_solvers_are_compared_on_the_same_games(cli):
    command = "compare --solver descent --solver fast --cases 6 --no-fixed --by-case --no-counters"
    descent, fast = cli(f"{command} --json").records
    assert [one["case"] for one in descent["by_case"]] == [one["case"] for one in fast["by_case"]]
    assert (descent["program"], fast["variant"], fast["lost"]) == ("descent", "fast", 0)
    assert "fixed" not in cli(command.replace("--cases 6", "--cases 1")).out


def test_an_option_goes_to_the_programs_that_have_it(cli):
    command = "compare --solver classic --solver fast --case '1 2 3' --no-counters --json"
    records = cli(f"{command} --vary multiply").records
    assert [one["program"] for one in records] == ["classic", "classic", "fast"]
    assert "there is no option 'nothing'" in cli(f"{command} --vary nothing").err


def test_programs_may_share_a_source(cli, put):
    ran = cli(two_programs(put, "inputs.b = [1, 9]", "inputs.b = [1, 9]"))
    assert (ran.status, "same bytes" in ran.err) == (0, False)


def test_the_report_names_the_programs_that_were_run_differently(cli, put):
    judged = "cases = [{in={b=1}, out={b=0}}]"
    out = cli(two_programs(put, judged, 'inputs.b = [1], machine = "128k"')).out
    assert "; contention modelled for one; 128K, contention modelled for two\n" in out
    assert "\ntwo: Every case was timed, not judged" in out
