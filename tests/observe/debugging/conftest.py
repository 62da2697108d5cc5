import pytest

ENGINES = {
    "48k": {"machine": "48k"},
    "48k-uncontended": {"machine": "48k", "contended": False},
    "128k": {"machine": "128k"},
}
FLAGS = {"48k": "", "48k-uncontended": "--no-contended", "128k": "--machine 128k"}


@pytest.fixture(params=ENGINES)
def engine(request):
    """Keywords that choose each engine in turn."""
    return ENGINES[request.param]


@pytest.fixture(params=FLAGS)
def engine_flags(request):
    return FLAGS[request.param]
