import pytest

from zxbench import Budget, InputError, Variant, load_project


@pytest.fixture
def routine(program):
    def load(lines):
        return load_project(program(f'source = "routines.asm"\n{lines}')).workloads[0]

    return load


def faults(workload, cases=None):
    variant = Variant(workload)
    return [variant.measure(case).verdict.fault for case in cases or workload.fixed_cases()]


def test_registers_flags_and_memory_are_judged(routine):
    workload = routine("""
        memory = { total = "byte" }
        cases = [
            { in = { H = "$F0", e = 0x20 }, out = { a = 16, carry = true, total = 16 } },
            { in = { h = -1, e = -1 }, out = { a = -2 } },
            { in = { h = 1, e = 1 }, out = { a = 3, zero = true, total = 4 } },
        ]
    """)
    assert faults(workload) == [None, None, "a is 2, not 3; zero is 0, not 1; total is 2, not 4"]


def test_blocks_words_and_labels(routine):
    copy = routine("""
        routine = "copy"
        memory = { input = 3, output = 3 }
        cases = [
            { in = { hl = "input", input = "abc" }, out = { output = "abc", hl = "output+3" } },
            { in = { hl = "input", input = [1, 2] }, out = { output = [1, 2, 3] } },
        ]
    """)
    assert faults(copy) == [None, "output is [1,2,0], not [1,2,3]"]
    double = routine("""
        routine = "double"
        memory = { number = "word" }
        cases = [{ in = { number = 300 }, out = { number = 600 } }]
    """)
    assert faults(double) == [None]


def test_a_register_that_is_not_preserved_is_a_fault(routine):
    workload = routine('routine = "copy"\npreserves = ["ix", "de"]\ncases = [{ in.hl = 0 }]')
    assert "de is declared preserved" in faults(workload)[0]


def test_ranges_give_a_space_and_its_corners(routine):
    workload = routine("inputs = { h = { from = 0, to = 10, step = 5 }, e = [7, 9], a = 1 }")
    texts = [workload.format_case(case) for case in workload.space()]
    assert texts == [f"h={h}, e={e}, a=1" for h in (0, 5, 10) for e in (7, 9)]
    assert list(map(workload.format_case, workload.fixed_cases())) == texts[:2] + texts[4:]


def test_a_space_too_large_to_sweep_can_be_sampled(routine):
    pairs = ("bc", "de", "hl", "ix", "alt_bc", "alt_de", "alt_hl")
    workload = routine("\n".join(f"inputs.{name} = {{ from = 0, to = 65535 }}" for name in pairs))
    assert len({case[-1] for case in workload.random_cases(20, seed=1)}) == 20
    assert len(workload.fixed_cases()) == 2**7
    with pytest.raises(InputError, match="too many to run them all"):
        workload.space()


def test_the_reference_judges_cases_with_no_outputs(routine, write):
    write("model.py", "def total(h, e):\n    return {'a': min(h + e, 255)}")
    workload = routine("""
        reference = "model.py:total"
        inputs = { h = [1, 255], e = [1] }
        cases = [{ in = { h = 255, e = 2 }, out = { a = 1 } }]
    """)
    assert faults(workload) == [None, None, "a is 0, not 255"]
    assert faults(workload, [workload.parse_case("e=2, h=255")]) == [None]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("3", "must return a dict of outputs"),
        ("{}", "must return a dict of outputs"),
        ("{'A': 1, 'a': 2}", "a is given twice"),
        ("{'a': 256}", "256 does not fit in a"),
        ("1 // 0", "model.py:2: ZeroDivisionError"),
    ],
)
def test_a_bad_reference_is_an_error_and_not_a_verdict(routine, write, result, message):
    write("model.py", f"def total(h):\n    return {result}")
    with pytest.raises(InputError, match=f"case h=1: .*{message}"):
        faults(routine('reference = "model.py:total"\ninputs.h = [1]'))


def test_every_case_reads_back_from_its_text(routine):
    workload = routine("""
        memory = { input = 3, "odd.name" = "long" }
        cases = [
            {},
            { in = { "hl'" = -1, de = "input - 1", "odd.name" = 70000 } },
            { in.input = '"\\}' },
            { in.input = [0, 255] },
        ]
    """)
    cases = workload.fixed_cases()
    assert [workload.parse_case(workload.format_case(case)) for case in cases] == cases


def test_options_defines_and_includes_reach_the_source(program, write):
    write("lib/part.asm", "db method, level, SPEED, size, EXTRA")
    write("main.asm", 'include "part.asm"')
    path = program("""
        source = "main.asm"
        include_dirs = "lib"
        defines = { EXTRA = "$10" }
        cases = [{}]
        settings = { method = "b" }
        [programs.p.options]
        method = ["a", "b"]
        level = { from = 1, to = 9, default = 4 }
        speed = { values = { slow = 20, quick = 30 }, default = "quick", symbol = "SPEED" }
        size = [8, 16]
    """)
    image = Variant(load_project(path).workloads[0]).program.image
    assert (image.origin, list(image.code)) == (32768, [1, 4, 30, 8, 16])


def test_seconds_are_at_the_stock_clock(routine):
    workload = routine("cases = [{}]\nbudget = { worst_seconds = 45, mean_tstates = 9, bytes = 0 }")
    assert workload.budget == Budget(worst_tstates=157_500_000, mean_tstates=9, bytes=0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(write, encoding):
    write("src/a.asm", "ret")
    path = write("zxbench.toml", "")
    text = "# Café\nversion = 1\n[programs.p]\nsource = 'src\\a.asm'\ncases = [{}]\n"
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert faults(load_project(path.parent).workloads[0]) == [None]
