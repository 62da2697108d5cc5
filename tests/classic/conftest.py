import pytest

from compte import classic

_CAPS = (100, 32768, 65535)
OPTION_VALUES = [
    (option.name, value)
    for option in classic.OPTIONS
    for value in (_CAPS if option.name == "cap" else option.values)
    if value != option.default
]


@pytest.fixture(
    params=[{}, *({name: value} for name, value in OPTION_VALUES)],
    ids=["defaults", *(f"{name}={value}" for name, value in OPTION_VALUES)],
)
def settings(request):
    """The defaults, then every other value of every option in turn."""
    return request.param
