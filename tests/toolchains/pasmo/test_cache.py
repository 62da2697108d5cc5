"""Builds are kept by content."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from zxbench.errors import MissingToolError
from zxbench.toolchains import cache
from zxbench.toolchains.pasmo import assemble


@pytest.fixture
def main(save):
    save("one/part.asm", "put macro\n ld a,300\n endm")
    save("one/data.bin", b"\1")
    return save("one/main.asm", " include part.asm\ngo: put\n incbin data.bin\n db N\n end go")


def build(path, **options):
    return assemble(path, **{"defines": {"N": 2}} | options)


def test_a_hit_needs_no_pasmo_and_names_the_files_where_they_are_now(main, monkeypatch):
    first = build(main)
    monkeypatch.setenv("PASMO", "nowhere")
    assert build(main) == first
    shutil.move("one", "two")
    moved = build("two/main.asm")
    assert moved.code == first.code
    assert str(moved.spans[0].line) == "two/part.asm:2"
    assert moved.warnings == (first.warnings[0].replace("one/", "two/"),)


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [("one/part.asm", "put macro\n endm", "0102"), ("one/data.bin", b"\7", "3e2c0702")],
)
def test_a_changed_file_is_rebuilt(main, save, name, content, code):
    build(main)
    save(name, content)
    assert build(main).code.hex() == code


@pytest.mark.parametrize(
    "options", [{"defines": {"N": 3}}, {"auto_local": True}, {"default_origin": 1}]
)
def test_a_changed_option_is_rebuilt(main, monkeypatch, options):
    build(main)
    monkeypatch.setenv("PASMO", "nowhere")
    with pytest.raises(MissingToolError):
        build(main, **options)


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: entry[:50],
        lambda entry: b"[]",
        lambda entry: b"\xff\0",
        lambda entry: entry.replace(b"3e2c", b"3e2d"),
    ],
)
def test_a_damaged_entry_is_built_again(main, damage):
    first = build(main)
    (path,) = cache.folder().iterdir()
    entry = path.read_bytes()
    path.write_bytes(damage(entry))
    assert build(main) == first
    assert path.read_bytes() == entry


def test_a_folder_that_cannot_be_written_is_no_error(main, monkeypatch):
    monkeypatch.setenv("ZXBENCH_CACHE", str(Path(main) / "cache"))
    assert build(main).code.hex() == "3e2c0102"


def test_builds_at_the_same_time_leave_one_whole_entry(main):
    with ThreadPoolExecutor(4) as pool:
        images = list(pool.map(build, [main] * 8))
    assert images == [build(main)] * 8
    assert len(list(cache.folder().iterdir())) == 1
