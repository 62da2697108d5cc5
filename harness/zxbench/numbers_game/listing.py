"""Shows every solution to a game, from the Python reference."""

from compte import optimal
from compte.chains import all_chains
from compte.rules import Game
from compte.solutions import all_solutions
from zxbench.report.terminal import print_json
from zxbench.report.wording import plural


def show_solutions(game: Game, *, as_json: bool) -> None:
    solutions, gap = all_solutions(game), optimal.best_gap(game)
    if as_json:
        print_json(_record(game, solutions) | {"gap": gap})
        return
    values = " or ".join(map(str, optimal.nearest_values(game)))
    what = f"no exact answer; {len(solutions):,} at {gap} away, making {values}"
    print(f"{game}: {what if gap else plural(len(solutions), 'solution')}")
    print("\n".join(solutions))


def show_chains(game: Game, *, as_json: bool) -> None:
    chains = all_chains(game)
    keeps_rules = [chain.keeps_rules for chain in chains]
    if as_json:
        print_json(_record(game, [chain.text for chain in chains]) | {"keeps_rules": keeps_rules})
        return
    print(f"{game}: {plural(len(chains), 'chain')}, {sum(keeps_rules):,} within the real rules")
    for chain in chains:
        print(chain.text if chain.keeps_rules else f"{chain.text}  (breaks the rules)")


def _record(game: Game, solutions: list[str]) -> dict[str, object]:
    return {
        "tiles": list(game.tiles),
        "target": game.target,
        "count": len(solutions),
        "solutions": solutions,
    }
