"""A check runs every case if it can, and otherwise looks for the worst."""

from itertools import combinations

import pytest

from zxbench import load_project

BYTE = "{ from = 0, to = 255 }"


def test_a_small_space_is_run_in_full(cli, routine, failures):
    source = "ld a,h\ncp 13\nld a,0\nret nz\nld a,e\ncp 201\nld a,0\nret nz\ninc a\nret"
    inputs = f"inputs = {{ h = {{ from = 0, to = 15 }}, e = {BYTE} }}"
    routine(source, inputs, reference="f = lambda h, e: {'a': 0}")
    assert [one["case"] for one in failures()] == ["h=13, e=201"]
    [record] = cli("check --json").records
    assert (record["cases"], record["wrong"], record["exhaustive"]) == (4096, 1, True)
    assert "the worst of all 4,096" in cli("check").out


def test_every_case_that_is_only_timed_is_counted(cli, routine):
    routine("ret", f"inputs.a = {BYTE}", "random_cases = 5")
    assert cli("check --json").records[0]["lapses"] == {"not_judged": 256}


def test_a_space_of_slow_cases_is_sampled(cli, routine):
    lines = "inputs.de = { from = 0, to = 65535 }", "random_cases = 3", "interrupts = false"
    routine("ld c,3\nld b,0\nturn: djnz turn\ndec c\njr nz,turn\nret", *lines)
    [record] = cli("check --json").records
    assert (record["exhaustive"], record["possible_cases"]) == (False, 65_536)
    assert f"the worst of {record['cases']} cases out of 65,536" in cli("check").out


def test_it_climbs_to_a_slowest_case_that_is_no_corner(cli, routine):
    bits = "ld a,{}\nxor {}\nld b,8\nbit{n}: rra\njr nc,skip{n}\nds 3\nskip{n}: djnz bit{n}\n"
    source = "".join(
        bits.format(*pair, n=pair[0]) for pair in zip("cde", (90, 51, 200), strict=True)
    )
    routine(f"{source}ret", f"inputs = {{ c = {BYTE}, d = {BYTE}, e = {BYTE} }}")
    assert cli("check --json").records[0]["slowest_case"] == "c=165, d=204, e=55"


def test_a_fault_at_one_pair_of_ends_is_found(cli, routine):
    inputs = ", ".join(f"{name} = {BYTE}" for name in "bcdehla")
    source = "inc b\njr nz,fine\ninc c\ndec c\nret z\nfine: ld a,1\nret"
    routine(source, f"inputs = {{ {inputs} }}", reference="f = lambda **given: {'a': 1}")
    assert "b=255, c=0" in cli("check --json").records[0]["failures"][0]["case"]


@pytest.mark.parametrize("count", [9, 16, 17, 40])
def test_many_inputs_have_every_pair_of_their_ends(cli, routine, count):
    names = [f"v{number}" for number in range(count)]
    lines = [f'memory.{name} = "byte"\ninputs.{name} = {BYTE}' for name in names]
    routine("ret", *lines, 'memory.fixed = "byte"\ninputs.fixed = 7')
    cases = list(map(dict, load_project().workloads[0].fixed_cases()))
    assert len(cases) <= 14
    for one, other in combinations(names, 2):
        assert len({(case[one], case[other]) for case in cases}) == 4


def test_a_program_that_asks_for_no_random_cases_gets_only_its_fixed_ones(cli, routine):
    routine("ret", f"inputs.a = {BYTE}", "random_cases = 0")
    assert "the worst of 2 cases out of 256" in cli("check").out
