import pytest

from compte import tiny

RULES = [option.name for option in tiny.OPTIONS]


@pytest.fixture(params=RULES)
def rule(request):
    return request.param


@pytest.fixture(
    params=[[], *([name] for name in RULES), RULES], ids=["defaults", *RULES, "no rules"]
)
def settings(request):
    """The defaults, then each rule off in turn, then all of them off."""
    return dict.fromkeys(request.param, "off")
