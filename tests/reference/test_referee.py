import pytest

from compte.referee import IllegalAnswerError, referee
from compte.rules import Answer, Game, Step

GAME = Game((2, 2, 3, 10), 100)


def answer(value, *steps):
    return Answer(value, tuple(Step(*step) for step in steps))


@pytest.mark.parametrize(
    "legal",
    [
        answer(10),
        answer(4, (2, "+", 2, 4)),
        answer(30, (3, "*", 10, 30)),
        answer(25, (10, "/", 2, 5), (3, "+", 2, 5), (5, "*", 5, 25)),
        answer(7, (2, "*", 2, 4), (10, "-", 3, 7)),
    ],
    ids=["bare tile", "both twins", "smaller first", "equal results", "unused step"],
)
def test_a_legal_answer_passes_but_not_with_another_value(legal):
    referee(GAME, legal)
    with pytest.raises(IllegalAnswerError):
        referee(GAME, legal._replace(value=99))


@pytest.mark.parametrize(
    ("illegal", "message"),
    [
        (answer(100), "100 is not a tile"),
        (answer(100, (10, "*", 10, 100)), "step 1, .*no 10 left"),
        (answer(70, (10, "*", 7, 70)), "step 1, .*no 7 left"),
        (answer(0, (10, "/", 0, 0)), "step 1, .*no 0 left"),
        (answer(33, (10, "*", 3, 30), (30, "+", 3, 33)), "step 2, .*no 3 left"),
        (answer(60, (10, "*", 3, 30), (30, "+", 2, 32), (30, "*", 2, 60)), "step 3, .*no 30 left"),
        (answer(0, (2, "-", 2, 0)), "not a positive whole number"),
        (answer(-7, (3, "-", 10, -7)), "not a positive whole number"),
        (answer(3, (10, "/", 3, 3)), "not a positive whole number"),
        (answer(31, (10, "*", 3, 31)), "the result is 30"),
        (answer(100, (10, "^", 2, 100)), "not an operator"),
        (answer(2, (10, "*", 3, 30)), "end at 30, not at 2"),
    ],
)
def test_an_illegal_answer_is_refused_with_its_fault(illegal, message):
    with pytest.raises(IllegalAnswerError, match=message):
        referee(GAME, illegal)
