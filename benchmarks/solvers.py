"""Measures the Z80 solvers side by side, and rewrites their tables and their chart.

Those are in README.md, docs/ and asm/solvers/classic.md. Every host gives the same figures.
"""

from collections import Counter
from collections.abc import Iterator

from pages import ROOT, put_in_page, seconds
from solver_chart import Figures, draw_chart

from compte import decks
from zxbench import Hardware, Variant, run_plan
from zxbench.bench.plans import Plan
from zxbench.bench.proof import read_proof
from zxbench.bench.results import Results
from zxbench.bench.running import with_extremes
from zxbench.machine.observers import HitCounter
from zxbench.machine.timing import STOCK_MHZ, Clock
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver, solver_end
from zxbench.report.tables import Grid, percent

DRAWS = 2000
FAST_CLOCK_MHZ = 14
OPERATION_DRAWS = 40
# The reported solver's seconds for a thousand operations.
BASELINE = {"add": 0.5, "subtract": 0.53, "multiply": 0.85, "divide": 0.9}


def run_draws(solver: str, mhz: float = STOCK_MHZ) -> Results:
    variant = Variant(Z80Solver(SOLVERS[solver]), hardware=Hardware(clock_mhz=mhz))
    results = run_plan(variant, Plan((), list(decks.random_draws(DRAWS))))
    if results.faults:
        raise SystemExit(f"{solver}: {results.faults[0]}")
    return results


def draws_row(results: Results) -> list[str]:
    mhz = results.variant.hardware.clock_mhz
    times = (results.mean_tstates, results.percentile(99), results.max_tstates)
    return [
        *(results.variant.workload.name, f"{mhz:g}", percent(results.optimal_rate)),
        *(seconds(tstates, mhz) for tstates in times),
    ]


def headline(draws: Results) -> Figures:
    """The slowest time also covers the slowest known games of the 24-tile deck."""
    workload = draws.variant.workload
    proof = read_proof(draws.variant)
    known = [*workload.fixed_cases(), *(proof.worst_cases(workload) if proof else ())]
    dealt = [game for game in known if Counter(game.tiles) <= Counter(decks.DECK_24)]
    results = with_extremes(draws, dealt, workers=None)
    image = draws.variant.program.image
    return Figures(
        workload.name,
        results.optimal_rate or 0,
        results.mean_tstates or 0,
        results.max_tstates or 0,
        solver_end(image) - image.origin,
    )


def headline_row(one: Figures) -> list[str]:
    times = seconds(one.mean_tstates), seconds(one.max_tstates)
    return [one.solver, percent(one.optimal_rate), *times, f"{one.size:,}"]


def operation_rows() -> Iterator[list[str]]:
    """Each operation is charged all the time until the next: search, clock and interrupts."""
    variant = Variant(Z80Solver(SOLVERS["classic"]))
    kinds = {
        address: name.split("_")[1]
        for name, address in variant.program.image.symbols.items()
        if name.startswith("attempt_")
    }
    hits, tstates = Counter[str](), Counter[str]()
    for game in decks.random_draws(OPERATION_DRAWS):
        with variant.program.spectrum.observing(probe := HitCounter(kinds)):
            variant.measure(game)
        for address, kind in kinds.items():
            hits[kind] += probe.hits[address]
            tstates[kind] += probe.tstates[address]
    for kind, reported in BASELINE.items():
        share, cost = hits[kind] / hits.total(), tstates[kind] / hits[kind]
        yield [kind, f"{share:.0%}", f"{cost:.0f}", f"{Clock().tstates(reported) / 1000:,.0f}"]
    yield ["all", "100%", f"{tstates.total() / hits.total():.0f}", ""]


def main() -> None:
    draws = [run_draws(solver) for solver in SOLVERS]
    rows = [draws_row(results) for results in (*draws, run_draws("classic", FAST_CLOCK_MHZ))]
    header = ["Solver", "MHz", "Optimal", "Mean", "99th percentile", "Worst"]
    put_in_page("docs/figures.md", "solvers", Grid(header, rows))

    header = ["Operation", "Share", "T-states", "Reported"]
    put_in_page("asm/solvers/classic.md", "operations", Grid(header, list(operation_rows())))

    figures = [headline(results) for results in draws]
    header = ["Solver", "Optimal", "Mean", "Slowest known", "Bytes"]
    put_in_page("README.md", "solvers", Grid(header, list(map(headline_row, figures))))
    draw_chart(figures, ROOT / "docs" / "solvers.svg")


if __name__ == "__main__":
    main()
