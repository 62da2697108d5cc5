import pytest

SOURCE = 'source = "routines.asm"\n'
RUNS = SOURCE + "cases = [{}]\n"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("cases = [{}]", "programs.p.source: it is missing"),
        (RUNS + 'routin = "sum"', "p.routin: there is no such key; did you mean 'routine'?"),
        (RUNS + 'routine = "summ"', "p.routine: the program has no global label 'summ'; did you"),
        (RUNS + "routine = 5", "p.routine: 5 is not text"),
        ('source = "routine.asm"', "no file routine.asm; did you mean 'routines.asm'?"),
        ('source = "a.bas"', "p.source: name an .asm file"),
        (SOURCE, "p.cases: there are none"),
        (RUNS + "budget.worst_tstate = 1", "budget.worst_tstate: there is no such key; did you"),
        (RUNS + "budget.bytes = true", "budget.bytes: true is not a whole number"),
        (RUNS + "budget.bytes = -1", "budget.bytes: -1 is not a whole number from 0 up"),
        (RUNS + "budget.optimal_rate = 99", "optimal_rate: 99 is not a number from 0 to 1"),
        (RUNS + "budget.mean_seconds = nan", "mean_seconds: NaN is not a number"),
        (RUNS + "budget.mean_seconds = inf", "mean_seconds: Infinity is not a number"),
        (RUNS + "budget = { mean_seconds = 1, mean_tstates = 1 }", "given too; keep one"),
        (RUNS + "budget = 5", "p.budget: 5 is not a table"),
        (RUNS + 'preserves = "bc xy"', "p.preserves: there is no register 'xy'"),
        (RUNS + 'include_dirs = ["lib"]', "p.include_dirs: there is no folder lib"),
        (RUNS + "defines.N = 70000", "p.defines.N: cannot define N"),
        (RUNS + "options.m = []", "options.m: [] is not a list of distinct names"),
        (RUNS + 'options.m = ["a", 1]', "is not a list of distinct names"),
        (RUNS + 'options.m = { values = ["a"], default = "b" }', "options.m.default: option m"),
        (RUNS + "options.m = { from = 2, to = 1 }", "options.m.to: 1 is below"),
        (RUNS + 'options.hl = ["a"]', "p.options.hl: cannot define 'hl'"),
        (RUNS + 'options.n = ["a"]\ndefines.n = 1', "p.options.n: n is defined twice"),
        (
            RUNS + 'options.mode = ["a"]\nsettings.mod = "a"',
            "settings.mod: there is no such option",
        ),
        (RUNS + 'memory.total = "nibble"', 'memory.total: "nibble" is not "byte"'),
        (RUNS + 'memory.totl = "byte"', "p.memory: the program has no global label 'totl'"),
        (RUNS + 'counters.calls = "summ"', "p.counters: the program has no global label 'summ'"),
        (RUNS + 'unit = "moves"', "p.unit: there is no counter 'moves'"),
        (RUNS + 'reference = "model"', "p.reference: write 'model' as"),
        (RUNS + 'reference = "model.py:f"', "model.py: cannot read it"),
        (RUNS + 'workload = "w.py:W"', "p.cases: with a `workload`"),
        (SOURCE + "cases = [{}, 3]", "p.cases[2]: 3 is not a table"),
        (
            SOURCE + "cases = [{ inn = {} }]",
            "cases[1].inn: there is no such key; did you mean 'in'",
        ),
        (SOURCE + "cases = [{ in.hll = 1 }]", "cases[1].in.hll: 'hll' is not a register"),
        (SOURCE + "cases = [{ in.a = 256 }]", "cases[1].in.a: 256 does not fit in a"),
        (SOURCE + "cases = [{ out.a = 1.5 }]", "cases[1].out.a: 1.5 is not a whole number"),
        (SOURCE + "cases = [{ in = { b = 1, bc = 2 } }]", "cases[1].in: bc would overwrite b"),
        (SOURCE + "inputs = { b = [1, 2], bc = [256] }", "inputs.bc: bc would overwrite b"),
        (SOURCE + "inputs = { a = [1], A = [2] }", "inputs.A: a is given twice"),
        (SOURCE + "cases = [{ in.pc = 1 }]", "cases[1].in.pc: pc cannot be set"),
        (SOURCE + "cases = [{ in = { a = 1, A = 2 } }]", "cases[1].in.A: a is given twice"),
        (SOURCE + 'cases = [{ in.hl = "inpt" }]', "no global label 'inpt'; did you mean 'input'"),
        (
            SOURCE + "cases = [{ in = { a = 1, b = 2 } }, { in = { b = 2, a = 1 } }]",
            "cases[2].in: an earlier case has the same inputs",
        ),
        (SOURCE + 'memory.input = 3\ncases = [{ in.input = "four" }]', "4 bytes do not fit"),
        (SOURCE + "memory.input = 3\ncases = [{ in.input = 2 }]", "2 is not ASCII text or a list"),
        (SOURCE + "inputs.a = { from = 0, to = 256 }", "p.inputs.a: 256 does not fit"),
        (SOURCE + "inputs.a = { from = 0 }", "p.inputs.a.to: it is missing"),
        (SOURCE + "inputs.a = []", "p.inputs.a: the list is empty"),
        (SOURCE + "routine = sum", "zxbench.toml:4: not valid TOML"),
    ],
)
def test_a_mistake_in_a_program_names_its_key(cli, program, lines, message):
    program(lines)
    ran = cli("check")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "version: it is missing"),
        ("version = 2\nnew = 1", "version: this zxbench reads version 1, not 2"),
        ("version = 1", "programs: there are none"),
        ("version = 1\n[program.p]", "program: there is no such key; did you mean 'programs'?"),
        ("version = 1\n[programs.p]\n[check]\nthreshold = 1", "did you mean 'threshold_percent'?"),
        ("version = [", "not valid TOML"),
    ],
)
def test_a_mistake_at_the_top_names_its_key(cli, write, text, message):
    write("zxbench.toml", text)
    ran = cli("check")
    assert ran.status == 2
    assert message in ran.err


@pytest.mark.parametrize("command", ["check", "compare"])
def test_with_no_project_nothing_passes(cli, command):
    ran = cli(command)
    assert ran.status == 2
    assert "there is no zxbench.toml here" in ran.err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("check --program thrid", "has no program 'thrid'; did you mean 'third'?"),
        ("check --solver classic --program p", "--solver picks a bundled solver"),
        ("check --config other.toml", "other.toml: cannot read it"),
        ("compare", "name those to compare: --program p --program third"),
        ("sweep", "pick p or third with --program"),
    ],
)
def test_the_choice_of_program_must_be_clear(cli, program, command, message):
    program(f"{RUNS}[programs.third]\n{RUNS}")
    ran = cli(command)
    assert ran.status == 2
    assert message in ran.err
