"""A model of the `classic` solver: the same operations in the same order as the Z80."""

from compte.model import Option, Search, Settings, settle, switch
from compte.rules import TILE_VALUES, Answer, Game, Step, combine

OPTIONS = (
    switch("ones", "no * or / by 1"),
    switch("same", "drop a result equal to one of its operands"),
    Option("cap", range(TILE_VALUES[-1], 65536), 4000, "drop a result above the cap"),
    Option("parity", ("safe", "mixed", "off"), "safe", "skip divisions by their parity"),
    Option("cut", ("last", "all", "off"), "last", "skip / and - when a + b is below the target"),
    Option("order", ("*+/-", "*+-/", "+-*/"), "*+/-", "order of the operations"),
    Option("sort", ("up", "down", "none"), "up", "order of the tiles"),
    Option("multiply", ("russian", "repeated"), "russian", "multiplication routine"),
    Option("divide", ("binary", "repeated"), "binary", "division routine"),
)


def search(game: Game, settings: Settings | None = None) -> Search:
    """Combine pairs depth first, until the target is reached or the tree is exhausted."""
    return _Classic(game, settle(OPTIONS, settings)).run()


class _Classic:
    def __init__(self, game: Game, settings: Settings) -> None:
        self.target = game.target
        self.ones, self.same = settings["ones"] == "on", settings["same"] == "on"
        self.cap = int(settings["cap"])
        self.parity, self.cut = settings["parity"], settings["cut"]
        self.order = str(settings["order"])
        self.hand = list(game.tiles)
        if settings["sort"] != "none":
            self.hand.sort(reverse=settings["sort"] == "down")
        self.trail: list[tuple[int, str, int, int]] = []
        self.best_gap = float("inf")
        self.improvements: list[Answer] = []
        self.operations = 0

    def run(self) -> Search:
        if not any(self.consider(tile) for tile in self.hand):
            self.search(len(self.hand))
        return Search(tuple(self.improvements), self.operations)

    def search(self, count: int) -> bool:
        """Try every pair of the first `count` numbers in hand. True once the target is reached."""
        hand = self.hand
        for i in range(count - 1):
            for j in range(i + 1, count):
                first, second = hand[i], hand[j]
                hand[j] = hand[count - 1]
                if self.operate(max(first, second), min(first, second), count, i):
                    return True
                hand[i], hand[j] = first, second
        return False

    def operate(self, a: int, b: int, count: int, slot: int) -> bool:
        for operator in self.operators(a, b, count):
            self.operations += 1
            result = combine(a, operator, b)
            if result is None or result > self.cap or (self.same and result in (a, b)):
                continue
            self.trail.append((a, operator, b, result))
            self.hand[slot] = result
            if self.consider(result) or (count > 2 and self.search(count - 1)):
                return True
            self.trail.pop()
        return False

    def operators(self, a: int, b: int, count: int) -> str:
        """The operations that the rules `ones`, `parity` and `cut` leave to try."""
        left = self.order
        if self.ones and b == 1:
            left = left.replace("*", "").replace("/", "")
        if a % 2 != b % 2 and (self.parity == "mixed" or (self.parity == "safe" and a % 2)):
            left = left.replace("/", "")
        if a + b < self.target and (self.cut == "all" or (self.cut == "last" and count == 2)):
            left = left.replace("/", "").replace("-", "")
        return left

    def consider(self, value: int) -> bool:
        gap = abs(value - self.target)
        if gap < self.best_gap:
            self.best_gap = gap
            self.improvements.append(self.publish(value))
        return gap == 0

    def publish(self, value: int) -> Answer:
        """The trail without the steps whose results were never used."""
        wanted, steps = [value], []
        for step in map(Step._make, reversed(self.trail)):
            if step.result in wanted:
                wanted.remove(step.result)
                wanted += [step.a, step.b]
                steps.append(step)
        return Answer(value, tuple(reversed(steps)))
