from binascii import crc_hqx
from pathlib import Path

import pytest

from zxbench import load_project


@pytest.fixture(scope="module", params=["bits", "nibbles", "shifts"])
def program(request, zx):
    """Runs the command of zxbench.toml, and loads what it wrote."""
    (workload,) = load_project(Path(__file__).parent).workloads
    workload.build({"method": request.param})
    return zx.load("crc.ihx", symbols="crc.noi")


def test_every_byte(program):
    for byte in range(256):
        message = bytes([byte, 255 - byte])
        program.write("_message", message)
        assert program.call("_crc16", stack_args=["_message", 2]).hl == crc_hqx(message, 0)


def test_an_empty_message(program):
    assert program.call("_crc16", stack_args=["_message", 0]).hl == 0
