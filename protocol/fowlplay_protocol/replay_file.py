"""Encodes a replay file, for the client's exports and the arena's."""

from collections.abc import Iterable
from typing import Any

import msgspec

from fowlplay_protocol.replies import Update

FORMAT, VERSION = "fowlplay-replay", 1


def encode(code: str, updates: Iterable[Update[Any]]) -> bytes:
    """Returns the file as JSON with one update a line, so that it can be diffed."""
    head = {"format": FORMAT, "version": VERSION, "room": code}
    stored = ({"seq": u.seq, "events": u.events, "state": u.state} for u in updates)
    lines = b",\n".join(map(msgspec.json.encode, stored))
    return msgspec.json.encode(head)[:-1] + b',"updates":[\n' + lines + b"\n]}\n"
