import shutil
import subprocess
from pathlib import Path

import pytest

from zxbench import ProgramError, load_image
from zxbench.observe.coverage import Coverage

pytestmark = pytest.mark.usefixtures("sjasmplus_samples")
SELF_TIMES = {"start": 10 + 7 + 3 * 17 + 2 * 13 + 8 + 10, "maths.triple": 3 * 40}


def test_sld_gives_routines_and_lines(profile):
    routines, lines = profile("demo.bin --origin 0x8000 --symbols demo.sld")
    assert routines == SELF_TIMES
    assert (lines["demo.asm:11"], lines["maths.inc:5"]) == (1, 3)


def test_sym_gives_routines_but_neither_local_labels_nor_constants(profile):
    assert profile("demo.bin --origin 0x8000 --symbols demo.sym")[0] == SELF_TIMES


def test_both_together_say_what_the_sld_does(tmp_path):
    sld, sym = tmp_path / "demo.sld", tmp_path / "demo.sym"
    images = [
        load_image(tmp_path / "demo.bin", origin=0x8000, symbols=files)
        for files in (sld, [sym, sld])
    ]
    assert images[0] == images[1]
    assert (images[0].symbols["FACTOR"], images[0].symbols["start.again"]) == (7, 0x8005)
    assert images[0].span_at(images[0].address("table")) is None
    in_macro = images[0].span_at(0x800F)
    assert (in_macro.line.text.strip(), in_macro.expanded_from[0].text.strip()) == (
        "add hl,hl",
        "double",
    )


def test_coverage_and_errors_have_lines(load, tmp_path):
    program = load("demo.bin", origin=0x8000, symbols="demo.sld")
    coverage = Coverage(program)
    assert program.call("start").hl == 7 * 27
    lines = coverage.lines()[str(tmp_path / "maths.inc")]
    assert [number for number, ran in lines.items() if not ran] == [8, 9]
    with pytest.raises(ProgramError, match=r"HALT .* maths\.stuck\+1 \(.*maths\.inc:9\)"):
        program.call("maths.stuck")


def test_labels_at_one_address_keep_their_banks(cli, profile):
    arguments = "banks.sna --symbols banks.sld --stop-at done"
    assert cli(f"run {arguments} --json").records[0]["registers"]["e"] == 4
    routines, lines = profile(arguments)
    assert set(routines) == {"start", "add_one", "add_three"}
    assert lines["banks.asm:19"] == lines["banks.asm:26"] == 1


def test_a_symbol_file_that_lies_unused_is_pointed_out(cli):
    assert "demo.sld is not used; to name" in cli("run demo.bin --origin 32768").err
    assert "not used" not in cli("run demo.bin --origin 32768 --symbols demo.sym").err


def test_symbols_at_another_origin_are_refused(cli):
    for file in ("demo.sym", "demo.sld"):
        ran = cli(f"run demo.bin --origin 40000 --symbols {file} --limit 10")
        assert (ran.status, "none of its labels lies in the program" in ran.err) == (2, True)


def test_sources_are_found_with_the_include_flag(cli, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "maths.inc").rename(tmp_path / "lib" / "maths.inc")
    line = "profile demo.bin --origin 32768 --symbols demo.sld"
    assert "cannot find the source maths.inc" in cli(line).err
    assert "add hl,de" in cli(f"{line} -I lib").out


def test_its_source_gets_advice(cli):
    assert "seems to be written for sjasmplus (it has `DEVICE`)" in cli("run demo.asm").err


def test_a_binary_becomes_a_tape(cli):
    assert cli("build demo.bin --origin 32768 --symbols demo.sym --start start").status == 0
    ran = cli("run demo.tap --symbols demo.sym --stop-at maths.triple --json")
    assert ran.records[0]["registers"]["hl"] == 7


@pytest.mark.skipif(not shutil.which("sjasmplus"), reason="sjasmplus is not on PATH")
@pytest.mark.parametrize(("output", "origin"), [("demo.bin", 0x8000), ("banks.sna", None)])
def test_the_samples_mean_the_same_as_a_live_build(output, origin, tmp_path):
    output = tmp_path / output
    sld = output.with_suffix(".sld")
    stored = load_image(output, origin=origin, symbols=sld)
    output.unlink()
    source = Path(output.name).with_suffix(".asm")
    subprocess.run(["sjasmplus", f"--sld={sld}", source], cwd=tmp_path, check=True)
    live = load_image(output, origin=origin, symbols=sld)
    assert (live.labels, live.spans, live.start) == (stored.labels, stored.spans, stored.start)


def test_a_line_of_several_instructions_is_hit_once_and_a_repeated_line_each_time(profile):
    """`ld de,hl`, then `inc a` twice, then `rl bc` twice, and `ret`."""
    Path("fake.bin").write_bytes(bytes.fromhex("545d 3c3c cb11cb10cb11cb10 c9"))
    offsets = {1: [0, 1], 2: [2, 3], 3: [4, 6, 8, 10], 4: [12]}
    rows = (f"f.asm|{line}||0|2|{32768 + at}|T|\n" for line in offsets for at in offsets[line])
    Path("fake.sld").write_text("".join(rows))
    _, hits = profile("fake.bin --origin 32768 --symbols fake.sld")
    assert hits == {"f.asm:1": 1, "f.asm:2": 2, "f.asm:3": 2, "f.asm:4": 1}
