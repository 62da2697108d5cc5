"""The right answers, from Python's own CRC-16/XMODEM."""

from binascii import crc_hqx


def crc16(data: int, length: int, _message: bytes) -> dict[str, int]:
    return {"hl": crc_hqx(_message[:length], 0)}
