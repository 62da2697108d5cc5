import pytest

from zxbench.report.terminal import duration


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [(0.0123, "12.3 ms"), (44.953, "44.95 s"), (750, "12.5 min"), (21_240, "5.9 h")],
)
def test_the_unit_suits_the_length(seconds, shown):
    assert duration(seconds) == shown
