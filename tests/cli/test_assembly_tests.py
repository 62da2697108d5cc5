"""`zxbench test`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

HARNESS = """\
        org 0x8000
UNITTEST_TEST_WRAPPER:
        di
        ld sp,UNITTEST_STACK
        ld c,9
UNITTEST_CALL_ADDR:
        call 0
UNITTEST_TEST_READY_SUCCESS:
        jr $
UNITTEST_STACK_BOTTOM:
        ds 12
UNITTEST_STACK:
        ds 2
done    macro
        jp UNITTEST_TEST_READY_SUCCESS
        endm
"""
SUITE = """\
        include "harness.asm"
UNITTEST_START:
        ld ix,count
        inc (ix)
        ret
UT_first:
        inc (ix)
        done            ; ASSERTION b@(count) == 2 && C == 9
UT_again:
        inc (ix)
        ret             ; ASSERTION b@(count) == 2
UT_false:
        ld a,3
        done            ; ASSERTION A < 3 && 1 > 0
UT_deep:
        call UT_deep
UT_shallow:
        pop hl
        pop hl
        done
UT_hangs:
        jr $
UT_pages:
        ld bc,0x7FFD
        out (c),c
        done
UT_last:
        done
not_UT_test:
        rst 0
count:  db 0
"""


@pytest.fixture
def suite(put):
    put(a_asm=SUITE, harness_asm=HARNESS)


def test_each_test_starts_from_what_the_initialisation_left(cli, suite):
    ran = cli("test a.asm --json --limit 1000")
    assert ran.status == 1
    outcomes = {one["test"]: one["tstates"] or one["failure"] for one in ran.records}
    assert [one["passed"] for one in ran.records] == [True] * 2 + [False] * 5 + [True]
    assert outcomes["UT_first"] == outcomes["UT_again"] == 23 + 10
    assert outcomes["UT_false"].startswith("ASSERTION A < 3 && 1 > 0 at a.asm:14 is false: A = 3\n")
    assert "below the tests' stack) at UT_deep (a.asm:16)" in outcomes["UT_deep"]
    assert "above the tests' stack) at UT_shallow+1 (a.asm:19)" in outcomes["UT_shallow"]
    assert "limit of 1,000 T-states (--limit sets another)" in outcomes["UT_hangs"]
    assert "use --machine 128k" in outcomes["UT_pages"]


def test_a_binary_is_tested_by_its_sld_file(cli, suite):
    cli("build a.asm -o a.bin --sld a.sld")
    ran = cli("test a.bin --origin 0x8000 --symbols a.sld --only first --only UT_a*n")
    assert (ran.status, ran.out.splitlines()) == (
        0,
        [
            "passed  UT_first: 33 T-states",
            "passed  UT_again: 33 T-states",
            "2 tests: 2 passed, 0 failed; 48K, contention modelled",
        ],
    )


def test_junit_and_lcov_are_written_and_an_error_replaces_the_report(cli, suite):
    command = "test a.asm --junit r.xml --lcov r.info --only "
    assert cli(command + "UT_f").status == 1
    root = ElementTree.parse("r.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("2", "1")
    assert root.findtext(".//testcase[@name='UT_first']/system-out") == "33 T-states"
    assert "A < 3 && 1 > 0" in root.find(".//testcase[@name='UT_false']/failure").get("message")
    assert {"DA:7,1", "DA:10,0"} < set(Path("r.info").read_text().splitlines())
    assert cli(command + "typo").status == 2
    assert "'typo'" in ElementTree.parse("r.xml").findtext(".//error")
    assert cli(command + "first").status == 0
    Path("notes").write_text("mine")
    assert cli("test a.asm --lcov notes").status == 2
    assert Path("notes").read_text() == "mine"


def test_a_failed_initialisation_fails_every_test(cli, put):
    put(a_asm="UNITTEST_START: ret ; ASSERTION\nUT_a: ret\nUT_b: ret")
    ran = cli("test a.asm")
    assert ran.status == 1
    assert ran.out.count("the initialisation failed: UNITTEST_START: ASSERTION at a.asm:1") == 2


def test_a_test_in_a_bank_is_paged_in_and_never_dropped(cli, put):
    rows = ["|SLD.data.version|1", "||K|KEYWORDS|WPMEM,ASSERTION"]
    rows.append("a.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:8,slots.count:4")
    for bank in (0, 3):
        rows += [f"a.asm|2||0|{bank}|49152|{row}" for row in (f"L|m{bank},UT_a,", "T|")]
        rows.append(f"a.asm|2||0|{bank}|49152|K|; ASSERTION b@(PC+1) == {bank}")
    put(a_sld="\n".join(rows))
    banks = [bytes([0xC9, bank]).ljust(0x4000, b"\0") for bank in range(8)]
    header = bytes(23) + b"\0\x90\1\7"
    rest = b"".join(banks[bank] for bank in (1, 3, 4, 6, 7))
    Path("a.sna").write_bytes(header + banks[5] + banks[2] + banks[0] + b"\0\x80\x10\0" + rest)
    ran = cli("test a.sna --symbols a.sld --json")
    assert [(one["test"], one["passed"]) for one in ran.records] == [
        ("m0.UT_a", True),
        ("m3.UT_a", True),
    ]
    Path("a.bin").write_bytes(banks[0])
    ran = cli("test a.bin --origin 0xC000 --symbols a.sld --json")
    assert "choose the machine 128k" in ran.records[1]["failure"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("ut_a: ret ; ASSERTION true", "no label starts with UT_"),
        ("UT_a: ret", "the tests would check nothing"),
        ("UNITTEST_TEST_WRAPPER:\nUT_a: ret ; ASSERTION true", "no global label 'UNITTEST_START'"),
    ],
)
def test_a_suite_that_cannot_fail_or_cannot_start_is_an_error(cli, put, source, cause):
    put(a_asm=source)
    ran = cli("test a.asm")
    assert ran.status == 2
    assert cause in ran.err
