import pytest


@pytest.fixture
def project(cli, edit):
    """What `zxbench init` writes, with far fewer cases and a baseline."""
    cli("init")
    edit("zxbench.toml", "random_cases = 500", "random_cases = 20")
    edit(
        "zxbench.toml",
        "255 }, e = { from = 0, to = 255",
        "255 }, e = { from = 0, to = 255, step = 255",
    )
    assert cli("check --update-baseline").status == 0


@pytest.fixture
def failures(cli):
    """Runs a check that must fail, and sees that each replay command shows its failure again."""

    def run(flags=""):
        ran = cli(f"check --json {flags}")
        assert ran.status == 1
        found = [failure for record in ran.records for failure in record["failures"]]
        for failure in found:
            again = cli(failure["replay"].removeprefix("zxbench ") + " --json")
            assert again.status == 1
            assert failure["gate"] in {one["gate"] for one in again.records[0]["failures"]}
        return found

    return run
