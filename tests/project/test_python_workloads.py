import pickle
import subprocess
import sys

import pytest

from zxbench import Budget, Variant, load_project

WORKLOAD = """\
from dataclasses import dataclass
from reference import STEP
from zxbench import Budget, Verdict, Workload

@dataclass
class Case:
    h: int

class Sum(Workload):
    source = "../routines.asm"
    budget = Budget(worst_tstates=100, bytes=99)

    def __init__(self, first=1):
        self.first, self.unpicklable = first, lambda: None

    def fixed_cases(self):
        return [Case(self.first)]

    def play(self, program, case):
        return program.call("sum", h=case.h, e=STEP).a

    def judge(self, case, answer):
        import reference
        return Verdict(None if answer == case.h + reference.STEP else "wrong")

    def format_case(self, case):
        return str(case.h)
"""
MEASURE = """\
import pickle, sys
from zxbench import Variant
for workload, case in pickle.load(sys.stdin.buffer):
    measured = Variant(workload).measure(case)
    print(workload.name, workload.budget.bytes, measured.tstates, measured.verdict.is_optimal)
"""


@pytest.fixture
def project(write):
    """Two workloads whose neighbours have one name, a routine and an installed workload."""
    for folder, step in (("one", 10), ("two", 20)):
        write(f"{folder}/workload.py", WORKLOAD)
        write(f"{folder}/reference.py", f"STEP = {step}")
    write("two/model.py", "import reference\ndef total(h, e):\n return {'a': h + reference.STEP}")
    text = """
        version = 1
        [programs.one]
        workload = "one/workload.py:Sum"
        [programs.two]
        workload = "two/workload.py:Sum"
        arguments = { first = 2 }
        budget = { bytes = 50 }
        [programs.three]
        source = "routines.asm"
        reference = "two/model.py:total"
        inputs = { h = 3, e = 20 }
    """
    return load_project(write("zxbench.toml", text))


def test_each_file_imports_its_own_neighbours(project):
    one, two, _ = project.workloads
    measured = [Variant(each).measure(each.fixed_cases()[0]) for each in (one, two, one)]
    assert [(each.answer, each.verdict.fault) for each in measured] == [
        (11, None),
        (22, None),
        (11, None),
    ]


def test_the_file_overrides_only_the_bounds_that_it_gives(project):
    assert project.workloads[1].budget == Budget(worst_tstates=100, bytes=50)


def test_workloads_and_their_cases_go_to_a_fresh_process(project, tmp_path_factory):
    done = subprocess.run(
        [sys.executable, "-c", MEASURE],
        input=pickle.dumps([(each, each.fixed_cases()[0]) for each in project.workloads]),
        cwd=tmp_path_factory.mktemp("elsewhere"),
        capture_output=True,
        check=True,
    )
    assert done.stdout.decode().splitlines() == [
        "one 99 31 True",
        "two 50 31 True",
        "three None 31 True",
    ]


def test_an_installed_workload_pickles_with_its_settings(program):
    path = program("""
        workload = "zxbench.numbers_game.workloads:solver_workload"
        arguments = { name = "classic" }
        settings = { cap = 500 }
        contended = true
    """)
    variant = Variant(pickle.loads(pickle.dumps(load_project(path).workloads[0])))
    assert (variant.settings["cap"], variant.hardware.contended) == (500, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("e=STEP", "e=STPE", "one/workload.py:20: NameError: name 'STPE' is not defined"),
        ("class Case:", "class Case", "one/workload.py:6: SyntaxError: expected ':'"),
        ("from reference", "from referee", "one/workload.py:2: ModuleNotFoundError"),
        ("[Case(self.first)]", "exit(0)", "one/workload.py:17: SystemExit: 0"),
        ("[Case(self.first)]", "[]", "p has no cases to run"),
        ("str(case.h)", "__import__('json').loads('')", "workload.py:27: JSONDecodeError"),
        ("return Verdict(", "return bool(", "`judge` must return a Verdict, not False"),
        ("None if answer", "True if answer", "a Verdict's fault must be text"),
        ("Verdict(None if", 'Verdict(loss=float("nan") if', "its loss a finite number"),
        ("def play", "def run", "Sum: TypeError: Can't instantiate abstract class"),
        ("class Sum", "class Summ", "there is no one/workload.py:Sum; did you mean 'Summ'?"),
        ("Sum(Workload)", "Sum", "is not a zxbench.Workload"),
        ("source =", "sauce =", "needs a `source`"),
        ("Budget(worst_tstates=100, bytes=99)", "100", "`budget` must be a zxbench.Budget"),
    ],
)
def test_a_mistake_in_python_is_one_line_with_its_place(cli, write, program, old, new, message):
    write("one/workload.py", WORKLOAD.replace(old, new))
    write("one/reference.py", "STEP = 1")
    program('workload = "one/workload.py:Sum"')
    ran = cli("check")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert message in ran.err


def test_a_mistake_in_a_neighbour_names_the_neighbour(cli, write, program):
    write("one/workload.py", WORKLOAD)
    write("one/reference.py", "\nSTEP = int('x')")
    program('workload = "one/workload.py:Sum"')
    assert "one/reference.py:2: ValueError" in cli("check").err
