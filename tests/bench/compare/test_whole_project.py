from pathlib import Path

import pytest


@pytest.fixture
def project(put):
    def write(**inputs):
        tables = (
            f'[programs.{name}]\nsource = "{"long" if name.endswith("2") else "short"}.asm"\n{of}'
            for name, of in inputs.items()
        )
        put(short_asm="ret", long_asm="jp done\ndone: ret")
        put(zxbench_toml="\n".join(["version = 1", *tables]))

    return write


def test_programs_with_the_same_inputs_are_compared_in_groups(cli, project):
    a, b, c = (f"inputs = {{ {name} = [1, 2] }}" for name in "abc")
    project(a1=a, b1=b, c1=c, a2=a, b2=b)
    ran = cli("compare --json --html page.html")
    assert [one["variant"] for one in ran.records] == ["a1", "a2", "b1", "b2"]
    assert ran.records[2]["ratio"] == 1
    assert "no other program has the same inputs: c1" in ran.err
    assert "<h1>b1, b2</h1>" in Path("page.html").read_text()
    project(a1=a, b1=b)
    assert "--program a1 --program b1" in cli("compare").err


def test_one_case_has_one_time_and_not_every_row_is_best(cli, project, put):
    project(a1="inputs = { a = 1 }", a2="inputs = { a = 1 }")
    put(short_asm="inc hl\n inc hl\n ret")
    header, _, first, second = cli("compare").out.splitlines()[1:5]
    assert header.split() == ["variant", "T-states", "ratio", "bytes", "stack"]
    assert (first.split()[1], second.split()[1]) == ("22", "20")


def test_routines_with_no_inputs_are_compared_only_if_one_is_held_to_the_other(cli, project):
    project(a1="cases = [{}]", b1="cases = [{}]", a2='cases = [{}]\nsame_as = "a1"\noutputs = "a"')
    assert [one["variant"] for one in cli("compare --json").records] == ["a1", "a2"]
