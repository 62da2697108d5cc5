"""Runs the examples in the docs, each page in a folder of its own.

A block marked `file=NAME` is saved, and a `diff` marked `edit=NAME` is applied.
Other `sh`, `python` and `pycon` blocks are run, unless marked
`not-run`: those take minutes, or install things.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted(
    page for folder in ("docs", "asm", "reference") for page in (ROOT / folder).rglob("*.md")
)
BLOCK = re.compile(r"^```(\w*) *(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")
DOCTEST = """
import doctest, sys
test = doctest.DocTestParser().get_doctest(sys.argv[1], {}, "example", None, 0)
sys.exit(doctest.DocTestRunner().run(test).failed)
"""
RUNNERS = {
    "sh": ["sh", "-ec"],
    "python": [sys.executable, "-c"],
    "pycon": [sys.executable, "-c", DOCTEST],
}


def name_of(page):
    return str(page.relative_to(ROOT))


def runs_something(page):
    return any(kind in RUNNERS and not mark for kind, mark, _ in BLOCK.findall(page.read_text()))


def apply(diff, file):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert file.read_text().count(old) == 1, diff
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize("page", list(filter(runs_something, PAGES)), ids=name_of)
def test_the_examples_work(page, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for kind, mark, text in BLOCK.findall(page.read_text()):
        if mark.startswith("file="):
            (tmp_path / mark.removeprefix("file=")).write_text(text)
        elif mark.startswith("edit="):
            apply(text, tmp_path / mark.removeprefix("edit="))
        elif kind in RUNNERS and mark != "not-run":
            done = subprocess.run(
                [*RUNNERS[kind], text],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                capture_output=True,
                text=True,
                check=False,
            )
            assert done.returncode == 0, f"{text}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize(
    "page",
    [*sorted(ROOT.glob("*.md")), *PAGES, *sorted(ROOT.glob("examples/*/README.md"))],
    ids=name_of,
)
def test_links_lead_somewhere(page):
    broken = []
    for file, anchor in LINK.findall(page.read_text()):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
