"""Signs a player in without showing their token, to a server that has shown that it knows them.

Another server may have taken the address since the token was saved, and may pass messages on to
the real one. As in SCRAM (RFC 5802), both steps are keyed with the token's hash, which is all that
the real server stores, and hold for one connection only. The browser's half is `lib/tokens.js`.

Whoever passes the messages on controls that one connection. So that they get no lasting way in, a
request for a device code has to be signed with the token's hash too, and its reply is sealed.
"""

import hashlib
import hmac
import itertools
import secrets
from typing import NamedTuple

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import Proof
from fowlplay_protocol.requests import Challenge

_ID_BYTES = 8  # of the hash, to look it up by. The other 192 bits stay secret


class Exchange(NamedTuple):
    """What both ends know once a `challenge` has been answered."""

    token_hash: bytes
    client_nonce: str
    server_nonce: str

    @property
    def proof(self) -> str:
        return self._sign("proof").hex()

    @property
    def code_proof(self) -> str:
        """What a request for a device code is signed with, before the server has a nonce."""
        return self._sign("code").hex()

    def mask(self, data: bytes) -> bytes:
        """Seals data, or opens what is sealed."""
        blocks = (self._sign(f"seal{number}") for number in itertools.count())
        return bytes(a ^ b for a, b in zip(data, itertools.chain.from_iterable(blocks)))  # noqa: B905

    def _sign(self, purpose: str) -> bytes:
        message = f"{purpose} {self.client_nonce} {self.server_nonce}"
        return hmac.digest(self.token_hash, message.encode(), "sha256")


def hash_token(token: str) -> bytes:
    # 256 random bits cannot be guessed, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).digest()


def new_nonce() -> str:
    return secrets.token_hex(16)


def challenge_for(token: str) -> Challenge:
    return Challenge(hash_token(token)[:_ID_BYTES].hex(), new_nonce())


def seal(token: str, challenge: Challenge, answer: Proof) -> str:
    """Returns the token as `hello` takes it. Raises `Refusal` if the server does not know it."""
    exchange = Exchange(hash_token(token), challenge.nonce, answer.nonce)
    if not hmac.compare_digest(answer.proof.encode(), exchange.proof.encode()):
        raise unknown_token()
    return exchange.mask(token.encode()).hex()


def unknown_token() -> Refusal:
    return Refusal(Code.BAD_TOKEN, "This server does not know that token.")
