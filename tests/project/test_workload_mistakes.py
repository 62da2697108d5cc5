"""What a first Workload in Python is likely to do, rightly or wrongly."""

from textwrap import indent

import pytest

START = """\
from collections import namedtuple
from zxbench import Budget, Option, Verdict, Workload

Pair = namedtuple("Pair", "h e")

class Sum(Workload):
    source = "routines.asm"
    def fixed_cases(self): return [3, 4]
    def play(self, program, case): return program.call("sum", h=case, e=1).a
    def judge(self, case, answer): return Verdict()
"""
JUDGE = "def judge(self, case, answer): "


@pytest.fixture
def workload(write, program):
    def with_lines(*lines):
        write("w.py", START + indent("\n".join(lines), "    "))
        program('workload = "w.py:Sum"')

    return with_lines


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("budget = Budget(worst_tstates='4')", "worst_tstates is a number from 0 up, not '4'"),
        ("budget = Budget(optimal_rate=99)", "optimal_rate is a number from 0 to 1, not 99"),
        ("options = [Option('m', ['a', 'b'], 'a')]", "option m: give its values as a range"),
        ("default_cases = '3'", "`default_cases` must be a whole number"),
        ("random_cases = 3", "set `default_cases`"),
        ("budgets = Budget(worst_tstates=1)", "named `budgets`; call it `budget`"),
        ("def fixed_cases(self): return [b'a']", "write `format_case` and `parse_case`"),
        (JUDGE + "return Verdict('')", "has None for its fault"),
        (JUDGE + "return Verdict(loss=-1)", "a loss from 0 up"),
        (JUDGE + "assert case == 3; return Verdict()", "case 4: w.py:11: AssertionError"),
    ],
)
def test_a_mistake_is_one_line(cli, workload, line, cause):
    workload(line)
    ran = cli("check")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert cause in ran.err


def test_what_it_prints_stays_out_of_the_json(cli, workload):
    workload("print('loading')", JUDGE + "print('judging'); return Verdict()")
    ran = cli("check --json")
    assert ran.records[0]["passed"]
    assert "loading\njudging\n" in ran.err


def test_a_sweep_resumes_under_a_budget_that_was_worked_out_in_floats(cli, workload):
    workload("budget = Budget(worst_tstates=0.02 * 3.5e6)")
    assert cli("sweep --range :1").status == 0
    assert cli("sweep --json").records[0]["budget"]["worst_tstates"] == 70_000


def test_an_answer_of_none_is_no_crash(cli, workload):
    workload(
        "def fixed_cases(self): return range(9)",
        "def play(self, program, case): program.call('sum')",
        JUDGE + "return Verdict('no answer')",
    )
    [record] = cli("check --json").records
    assert (record["wrong"], record["max_tstates"]) == (9, 31)


@pytest.mark.parametrize(
    "case", ["Pair(1, 2)", "((1, 2), 3)", "[3, 1, 2]", "([1], Pair(2, (3,)))", "{'at': (1, 2)}"]
)
def test_a_replayed_case_is_the_case_that_failed(cli, workload, case):
    workload(
        f"def fixed_cases(self): return [{case}]",
        "def play(self, program, case): return program.call('sum').a",
        JUDGE + "return Verdict(repr(case))",
    )
    [failure] = cli("check --json").records[0]["failures"]
    [again] = cli(failure["replay"].removeprefix("zxbench ") + " --json").records[0]["failures"]
    assert again == failure


def test_an_option_that_one_of_several_programs_lacks(cli, workload, write):
    workload("options = [Option('m', range(2), 0)]")
    other = 'source = "routines.asm"\ncases = [{ in = { h = 1 } }]'
    write(
        "zxbench.toml", f'version = 1\n[programs.p]\nworkload = "w.py:Sum"\n[programs.q]\n{other}'
    )
    assert "q has no option 'm'; pick a program with --program" in cli("check --option m=1").err
