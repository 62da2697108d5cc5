import pytest

from zxbench import InputError, ProgramError

# HL = the first argument less the second.
LEAVES = "pop bc\npop hl\npop de\npush de\npush hl\npush bc\nor a\nsbc hl,de\nret"
REMOVES = "pop bc\npop hl\npop de\npush bc\nor a\nsbc hl,de\nret"


@pytest.mark.parametrize("source", [LEAVES, REMOVES])
@pytest.mark.parametrize("keywords", [{}, {"writable": [], "stack": 6}, {"contended": False}])
def test_either_side_may_remove_the_arguments(zx, source, keywords):
    program = zx.snippet(f"f: {source}", **keywords)
    assert program.call(stack_args=[50, 8]).hl == 42
    assert program.call(stack_args=["f", -1], sp=0).hl == 0x8001
    assert program.call(stack_args=[b"\x2c", b"\x01", 1]).hl == 299
    assert program.stack_depth == 6


def test_removing_some_of_them_is_a_fault(zx):
    with pytest.raises(ProgramError, match="2 bytes above"):
        zx.snippet("pop hl\nex (sp),hl\nret").call(stack_args=[1, 2])


@pytest.mark.parametrize("arguments", [5, "f", [65536], [1.5], [None], [bytes(70_000)]])
def test_wrong_arguments_are_refused(zx, arguments):
    with pytest.raises(InputError):
        zx.snippet("ret").call(stack_args=arguments)


@pytest.mark.parametrize("names", ['["a", "b"]', '{ a = "word", b = "word" }'])
def test_a_project_names_them(cli, routine, names):
    inputs = "inputs = { a = { from = 300, to = 310 }, b = [1, 2] }"
    routine(REMOVES, f"stack_args = {names}", inputs, reference='f = lambda a, b: {"hl": a - b}')
    assert cli("check").status == 0
    routine(REMOVES, f"stack_args = {names}", inputs, reference='f = lambda a, b: {"hl": b + a}')
    assert "hl is 299, not 301" in cli("check").out
    routine(REMOVES, f"stack_args = {names}", inputs)
    assert "no value for b" in cli("check --case a=1").err
