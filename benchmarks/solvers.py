"""The Z80 solvers side by side, in T-states. Every host gives the same figures."""

from collections import Counter
from collections.abc import Iterator

from compte import decks
from zxbench import Hardware, Variant
from zxbench.machine.observers import PassCounter
from zxbench.machine.timing import STOCK_MHZ, Clock
from zxbench.measure.results import Plan, run_plan
from zxbench.numbers_game.solvers import SOLVERS
from zxbench.numbers_game.workloads import Z80Solver
from zxbench.report.terminal import print_table

RUNS = [
    ("fast", 10_000, STOCK_MHZ),
    ("fast", 2_000, STOCK_MHZ),
    ("classic", 2_000, STOCK_MHZ),
    ("classic", 2_000, 14),
    ("descent", 2_000, STOCK_MHZ),
]
OPERATION_DRAWS = 40
# The reported solver's seconds for a thousand operations.
BASELINE = {"add": 0.5, "subtract": 0.53, "multiply": 0.85, "divide": 0.9}


def row(solver: str, draws: int, mhz: float) -> list[str]:
    variant = Variant(Z80Solver(SOLVERS[solver]), hardware=Hardware(clock_mhz=mhz))
    results = run_plan(variant, Plan((), list(decks.random_draws(draws))))
    if results.faults:
        raise SystemExit(f"{solver}: {results.faults[0]}")
    times = (results.mean_tstates, results.percentile(99), results.times[-1])
    return [
        *(solver, f"{draws:,}", f"{mhz:g}", f"{results.optimal_rate:.2%}"),
        *(f"{Clock(mhz).seconds(tstates or 0):.3f} s" for tstates in times),
        *(f"{results.times[-1]:,}", f"{results.size:,}"),
    ]


def operation_rows() -> Iterator[list[str]]:
    """Each operation is charged all the time until the next: search, clock and interrupts."""
    variant = Variant(Z80Solver(SOLVERS["classic"]))
    kinds = {
        address: name.split("_")[1]
        for name, address in variant.program.image.symbols.items()
        if name.startswith("attempt_")
    }
    passes, tstates = Counter[str](), Counter[str]()
    for game in decks.random_draws(OPERATION_DRAWS):
        with variant.program.spectrum.observing(probe := PassCounter(kinds)):
            variant.measure(game)
        for address, kind in kinds.items():
            passes[kind] += probe.passes[address]
            tstates[kind] += probe.tstates[address]
    for kind, seconds in BASELINE.items():
        share, cost = passes[kind] / passes.total(), tstates[kind] / passes[kind]
        yield [kind, f"{share:.0%}", f"{cost:.0f}", f"{Clock().tstates(seconds) / 1000:,.0f}"]
    yield ["all", "100%", f"{tstates.total() / passes.total():.0f}", ""]


def main() -> None:
    header = ["Solver", "Draws", "MHz", "Optimal", "Mean", "99th percentile", "Worst", "T", "Bytes"]
    print_table(header, (row(*run) for run in RUNS), align="<")
    print()
    print_table(["classic", "Share", "T an operation", "Baseline"], operation_rows(), align="<")


if __name__ == "__main__":
    main()
