"""Turns a message into a WebSocket frame. Each step is cached, so that an audience shares it."""

import zlib
from functools import lru_cache
from struct import pack

from fowlplay_protocol import codec

LEAST_COMPRESSED_BYTES = 1500
"""A shorter message fits one packet, so compressing it would save next to no time."""
WINDOW_BYTES = 1 << zlib.MAX_WBITS

_TEXT, _BINARY, _PING, _COMPRESSED = 0x81, 0x82, 0x89, 0x40


@lru_cache(maxsize=2)
def plain(message: bytes, is_json: bool) -> bytes:
    return _frame(_TEXT, codec.as_json(message)) if is_json else _frame(_BINARY, message)


@lru_cache(maxsize=8)
def compressed(message: bytes, is_json: bool, previous: bytes) -> tuple[bytes, bytes]:
    """Returns a permessage-deflate frame (RFC 7692), and what to pass as `previous` next time.

    A reader keeps the end of the last compressed message, so the next can refer back to it. A
    tournament's state of 30 KB then takes little more than what has changed in it. A room's viewers
    have all had the same last message, so they still share one frame, and none needs a compressor.
    """
    payload = codec.as_json(message) if is_json else message
    compressor = zlib.compressobj(wbits=-zlib.MAX_WBITS, zdict=previous)
    data = compressor.compress(payload) + compressor.flush(zlib.Z_SYNC_FLUSH)
    first_byte = (_TEXT if is_json else _BINARY) | _COMPRESSED
    return _frame(first_byte, data[:-4]), payload[-WINDOW_BYTES:]


def ping(payload: bytes) -> bytes:
    return _frame(_PING, payload)


def _frame(first_byte: int, payload: bytes) -> bytes:
    """Returns an unmasked frame (RFC 6455, section 5.2). `Frame.serialize` is six times slower."""
    if (size := len(payload)) < 126:
        return pack("!BB", first_byte, size) + payload
    if size < 65_536:
        return pack("!BBH", first_byte, 126, size) + payload
    return pack("!BBQ", first_byte, 127, size) + payload
