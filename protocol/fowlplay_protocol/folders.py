"""Where things are kept: how a client and this machine's own server find each other."""

import os
from pathlib import Path

import platformdirs
from msgspec import Struct

LOCK_FILE = "server.lock"
"""Held by the one server that owns a data folder."""

ADDRESS_FILE = "address.json"
"""A `LocalAddress`, readable by its owner alone, there while the machine's own server runs."""

PORT_FILE = "port"
"""The port on which the machine's own server listens on the network when it hosts."""


class LocalAddress(Struct, frozen=True):
    url: str
    secret: str  # whoever can read it may ask the server to listen on the network
    pid: int


def home() -> Path:
    chosen = os.environ.get("FOWLPLAY_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("fowlplay", appauthor=False)
