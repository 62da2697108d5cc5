import hashlib
import re
from collections import Counter
from decimal import ROUND_CEILING, Context
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbench import read_sweep, run_sweep
from zxbench.bench.sweep import ranges, worker


def test_the_results_are_those_of_measuring_each_case(project):
    variant = project.variant()
    found = run_sweep(variant, project.results, workers=2)
    each = [variant.measure(case) for case in range(3000)]
    timed = [one for one in each if one.case != 2000]
    faults = [one.case for one in each if one.verdict.fault]
    losses = [one for one in each if one.verdict.loss]
    two_figures = Context(prec=2, rounding=ROUND_CEILING).create_decimal

    tally = found.tally
    assert found == read_sweep(project.results)
    assert (found.is_complete, found.done) == (True, (range(3000),))
    assert (tally.cases, tally.faults, tally.not_optimal) == (3000, 151, len(losses))
    assert tally.total_tstates == sum(one.tstates for one in timed)
    assert (tally.min_tstates, tally.max_tstates) == (42, 42 + 250 * 17)
    assert tally.times == Counter(int(two_figures(one.tstates)) for one in timed)
    assert tally.percentile(50) == two_figures(sorted(one.tstates for one in timed)[1499])
    assert [(one.place, one.tstates) for one in tally.slowest] == [
        (one.case, one.tstates) for one in sorted(timed, key=lambda one: -one.tstates)[:100]
    ]
    assert [one.place for one in tally.first_faults] == faults[:100]
    assert [(one.case, one.loss) for one in tally.worst_losses] == [
        (str(case), 4) for case in range(4, 500, 5)
    ]
    assert (tally.size, tally.stack_depth) == (11, 2)


def test_the_hash_is_that_of_the_built_file(project, cli):
    cli("build count.asm -o count.bin")
    (found,) = cli("sweep --range :5 --json").records
    assert found["image_sha256"] == hashlib.sha256(Path("count.bin").read_bytes()).hexdigest()


def test_overlapping_parts_add_up_to_the_whole(project, cli, undisturbed):
    counts = [
        cli(f"sweep {flags} --workers 1 --json").records[0]["cases"]
        for flags in ("--share 10%", "--share 10", "--range 0:3000 --share 10", "--range 1,500:")
    ]
    assert counts == [300, 300, 300, 1650]
    cli("sweep")
    assert project.results.read_text() == undisturbed


def test_pieces_that_are_cut_short_are_finished(project, cli, undisturbed, monkeypatch):
    monkeypatch.setattr(worker, "_LONGEST_SECONDS", 0.0002)
    cli("sweep --workers 1")
    assert project.results.read_text() == undisturbed


@pytest.mark.parametrize(
    ("budget", "part", "broken"),
    [
        ("worst_tstates = 4292, mean_tstates = 2200, bytes = 11, optimal_rate = 1", ":", []),
        ("worst_tstates = 4291", "250:251", ["worst_tstates"]),
        ("mean_tstates = 2000", ":", ["mean_tstates"]),
        ("mean_tstates = 2000", "200:250", []),
        ("bytes = 10", ":1", ["bytes"]),
    ],
)
def test_budgets(project, cli, budget, part, broken):
    project.configure(f"budget = {{{budget}}}")
    ran = cli(f"sweep --range {part} --json")
    [record] = ran.records
    assert (ran.status, record["passed"]) == (len(broken), not broken)
    assert [failure["gate"] for failure in record["failures"]] == broken


def test_the_optimal_rate_fails_once_it_is_out_of_reach(project, cli):
    project.configure("flawed = true, budget = {optimal_rate = 0.999}")
    assert cli("sweep --range :4").status == 0
    ran = cli("sweep --range :5")
    assert ran.status == 1
    assert "FAIL count: optimal answers: 4 of 3,000 are missed" in ran.out


def test_a_crash_is_a_fault_with_no_time(project, cli):
    ran = cli("sweep --range 2000:2001")
    assert ran.status == 1
    assert re.search(r"FAIL count: 1 wrong or missing; case 2000: .*a write to the ROM", ran.out)
    assert project.saved()["slowest"] == []


def test_status_runs_nothing_and_needs_no_project(project, cli):
    ran = cli("sweep --share 50")
    before = project.results.read_bytes()
    assert "count: 1,500 of 3,000 cases" in ran.out
    assert cli("sweep --status") == (1, ran.out, "")
    Path("count.asm").write_text(" org 32768\n ret")
    assert "Out of date: it was made with a different build" in cli("sweep --status").out
    Path("zxbench.toml").unlink()
    status, out, err = cli(f"sweep --status --results {project.results}")
    assert (status, re.sub("These saved results were not compared.*\n\n", "", out), err) == (
        1,
        ran.out,
        "",
    )
    assert project.results.read_bytes() == before


def test_a_bundled_solver(cli):
    (found,) = cli("sweep --solver classic --range 11918698: --phase 0 --workers 1 --json").records
    assert (found["space_size"], found["cases"], found["optimal_rate"]) == (11_918_700, 2, 1)
    slowest = found["slowest"][0]
    *tiles, target = slowest["case"].split()
    solved = cli(f"solve {' '.join(tiles)} --target {target} --solver classic --json")
    assert solved.records[0]["tstates"] == slowest["tstates"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--range 5", "START:STOP"),
        ("--range 5:5", "not a range of cases within 0:3000"),
        ("--range :3001", "not a range of cases within 0:3000"),
        ("--share 0", "not above 0"),
        ("--share nan", "not above 0"),
        ("--share half", "give a percentage"),
        ("--status", "cannot read it"),
        ("--status --share 1", "--status runs nothing"),
        ("--results .", "not a plain file"),
        ("--results count.asm/x", "cannot write it"),
        ("--results count.asm", "does not hold the results of a sweep"),
        ("--cluster 127.0.0.1:1 --workers 2", "drop --workers"),
    ],
)
def test_bad_input(project, cli, flags, cause):
    source = Path("count.asm").read_text()
    ran = cli(f"sweep {flags}")
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
    assert Path("count.asm").read_text() == source
    assert not project.results.exists()


parts = st.builds(range, st.integers(0, 600), st.integers(0, 600))


@given(parts, st.floats(0.01, 1), st.sets(st.integers(0, 600)), st.integers(1, 9))
def test_each_place_that_is_wanted_and_not_done_is_handed_out_once(part, share, done, size):
    wanted = ranges.stripes(part, share)
    left = ranges.without(wanted, ranges.joined(range(place, place + 1) for place in done))
    handed_out = [place for piece in ranges.pieces(left, lambda: size) for place in piece]
    assert abs(sum(map(len, wanted)) - share * len(part)) <= 0.5 + 1e-9
    assert sorted(handed_out) == sorted({place for one in wanted for place in one} - done)
    assert set(handed_out) <= set(part)
