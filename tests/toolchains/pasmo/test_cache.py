"""Builds are kept by content."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from zxbench import MissingToolError, assemble
from zxbench.toolchains import cache
from zxbench.toolchains.pasmo import process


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


def test_one_versions_bytes_are_not_served_to_another(main, save, monkeypatch):
    real = process.find()
    build(main)
    # It calls itself 9.9, and assembles with another value.
    script = f'#!/bin/sh\n[ $# = 0 ] && echo "Pasmo v. 9.9" && exit\nexec "{real}" "$@"'
    save("newer", script.replace("exec", "sed -i 's/db N/db 7/' in.asm; exec")).chmod(0o755)
    monkeypatch.setenv("PASMO", "./newer")
    assert build(main).code.hex() == "3e2c0107"
    monkeypatch.setenv("PASMO", real)
    assert build(main).code.hex() == "3e2c0102"


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 3), ("MAX_BYTES", 3999)])
def test_what_was_used_longest_ago_is_evicted(save, monkeypatch, limit, value):
    monkeypatch.setattr(cache, limit, value)
    own_file = save(cache.folder() / "notes.json", "x" * 9000)
    keys = [cache.key_of(number) for number in range(4)]
    for second, key in enumerate(keys[:3]):
        cache.store(key, "1", "x" * 1000)
        os.utime(cache.folder() / f"{key}.1.json", (second, second))
    cache.load(keys[0], "1")
    cache.store(keys[3], "1", "x" * 1000)
    assert [cache.load(key, "1") is not None for key in keys] == [True, False, True, True]
    assert own_file.exists()
