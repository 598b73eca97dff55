"""Seals what nodes send each other, so that whoever can reach Redis can neither read nor forge it.

The cipher is AES-GCM. Each sender and receiver have a key of their own, made from the secret in
PostgreSQL, and an envelope's number is its nonce. A node has a new id each time that it starts, so
no nonce is used twice, and an envelope that was recorded is of no use to a later process.
"""

import hmac
import struct
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from msgspec import msgpack

_HEAD = struct.Struct(">QQ")  # the sender and the number, which are not secret


class Envelope(NamedTuple):
    sender: int
    number: int  # rises by one between two nodes, so that a loss shows
    messages: list[bytes]


class Seals:
    """Seals one node's envelopes, and opens those that are sent to it."""

    def __init__(self, secret: bytes, node: int) -> None:
        self._secret, self._node = secret, node
        self._sealed: Counter[int] = Counter()
        self._opened: Counter[int] = Counter()

    def seal(self, receiver: int, messages: list[bytes]) -> bytes:
        self._sealed[receiver] = number = self._sealed[receiver] + 1
        cipher = _cipher(self._secret, self._node, receiver)
        body = cipher.encrypt(number.to_bytes(12), msgpack.encode(messages), None)
        return _HEAD.pack(self._node, number) + body

    def skip_numbers(self) -> None:
        """Makes every receiver notice a loss."""
        self._sealed.update(list(self._sealed))

    def open(self, data: bytes) -> Envelope | None:
        """Returns None if it is forged, changed, for another node, or no newer than the last."""
        try:
            sender, number = _HEAD.unpack_from(data)
            cipher = _cipher(self._secret, sender, self._node)
            body = cipher.decrypt(number.to_bytes(12), data[_HEAD.size :], None)
        except (struct.error, InvalidTag):
            return None
        if number <= self._opened[sender]:
            return None
        self._opened[sender] = number
        return Envelope(sender, number, msgpack.decode(body))


@lru_cache(maxsize=256)
def _cipher(secret: bytes, sender: int, receiver: int) -> AESGCM:
    return AESGCM(hmac.digest(secret, struct.pack(">QQ", sender, receiver), "sha256"))
