"""Files, includes and options, as people have them."""

import codecs
import os
from pathlib import Path

import pytest

from zxbench import InputError, assemble, assemble_text
from zxbench.toolchains.pasmo import source

CLEAN = '; a comment\n org 0x8000\nstart: ld a,1\n db "a b"\n ret\n'
SAVED_AS = {
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "no final line end": CLEAN.rstrip().encode(),
    "no-break spaces": CLEAN.replace("\n ", "\n\xa0").replace("ld ", "ld\xa0").encode(),
    "latin-1 no-break spaces": CLEAN.replace("\n ", "\n\xa0").encode("latin-1"),
    "ctrl-z": CLEAN.encode() + b"\x1a\r\n",
    "form feed": CLEAN.replace(" ret", "\f ret").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "accents in a comment": CLEAN.replace("comment", "d'été\x85\u2028").encode(),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_every_way_of_saving_builds_the_same(save, content):
    save("part.asm", content)
    for path in ("part.asm", save("main.asm", ' include "part.asm"')):
        image = assemble(path)
        assert (image.origin, image.code, image.warnings) == (0x8000, b"\x3e\x01a b\xc9", ())
        assert [span.line.number for span in image.spans] == [3, 4, 5]


def test_strings_keep_their_eight_bit_bytes(save):
    image = assemble(save("main.asm", b' db "\xa3\xa0\x81\x8f\x90"'))
    assert (image.code, image.warnings) == (b"\xa3\xa0\x81\x8f\x90", ())


def test_a_project_builds_from_any_folder_as_pasmo_does_from_its_own(save, bare_pasmo):
    save("game/main.asm", ' org 100\n include lib/one.asm\n include "extra.asm"\n db N')
    save("game/lib/one.asm", " include two.asm\n incbin lib/font.bin")
    save("game/two.asm", " db 2")
    save("game/lib/two.asm", " db 99")
    save("game/lib/font.bin", b"\0\r\n\x1a")
    save("shared/extra.asm", "extra db 3")
    image = assemble("game/main.asm", defines={"N": 7}, include_dirs=["shared"])
    code, symbols = bare_pasmo("-I", "../shared", "--equ", "N=7", "main.asm", cwd="game")
    assert (image.code, image.symbols) == (code, symbols | {"N": 7})


@pytest.mark.parametrize("directive", ["include", "incbin"])
def test_the_search_order(save, directive):
    main = save("top/main.asm", " include sub/inner.asm")
    save("top/sub/inner.asm", f" {directive} x")
    for rank, folder in enumerate(["top/sub", "top", "second", "first", "."]):
        save(f"{folder}/x", f" db {rank}" if directive == "include" else bytes([rank]))
        assert assemble(main, include_dirs=["first", "second"]).code == bytes([rank])


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("lib/x.asm", r' include "lib\x.asm"'),
        ("lib/x.asm", r" INCLUDE .\lib\x.asm"),
        ("my lib/it's; é.asm", ' include "my lib/it\'s; é.asm" ; why'),
        ("-x.asm", "10 include '-x.asm'"),
        ("x.asm", "here: include x.asm;why"),
        ("x.asm", 'include"x.asm"'),
    ],
)
def test_file_names(save, name, line):
    save(name, " db 5")
    (span,) = assemble(save("-main file.asm", line)).spans
    assert span.line.file == str(Path(name))


def test_what_only_looks_like_an_include_is_left_alone():
    image = assemble_text('included db "include x" ; include y\n .warning include z')
    assert (image.code, image.warnings) == (b"include x", ("<snippet>:2: include z",))


def test_a_missing_binary_matters_only_where_it_is_assembled():
    text = " nop\n if MUSIC\n incbin tune.bin\n endif"
    assert assemble_text(text, defines={"MUSIC": 0}).code == b"\0"
    with pytest.raises(InputError, match=r"^<snippet>:3: cannot find 'tune.bin' .* -I or "):
        assemble_text(text, defines={"MUSIC": 1})


def test_one_include_folder_may_be_given_alone(save):
    save("lib/x.asm", " db 5")
    assert assemble_text(" include x.asm", include_dirs="lib").code == b"\5"


def test_origins_and_entry(save):
    path = save("main.asm", " nop\ngo: ret\n end go")
    assert (assemble(path).origin, assemble(path).entry) == (0, 1)
    assert assemble(path, default_origin=0x8000).entry == 0x8001
    assert (assemble_text("nop").origin, assemble_text("nop").entry) == (0x8000, None)
    assert assemble_text("org 5\nnop").origin == 5


@pytest.mark.parametrize(
    ("value", "code"), [(65535, "ffff"), (-2, "feff"), (-32768, "0080"), (True, "0100")]
)
def test_defines(value, code):
    assert assemble_text("dw N", defines={"N": value}).code.hex() == code


@pytest.mark.parametrize(
    "defines", [{"N": 65536}, {"N": -32769}, {"N": 1.5}, {"N": "1"}, {"a=b": 1}, {"hl": 1}, {"": 1}]
)
def test_defines_that_pasmo_would_misread_are_refused(defines):
    with pytest.raises(InputError, match="cannot define"):
        assemble_text("dw N", defines=defines)


def test_a_recursive_include_is_refused_by_name(save):
    save("b.asm", " nop\n include ./a.asm")
    with pytest.raises(InputError, match=r"^b.asm:2: .*a.asm -> b.asm -> a.asm"):
        assemble(save("a.asm", " include b.asm"))


def test_the_limit_on_include_depth(save):
    for depth in range(source.MAX_INCLUDE_DEPTH + 1):
        save(f"{depth}.asm", f" include {depth + 1}.asm")
    save(f"{source.MAX_INCLUDE_DEPTH + 1}.asm", " nop")
    assert assemble("1.asm").code == b"\0"
    with pytest.raises(InputError, match="deeper than the limit of 32"):
        assemble("0.asm")


def test_includes_that_multiply_are_refused(save, monkeypatch):
    monkeypatch.setattr(source, "MAX_FILES", 100)
    for depth in range(30):
        save(f"{depth}.asm", f" include {depth + 1}.asm\n" * 2)
    save("30.asm", "")
    with pytest.raises(InputError, match="limit of 100 files"):
        assemble("0.asm")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n" * (source.MAX_LINES + 1), "limit of 100,000 lines"),
        (b";" * (source.MAX_BYTES + 1), "limit of 8,388,608 bytes"),
        (b"\x13\0\0\3\xf3\xaf\x11\xff\xff\xc3", "not a text file"),
    ],
    ids=["lines", "bytes", "binary"],
)
def test_files_that_are_no_source(save, content, cause):
    with pytest.raises(InputError, match=f"^main.asm: .*{cause}"):
        assemble(save("main.asm", content))


@pytest.mark.parametrize("saved_as", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("on_disk", [b"\xc3\xa9", b"e\xcc\x81", b"\xe9"], ids=["NFC", "NFD", "old"])
def test_a_file_is_found_however_its_accents_are_spelt(save, saved_as, on_disk):
    save(os.fsdecode(on_disk + b".asm"), " db 5")
    assert assemble(save("main.asm", ' include "é.asm"'.encode(saved_as))).code == b"\5"


def test_strings_saved_on_windows_keep_their_bytes(save):
    assert assemble(save("main.asm", b' db "\x80\x92\xe9"')).code == b"\x80\x92\xe9"
