import csv
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

from zxbench.report.tables import Grid, csv_text, percent, print_grid

pytestmark = pytest.mark.usefixtures("project")

MARKUP = "<i>$x^$|</i>"
AWKWARD = f"compare --vary 'idle==1+1,{MARKUP}' --vary method=whole,short"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_keeps_text_as_text(cli):
    assert cli(f"{AWKWARD} --html page.html").status == 0
    page = Page(Path("page.html").read_text())
    assert page.tags.count("svg") == 3
    assert not {"i", "script", "link", "img"} & set(page.tags)
    assert all(link.startswith("#") for link in page.links)
    assert f"method=short idle={MARKUP} loses" in page.text
    assert "budget: 1,059" in page.text


def test_the_page_shows_no_control_character(cli, edit):
    edit("count.py", '"=1+1"', r'"a\x1bb"')
    page = cli("compare --vary 'idle=a\x1bb,on' --html -").out
    assert "idle=a\ufffdb" in page
    assert "\x1b" not in page


def test_csv_holds_the_figures_and_no_formula(cli):
    rows = list(csv.DictReader(cli(f"{AWKWARD} --case 1 --csv -").out.splitlines()))
    assert [row["options.idle"] for row in rows] == ["'=1+1", "'=1+1", MARKUP, MARKUP]
    assert (rows[0]["max_tstates"], rows[0]["mean_counts.steps"]) == ("30", "1.0")


@pytest.mark.parametrize("text", ["=a", "+a", "-a", "@a", "\t=a", " =a"])
def test_no_cell_starts_a_formula_but_numbers_stay_numbers(text):
    assert csv_text([{text: text, "n": -1}]) == f'"\'{text}","n"\n"\'{text}",-1\n'


def test_markdown_keeps_its_columns(cli):
    out = cli(f"{AWKWARD} --markdown -").out
    assert "| method=whole idle=\\<i\\>\\$x^\\$\\|\\</i\\> |" in out


def test_each_case_with_its_counters(cli):
    out = cli("compare --vary padding --case 3 --by-case --markdown -").out
    assert "| case | variant | T-states | steps | T-states each |" in out
    assert "| 3 | padding=on | 72 | 3 | 24 |\n| 3 | padding=off | 60 | 3 | 20 |" in out
    assert "steps" not in cli("compare --no-counters").out


def test_a_share_is_not_rounded_to_all_or_none():
    assert list(map(percent, (0, 1e-9, 1 - 1e-9, 1))) == ["0%", "0.01%", "99.99%", "100%"]


def test_a_narrow_terminal_gets_the_table_in_parts(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_grid(Grid(["name", "mean", "worst"], [["a", "100,000,000", "157,500,000"]]))
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if "000" in line]
    assert rows == [["a", "100,000,000"], ["a", "157,500,000"]]


def test_matplotlib_is_left_alone_unless_a_page_is_asked_for():
    code = "from zxbench.cli import *; main(['compare']); sys.exit('matplotlib' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout.startswith("count: ")) == (0, True)
