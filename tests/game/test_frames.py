"""The gate on the playing loop. `zxbench check` plays the whole round, and this its start."""

from dataclasses import replace
from pathlib import Path

from zxbench import Hardware, load_project


def test_the_gates_keys_make_steps_and_each_is_shown_in_time():
    (workload,) = load_project(Path(__file__).parents[2], programs="game").workloads
    workload.scenario = replace(workload.scenario, count=200)
    frames = workload.frames({}, Hardware())
    assert frames
    assert frames.warnings == []
    # If a change to the game brings another deal, choose keys for it in zxbench.toml.
    assert frames.profile().routines["make_step"].inclusive > 0
