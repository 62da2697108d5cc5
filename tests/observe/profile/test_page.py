"""`profile --html`."""

import re
from pathlib import Path

from zxbench import Program, assemble_text, profiling

SOURCE = """
        org 32768
main:   call twice              ; <b>
        call leaf
        ret
twice:  call leaf
        jp leaf
leaf:   nop
        ret
        rept 20
        endm
"""


def flattened(tree, path=()):
    yield (*path, tree.name), tree.tstates
    for callee in tree.callees:
        yield from flattened(callee, (*path, tree.name))


def test_the_call_tree_keeps_each_chain_of_calls_apart():
    program = Program(assemble_text(SOURCE))
    with profiling(program, call_tree=True) as profile:
        program.call("main")
    assert dict(flattened(profile.call_tree)) == {
        ("all",): 113,
        ("all", "main"): 113,
        ("all", "main", "twice"): 17 + 14 + 10,
        ("all", "main", "twice", "leaf"): 14,
        ("all", "main", "leaf"): 2 * 14,
    }


def test_deep_recursion_is_cut_short_and_still_adds_up():
    program = Program(assemble_text("down: dec b\n call nz,down\n ret"))
    with profiling(program, call_tree=True) as profile:
        total = program.call("down", b=0).tstates
    chains = dict(flattened(profile.call_tree))
    assert (max(map(len, chains)), chains["all",]) == (65, total)


def test_the_page_stands_alone_and_has_each_lines_figures(cli, put):
    put(f_asm=SOURCE + "; far away\n" * 30)
    assert cli("profile f.asm --html f.html").status == 0
    page = Path("f.html").read_text()
    assert '<a href="#f0-8" title="leaf: 28 T-states, 24.8%"' in page
    assert re.search(r'id="f0-8">.*>12</td><td>10.6%</td><td>3</td>.*leaf:   nop<', page)
    assert "; &lt;b&gt;" in page
    assert "26 lines that did not run" in page
    assert not re.search(r"""<script|<b>|(href|src)=["'](?!#|data:)""", page)
    assert cli("profile f.asm --html f.html").status == 0


def test_basic_and_a_project_have_pages_too(cli, put, routine):
    put(b_bas="10 GO SUB 30\n20 STOP\n30 RETURN")
    assert 'title="GO SUB 30: ' in cli("profile b.bas --html -").out
    routine("f: ret", "cases = [{ in = {} }]")
    assert 'title="f: 10 T-states, 100.0%"' in cli("profile --html -").out
