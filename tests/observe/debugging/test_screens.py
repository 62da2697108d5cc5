import subprocess
import sys

import pytest
from PIL import Image

from zxbench import InputError, Loader

ATTRIBUTES = 0x5800
DRAWING = """\
import pytest

@pytest.mark.parametrize("byte", {})
def test_drawing(zx, byte):
    program = zx.snippet("ld (0x4000),a\\nret")
    program.call(a=byte)
    zx.assert_screen(program, "screens/drawing.png")
"""


@pytest.fixture
def checker(tmp_path):
    return Loader(tmp_path)


@pytest.fixture
def program(tmp_path, tmp_path_factory):
    """Its screen is stored as s.png."""
    updater = Loader(tmp_path, claims=tmp_path_factory.mktemp("claims"))
    program = updater.snippet("out (0xFE),a\nret")
    updater.assert_screen(program, "s.png")
    return program


def failure(checker, program, **keywords):
    with pytest.raises(AssertionError) as raised:
        checker.assert_screen(program, "s.png", **keywords)
    return str(raised.value).splitlines()


def test_a_failure_names_the_cells_and_leaves_a_picture_until_it_is_mended(
    checker, program, tmp_path
):
    program.poke(0x4000, 0x80)
    program.write(ATTRIBUTES + 32 * 23 + 29, [0, 0, 0])
    program.poke(ATTRIBUTES + 32 * 23 + 4, 0)

    assert failure(checker, program)[:3] == [
        f"the screen differs from {tmp_path / 's.png'} in 5 cells",
        "  row 0, column 0",
        "  row 23, columns 4, 29-31",
    ]
    with Image.open(tmp_path / "s.diff.png") as sheet:
        first_pixels = [sheet.getpixel((8 + 616 * panel + 48, 28 + 48)) for panel in range(3)]
    assert first_pixels == [(205, 198, 205), (0, 0, 0), (255, 0, 0)]
    program.reset()
    checker.assert_screen(program.spectrum, "s.png")
    assert not (tmp_path / "s.diff.png").exists()


def test_the_border_counts(checker, program):
    program.call(a=1)
    assert failure(checker, program)[0].endswith("in the border")


def test_a_cell_that_gains_flash_differs(checker, program):
    program.poke(ATTRIBUTES + 33, 0xB8)
    assert failure(checker, program)[1:3] == [
        "  row 1, column 1",
        "  They look the same, but FLASH has changed.",
    ]


def test_a_picture_with_no_record_of_flash_is_compared_by_its_pixels(checker, program, tmp_path):
    program.poke(ATTRIBUTES, 0xB8)
    (tmp_path / "s.png").write_bytes(program.spectrum.screen_png())
    checker.assert_screen(program, "s.png")
    program.poke(ATTRIBUTES, 0x80)
    assert failure(checker, program)[1] == "  row 0, column 0"


def test_two_tests_may_store_one_picture_only_if_they_agree(tmp_path, tmp_path_factory, program):
    claims = tmp_path_factory.mktemp("claims")
    for _ in range(2):
        Loader(tmp_path, claims=claims).assert_screen(program, "s.png")
    stored = (tmp_path / "s.png").read_bytes()
    program.call(a=1)
    assert "two different screens" in failure(Loader(tmp_path, claims=claims), program)[0]
    assert (tmp_path / "s.png").read_bytes() == stored


def test_many_rows_are_summed_up(checker, program):
    program.write(ATTRIBUTES, bytes(768))
    assert failure(checker, program)[8:10] == ["  row 7, columns 0-31", "  and in rows 8-23"]


def test_cells_can_be_ignored(checker, program):
    program.write(ATTRIBUTES + 32, bytes(3))
    checker.assert_screen(program, "s.png", ignore=[(1, range(3))])
    assert failure(checker, program, ignore=[(range(24), 0), (1, 2)])[1] == "  row 1, column 1"
    for bad in ([(24, 0)], [(0, -1)], (1, 2), [("1", 2)], 3, [(range(24), range(32))]):
        with pytest.raises(InputError, match="ignore"):
            checker.assert_screen(program, "s.png", ignore=bad)


def test_the_screen_that_a_128k_shows_is_the_one_compared(checker, program):
    paged = checker.snippet("ld bc,0x7FFD\nout (c),a\nret", machine="128k")
    paged.write(0x4000, program.read(0x4000, 6912))
    checker.assert_screen(paged, "s.png")
    paged.call(a=0x18)
    assert "768 cells" in failure(checker, paged)[0]


@pytest.mark.parametrize(("mode", "scale"), [("RGB", 1), ("RGBA", 3), ("P", 2)])
def test_a_picture_may_be_saved_again_by_another_tool(checker, program, tmp_path, mode, scale):
    with Image.open(tmp_path / "s.png") as picture:
        again = picture.resize((304 * scale, 240 * scale), Image.Resampling.NEAREST).convert(mode)
    again.save(tmp_path / "s.png", optimize=True)
    checker.assert_screen(program, "s.png")
    program.poke(0x57FF, 1)
    assert failure(checker, program)[1] == "  row 23, column 31"


def test_a_file_that_is_no_screen_is_refused(checker, program, tmp_path):
    whole = (tmp_path / "s.png").read_bytes()
    for content in (b"", b"version https://git-lfs", whole[: len(whole) // 2]):
        (tmp_path / "s.png").write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            checker.assert_screen(program, "s.png")
    Image.new("RGB", (256, 192)).save(tmp_path / "s.png")
    with pytest.raises(InputError, match="256 by 192"):
        checker.assert_screen(program, "s.png")
    with pytest.raises(InputError, match=r"must end in \.png"):
        Loader(tmp_path, claims=tmp_path).assert_screen(program, "game.asm")


def test_a_missing_picture_fails_until_the_flag_stores_it(put, tmp_path):
    def run_pytest(values, *flags):
        put(test_drawing_py=DRAWING.format(values))
        command = [sys.executable, "-B", "-m", "pytest", *flags]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    assert "there is no picture" in run_pytest([1])
    assert not (tmp_path / "screens").exists()
    assert "Screens stored: 1" in run_pytest([1], "--zx-update-screens", "-n", "1")
    report = run_pytest([1, 3])
    assert "1 failed, 1 passed" in report
    assert "test_drawing[3]" in report
    assert "row 0, column 0" in report
