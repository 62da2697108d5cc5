import pytest

from compte import fast

NAMES = [option.name for option in fast.OPTIONS]


@pytest.fixture(
    params=[[], *([name] for name in NAMES), NAMES], ids=["defaults", *NAMES, "no rules"]
)
def settings(request):
    """The defaults, then each rule off in turn, then all of them off."""
    return dict.fromkeys(request.param, "off")
